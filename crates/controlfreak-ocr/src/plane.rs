//! An image of one byte a pixel.

use controlfreak_pixels::{Frame, Gray};

use crate::bounds::Bounds;

#[derive(Clone)]
pub(crate) struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

impl Plane {
    pub(crate) fn blank(width: usize, height: usize) -> Self {
        Self { width, height, values: vec![0; width * height] }
    }

    /// The brightness of each pixel.
    pub(crate) fn luma(frame: &Frame) -> Self {
        let values = Gray::of(frame).into_values();
        Self { width: frame.width() as usize, height: frame.height() as usize, values }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::new(0..self.width, 0..self.height)
    }

    pub(crate) fn at(&self, x: usize, y: usize) -> u8 {
        self.values[y * self.width + x]
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.values[y * self.width..][..self.width]
    }

    pub(crate) fn column(&self, x: usize) -> impl Iterator<Item = u8> {
        self.values.iter().skip(x).step_by(self.width).copied()
    }

    pub(crate) fn crop(&self, part: Bounds) -> Self {
        let rows: Vec<_> = part.rows().map(|y| &self.row(y)[part.columns()]).collect();
        Self { width: part.width(), height: part.height(), values: rows.concat() }
    }

    pub(crate) fn fill(&mut self, part: Bounds, value: u8) {
        for y in part.rows() {
            self.row_mut(y)[part.columns()].fill(value);
        }
    }

    pub(crate) fn map(mut self, change: impl Fn(u8) -> u8) -> Self {
        for value in &mut self.values {
            *value = change(*value);
        }
        self
    }

    /// The values just outside `part`, `distance` pixels from it.
    pub(crate) fn ring(&self, part: Bounds, distance: usize) -> impl Iterator<Item = u8> {
        let ring = part.grown(distance, self.bounds());
        let across = move |y| self.row(y)[ring.columns()].iter().copied();
        let sides =
            ring.rows().flat_map(move |y| [ring.left, ring.right - 1].map(|x| self.at(x, y)));
        across(ring.top).chain(across(ring.bottom - 1)).chain(sides)
    }
}
