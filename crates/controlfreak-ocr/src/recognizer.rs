//! Reads one line with the recogniser network.

use std::ops::Range;
use std::sync::Arc;

use controlfreak_core::{Error, Result};
use rten::Model;
use rten_tensor::NdTensor;

use crate::bounds::{Bounds, nearest, real};
use crate::cache::Cache;
use crate::plane::Plane;
use crate::spell::is_pictograph;
use crate::strip::{Strip, baseline};
use crate::workers::Worker;

/// The columns of input behind each step of output.
const STEP: usize = 8;
/// The steps in one run, which bounds memory and the wait for a cancellation.
const WINDOW: usize = 80;
/// The steps that two windows share, so that each letter is seen whole in one.
const OVERLAP: usize = 12;
/// The class between letters.
const BLANK: usize = 0;

const CACHE_BYTES: usize = 4 << 20;

/// A character that was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Glyph {
    pub character: char,
    /// A column within it.
    pub x: f32,
    pub confidence: f32,
}

pub(crate) struct Recognizer {
    model: Model,
    /// By class.
    alphabet: Vec<char>,
    cache: Cache<Glyph>,
}

/// Lets the published model, which takes lines 48 pixels high, take lower ones too.
///
/// The offsets hold because the file's hash was checked.
pub(crate) fn allow_any_height(model: &mut [u8]) {
    const POOL_BOTTOM_PADDING: usize = 24_566;
    const INPUT_HEIGHT: usize = 21_116_482;
    const UNNAMED_DIMENSION: [u8; 2] = [0x12, 0];
    // The one pooling step averages three rows; padding, which it leaves out, makes up the count.
    model[POOL_BOTTOM_PADDING] = 2;
    model[INPUT_HEIGHT..][..2].copy_from_slice(&UNNAMED_DIMENSION);
}

impl Recognizer {
    pub(crate) fn new(model: Model) -> Result<Self> {
        let listed = model.metadata().get("character");
        let listed = listed.ok_or_else(|| Error::platform("OCR", "the model has no alphabet"))?;
        let letters = listed.lines().map(|line| line.chars().next().unwrap_or(' '));
        let alphabet = ['\0'].into_iter().chain(letters).chain([' ']).collect();
        Ok(Self { model, alphabet, cache: Cache::new(CACHE_BYTES) })
    }

    /// Reads ink at a small size, and again at full size if that leaves doubt.
    pub(crate) fn read_ink(&self, strip: &Strip, worker: &Worker<'_>) -> Result<Arc<[Glyph]>> {
        self.cache.get_or(strip.ink.width, &strip.ink.values, || {
            let (page, left) = on_paper(strip);
            let mut glyphs = self.read(&page, 32, 1.0, worker)?;
            if (0.0..0.8).contains(&certainty(&glyphs))
                && !glyphs.iter().all(|glyph| is_pictograph(glyph.character))
            {
                let second = self.read(&page, 48, 1.0, worker)?;
                if certainty(&second) + 0.1 > certainty(&glyphs) {
                    glyphs = second;
                }
            }
            Ok(glyphs.into_iter().map(|glyph| Glyph { x: glyph.x - real(left), ..glyph }).collect())
        })
    }

    /// Reads a line on any background.
    pub(crate) fn read_picture(
        &self,
        picture: &Plane,
        worker: &Worker<'_>,
    ) -> Result<Arc<[Glyph]>> {
        self.cache.get_or(picture.width, &picture.values, || self.read(picture, 48, 1.0, worker))
    }

