//! Prepares one tile for Windows OCR, and maps its boxes back to the frame.

use controlfreak_core::backend::Word;
use controlfreak_core::geometry::Rect;
use controlfreak_pixels::{Area, BYTES_PER_PIXEL, Frame};

/// The border on every side. The engine reads nothing in a small image, or close to an edge.
pub(super) const PADDING: u32 = 32;

/// What the engine saw in a tile.
pub(super) struct Reading {
    /// The clockwise rotation of the text, and so of each box, about the image's centre.
    pub(super) degrees: f64,
    pub(super) lines: Vec<Vec<SeenWord>>,
}

pub(super) struct SeenWord {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

/// Part of a frame: enlarged, padded and opaque.
pub(super) struct TileImage {
    pub(super) image: Frame,
    tile: Area,
    scale: u32,
}

impl TileImage {
    pub(super) fn new(frame: &Frame, tile: Area, is_doubled: bool) -> Self {
        let mut pixels = frame.crop(tile);
        if is_doubled {
            pixels = doubled(&pixels);
        }
        let (width, height) = (pixels.width() + 2 * PADDING, pixels.height() + 2 * PADDING);
        let mut image = Frame::filled(width, height, pixels.pixel(0, 0).unwrap_or_default());
        image.paste(&pixels, PADDING, PADDING);
        for [.., alpha] in image.bytes_mut().as_chunks_mut::<BYTES_PER_PIXEL>().0 {
            *alpha = u8::MAX;
        }
        Self { image, tile, scale: 1 + u32::from(is_doubled) }
    }

    /// `word` in the frame's pixels.
    #[expect(clippy::cast_possible_truncation, reason = "the cast saturates")]
    pub(super) fn place(&self, word: SeenWord, degrees: f64) -> Word {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let [centre_x, centre_y] =
            [self.image.width(), self.image.height()].map(|it| f64::from(it) / 2.0);
        let (x, y) =
            (word.left + word.width / 2.0 - centre_x, word.top + word.height / 2.0 - centre_y);
        let (x, y) = (centre_x + x * cosine - y * sine, centre_y + x * sine + y * cosine);
        let half_width = f64::midpoint(word.width * cosine.abs(), word.height * sine.abs());
        let half_height = f64::midpoint(word.width * sine.abs(), word.height * cosine.abs());
        let unpad =
            |edge: f64| ((edge - f64::from(PADDING)) / f64::from(self.scale)).round() as i32;
        let [left, top, right, bottom] =
            [x - half_width, y - half_height, x + half_width, y + half_height].map(unpad);
        let bounds = Rect::from_edges(left, top, right, bottom);
        Word::new(word.text, bounds.offset_by(Rect::from(self.tile).origin()))
    }
}

/// `frame` at twice the size, interpolated.
fn doubled(frame: &Frame) -> Frame {
    let mut large = Frame::filled(2 * frame.width(), 2 * frame.height(), [0; 3]);
    let rows: Vec<_> =
        frame.rows(frame.area()).map(|row| row.as_chunks::<BYTES_PER_PIXEL>().0).collect();
    // Each new pixel lies a quarter of the way from an old one to that one's neighbour.
    let sources = |index: usize, count: usize| {
        let near = index / 2;
        (
            near,
            if index.is_multiple_of(2) {
                near.saturating_sub(1)
            } else {
                (near + 1).min(count - 1)
            },
        )
    };
    let stride = large.stride();
    for (y, row) in large.bytes_mut().chunks_mut(stride).enumerate() {
        let (near, far) = sources(y, rows.len());
        for (x, pixel) in row.as_chunks_mut::<BYTES_PER_PIXEL>().0.iter_mut().enumerate() {
            let (own, next) = sources(x, rows[near].len());
            let across =
                |y: usize, c: usize| 3 * u16::from(rows[y][own][c]) + u16::from(rows[y][next][c]);
            *pixel = std::array::from_fn(|c| {
                ((3 * across(near, c) + across(far, c) + 8) / 16).to_le_bytes()[0]
            });
        }
    }
    large
}
