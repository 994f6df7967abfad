//! The glow's pixels. They are drawn once, at their brightest; only the opacity is animated.

use controlfreak_pixels::Rgb;
use serde::{Deserialize, Serialize};

use crate::geometry::Rect;

/// In physical pixels, whatever the display's scale.
const FULL_WIDTH: u16 = 230;
const NARROW_WIDTH: u16 = 4;
const BASE_OPACITY: f32 = 0.42;
const CORE_OPACITY: f32 = 0.26;
const CORE_SPAN: f32 = 0.39;

/// The glow's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette {
    /// The wide glow, and all of the narrow edge.
    pub base: Rgb,
    /// The bright core along the display's edge.
    pub core: Rgb,
}

impl Palette {
    /// Blue, or red for an elevated server.
    pub const fn new(elevated: bool) -> Self {
        if elevated {
            Self { base: [0xEE, 0x30, 0x41], core: [0xFF, 0xA9, 0xA3] }
        } else {
            Self { base: [0x26, 0x7D, 0xFF], core: [0x9A, 0xDB, 0xFF] }
        }
    }
}

/// The form of the glow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlowStyle {
    /// Wide and translucent.
    Full,
    /// A thin opaque line, for where the full glow cannot be blended or kept out of captures.
    Narrow,
}

/// The glow along one edge of a display.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strip {
    /// Its place on the virtual desktop.
    pub bounds: Rect,
    /// Premultiplied blue, green, red and alpha, top row first, without padding.
    pub pixels: Vec<u8>,
}

/// Where the glow lies on `display`: top, bottom, left and right, none empty and none overlapping.
pub fn strip_bounds(display: Rect, style: GlowStyle) -> Vec<Rect> {
    let width = match style {
        GlowStyle::Full => FULL_WIDTH,
        GlowStyle::Narrow => NARROW_WIDTH,
    };
    let inset = |start: i32, end: i32| {
        let inner_start = start.saturating_add(width.into()).min(end);
        (inner_start, end.saturating_sub(width.into()).max(inner_start))
    };
    let (left, top, right, bottom) = (display.left, display.top, display.right(), display.bottom());
    let (inner_left, inner_right) = inset(left, right);
    let (inner_top, inner_bottom) = inset(top, bottom);
    let strips = [
        Rect::from_edges(left, top, right, inner_top),
        Rect::from_edges(left, inner_bottom, right, bottom),
        Rect::from_edges(left, inner_top, inner_left, inner_bottom),
        Rect::from_edges(inner_right, inner_top, right, inner_bottom),
    ];
    strips.into_iter().filter(|strip| !strip.is_empty()).collect()
}

/// The pixels for each of [`strip_bounds`].
pub fn glow_strips(display: Rect, style: GlowStyle, palette: Palette) -> Vec<Strip> {
    let draw = |bounds: Rect| match style {
        GlowStyle::Full => draw_full(bounds.relative_to(display.origin()), display, palette),
        GlowStyle::Narrow => {
            let [red, green, blue] = palette.base;
            [blue, green, red, u8::MAX].repeat(bounds.width as usize * bounds.height as usize)
        }
    };
    let strips = strip_bounds(display, style).into_iter();
    strips.map(|bounds| Strip { bounds, pixels: draw(bounds) }).collect()
}

fn draw_full(strip: Rect, display: Rect, palette: Palette) -> Vec<u8> {
    let across = |at: i32, length: u32| {
        let at = at.unsigned_abs();
        Light::at(at).with(Light::at(length - 1 - at))
    };
    let columns: Vec<_> = (strip.left..strip.right()).map(|x| across(x, display.width)).collect();
    let rows: Vec<_> = (strip.top..strip.bottom()).map(|y| across(y, display.height)).collect();
    // Away from the corners, whole runs of rows or of columns are alike.
    let runs: Vec<_> = columns.chunk_by(PartialEq::eq).collect();
    let mut pixels = Vec::with_capacity(rows.len() * columns.len());
    for alike in rows.chunk_by(PartialEq::eq) {
        let start = pixels.len();
        for run in &runs {
            pixels.resize(pixels.len() + run.len(), run[0].with(alike[0]).pixel(palette));
        }
        for _ in 1..alike.len() {
            pixels.extend_from_within(start..start + columns.len());
        }
    }
    pixels.into_flattened()
}

/// How much of each layer reaches a pixel, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
struct Light {
    base: f32,
    core: f32,
}

impl Light {
    /// The light from one edge. It ends with no slope, so that its inner rim cannot be seen.
    fn at(distance: u32) -> Self {
        let depth = f32::from(u16::try_from(distance).unwrap_or(u16::MAX)) / f32::from(FULL_WIDTH);
        let fade = |depth: f32| (1.0 - depth).max(0.0).powi(2);
        Self { base: fade(depth), core: fade(depth / CORE_SPAN) }
    }

    /// Blends two edges as light does. That rounds the corners and never outshines an edge.
    fn with(self, other: Self) -> Self {
        let screen = |a: f32, b: f32| a + b - a * b;
        Self { base: screen(self.base, other.base), core: screen(self.core, other.core) }
    }

    fn pixel(self, palette: Palette) -> [u8; 4] {
        let core = self.core * CORE_OPACITY;
        let base = self.base * BASE_OPACITY * (1.0 - core);
        let mix = |of_base: u8, of_core: u8| {
            to_byte((f32::from(of_base) * base + f32::from(of_core) * core) / 255.0)
        };
        let channel = |index: usize| mix(palette.base[index], palette.core[index]);
        [channel(2), channel(1), channel(0), mix(u8::MAX, u8::MAX)]
    }
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub(super) fn to_byte(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}
