//! Prepares a line for the recogniser.

use std::ops::Range;

use rten_tensor::NdTensor;

use crate::bounds::{Bounds, round, to_f32};
use crate::plane::Plane;
use crate::strip::{Strip, baseline};

/// `strip` in black on white with margins, and the width of the left one.
pub(crate) fn with_margins(strip: &Strip) -> (Plane, usize) {
    let Plane { width, height, .. } = strip.ink;
    let ascent = to_f32(baseline(&strip.ink));
    let top = round(ascent * 0.2);
    let bottom = round(ascent * 1.35).max(height + 1);
    // A dot takes the network two steps, which is more than the dot is wide.
    let margin = |end: Range<usize>, height: f32| {
        let is_dot = strip.extent(end).is_some_and(|ink| to_f32(ink.top) > height * ascent);
        round(if is_dot { ascent } else { ascent * 0.3 })
    };
    let first = strip.ink_runs().into_iter().next().unwrap_or(0..width);
    let left = margin(first, 0.4);
    let right = margin(width.saturating_sub(round(ascent / 2.0))..width, 0.6);
    let mut page = Plane::blank(left + width + right, top + bottom);
    let place = Bounds::new(left..left + width, top..top + height);
    for y in 0..height {
        page.row_mut(place.top + y)[place.columns()].copy_from_slice(strip.ink.row(y));
    }
    let contrast = u16::from(strip.contrast());
    (page.map(|ink| u8::MAX - (u16::from(ink) * 255 / contrast).to_le_bytes()[0]), left)
}

/// Some `columns` of `line` scaled to `width` by `height`, as the network takes them.
pub(crate) fn resample(
    line: &Plane,
    width: usize,
    height: usize,
    columns: Range<usize>,
) -> NdTensor<f32, 4> {
    let across: Vec<_> = columns.map(|x| taps(x, width, line.width)).collect();
    let widened: Vec<Vec<f32>> = (0..line.height)
        .map(|y| across.iter().map(|taps| blend(taps, |x| f32::from(line.at(x, y)))).collect())
        .collect();
    let mut grey = Vec::with_capacity(height * across.len());
    for y in 0..height {
        let taps = taps(y, height, line.height);
        let row = (0..across.len()).map(|x| blend(&taps, |y| widened[y][x]));
        grey.extend(row.map(|value| value.clamp(0.0, 255.0) / 127.5 - 1.0));
    }
    NdTensor::from_data([1, 3, height, across.len()], grey.repeat(3))
}

/// The source pixels behind pixel `index` of `length`, with their Catmull-Rom weights.
fn taps(index: usize, length: usize, source_length: usize) -> Vec<(usize, f32)> {
    let scale = to_f32(source_length) / to_f32(length);
    let (centre, spread) = ((to_f32(index) + 0.5) * scale, scale.max(1.0));
    let sources = round(centre - 2.0 * spread)..round(centre + 2.0 * spread).min(source_length);
    let weight = |source| match (to_f32(source) + 0.5 - centre).abs() / spread {
        t if t < 1.0 => (1.5 * t - 2.5) * t * t + 1.0,
        t => ((2.5 - 0.5 * t) * t - 4.0) * t + 2.0,
    };
    let total: f32 = sources.clone().map(weight).sum();
    sources.map(|source| (source, weight(source) / total)).collect()
}

fn blend(taps: &[(usize, f32)], value: impl Fn(usize) -> f32) -> f32 {
    taps.iter().map(|&(source, weight)| weight * value(source)).sum()
}
