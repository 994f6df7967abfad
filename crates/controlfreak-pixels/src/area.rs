//! A rectangle of pixels.

use std::ops::Range;

/// Part of a frame, measured from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Area {
    /// One pixel.
    pub const fn at(x: u32, y: u32) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    pub(crate) fn spanning(columns: Range<u32>, rows: Range<u32>) -> Self {
        let [width, height] = [&columns, &rows].map(|span| span.end.saturating_sub(span.start));
        Self { x: columns.start, y: rows.start, width, height }
    }

    pub(crate) const fn columns(self) -> Range<u32> {
        self.x..self.right()
    }

    pub(crate) const fn rows(self) -> Range<u32> {
        self.y..self.bottom()
    }

    pub(crate) const fn right(self) -> u32 {
        self.x + self.width
    }

    pub(crate) const fn bottom(self) -> u32 {
        self.y + self.height
    }

    pub(crate) const fn centre(self) -> Self {
        Self::at(self.x + self.width / 2, self.y + self.height / 2)
    }

    /// The columns and the rows that lie between the two.
    pub(crate) fn gap(self, other: Self) -> (u32, u32) {
        let between =
            |a: Range<u32>, b: Range<u32>| a.start.max(b.start).saturating_sub(a.end.min(b.end));
        (between(self.columns(), other.columns()), between(self.rows(), other.rows()))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let shared = self.within(other);
        shared.width > 0 && shared.height > 0
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::spanning(
            self.x.min(other.x)..self.right().max(other.right()),
            self.y.min(other.y)..self.bottom().max(other.bottom()),
        )
    }

    /// The part of it that lies in `other`.
    pub(crate) fn within(self, other: Self) -> Self {
        Self::spanning(
            self.x.max(other.x)..self.right().min(other.right()),
            self.y.max(other.y)..self.bottom().min(other.bottom()),
        )
    }

    pub(crate) fn grown(self, columns: u32, rows: u32) -> Self {
        Self::spanning(
            self.x.saturating_sub(columns)..self.right() + columns,
            self.y.saturating_sub(rows)..self.bottom() + rows,
        )
    }

    pub(crate) fn pixels(self) -> impl Iterator<Item = (u32, u32)> {
        self.rows().flat_map(move |y| self.columns().map(move |x| (x, y)))
    }
}