    fn read(
        &self,
        line: &Plane,
        height: usize,
        stretch: f32,
        worker: &Worker<'_>,
    ) -> Result<Vec<Glyph>> {
        let steps = nearest(stretch * real(line.width * height) / real(line.height * STEP))
            .max(2)
            .next_multiple_of(4);
        let mut best: Vec<(usize, f32)> = Vec::with_capacity(steps);
        while best.len() < steps {
            let start = best.len().saturating_sub(OVERLAP);
            let end = if steps - start <= WINDOW + OVERLAP { steps } else { start + WINDOW };
            let input = resample(line, steps * STEP, height, start * STEP..end * STEP);
            let output = worker.infer::<3>(&self.model, input)?.into_data();
            let window: Vec<_> = output.chunks(self.alphabet.len()).map(likeliest).collect();
            let seam = seam(&best[start..], &window);
            best.truncate(start + seam);
            best.extend(&window[seam..]);
        }

        let (mut glyphs, mut step) = (Vec::new(), 0);
        for repeats in best.chunk_by(|a, b| a.0 == b.0) {
            if repeats[0].0 != BLANK {
                glyphs.push(Glyph {
                    character: self.alphabet[repeats[0].0],
                    x: (real(step) + real(repeats.len()) / 2.0) * real(line.width) / real(steps),
                    confidence: repeats.iter().map(|repeat| repeat.1).fold(0.0, f32::max),
                });
            }
            step += repeats.len();
        }
        Ok(glyphs)
    }
}

/// The confidence of the most doubtful character that has ink.
pub(crate) fn certainty(glyphs: &[Glyph]) -> f32 {
    let inked = glyphs.iter().filter(|glyph| glyph.character != ' ');
    inked.map(|glyph| glyph.confidence).reduce(f32::min).unwrap_or(0.0)
}

/// `strip` in black on white with margins, and the width of the left one.
fn on_paper(strip: &Strip) -> (Plane, usize) {
    let Plane { width, height, .. } = strip.ink;
    let ascent = real(baseline(&strip.ink));
    let (left, top) = (nearest(ascent * 0.3), nearest(ascent * 0.2));
    let bottom = nearest(ascent * (1.0 + 0.35)).max(height + 1);
    let mut page = Plane::blank(width + 2 * left, top + bottom);
    let place = Bounds::new(left..left + width, top..top + height);
    for y in 0..height {
        page.row_mut(place.top + y)[place.columns()].copy_from_slice(strip.ink.row(y));
    }
    let contrast = u16::from(strip.contrast());
    (page.map(|ink| u8::MAX - (u16::from(ink) * 255 / contrast).to_le_bytes()[0]), left)
}

/// Some `columns` of `line` scaled to `width` by `height`, as the network takes them.
fn resample(line: &Plane, width: usize, height: usize, columns: Range<usize>) -> NdTensor<f32, 4> {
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
    let scale = real(source_length) / real(length);
    let (centre, spread) = ((real(index) + 0.5) * scale, scale.max(1.0));
    let sources = nearest(centre - 2.0 * spread)..nearest(centre + 2.0 * spread).min(source_length);
    let weight = |source| match (real(source) + 0.5 - centre).abs() / spread {
        t if t < 1.0 => (1.5 * t - 2.5) * t * t + 1.0,
        t => ((2.5 - 0.5 * t) * t - 4.0) * t + 2.0,
    };
    let total: f32 = sources.clone().map(weight).sum();
    sources.map(|source| (source, weight(source) / total)).collect()
}

fn blend(taps: &[(usize, f32)], value: impl Fn(usize) -> f32) -> f32 {
    taps.iter().map(|&(source, weight)| weight * value(source)).sum()
}

fn likeliest(probabilities: &[f32]) -> (usize, f32) {
    // Probabilities order as their bits do, and integers compare many at a time.
    let most = probabilities.iter().map(|value| value.to_bits()).max().unwrap_or(0);
    let class = probabilities.iter().position(|value| value.to_bits() == most);
    (class.unwrap_or(BLANK), f32::from_bits(most))
}

/// The step, near the middle of what two windows share, at which they agree.
fn seam(earlier: &[(usize, f32)], later: &[(usize, f32)]) -> usize {
    let agree = |step: usize| earlier[step].0 == later[step].0;
    let cost =
        |&step: &usize| (!(agree(step - 1) && agree(step)), step.abs_diff(earlier.len() / 2));
    (1..earlier.len()).min_by_key(cost).unwrap_or(0)
}
