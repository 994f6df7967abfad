//! Boxes in a frame, and conversions between counts and measures.

use std::ops::Range;

use controlfreak_core::geometry::Rect;

/// A box of pixels, of which `right` and `bottom` are outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Bounds {
    pub(crate) fn new(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self { left: columns.start, top: rows.start, right: columns.end, bottom: rows.end }
    }

    /// A rectangle that lies in the frame.
    pub(crate) fn of(rect: Rect) -> Self {
        let edge = |edge| usize::try_from(edge).unwrap_or(0);
        Self::new(edge(rect.left)..edge(rect.right()), edge(rect.top)..edge(rect.bottom()))
    }

    pub(crate) fn width(self) -> usize {
        self.right - self.left
    }

    pub(crate) fn height(self) -> usize {
        self.bottom - self.top
    }

    pub(crate) fn columns(self) -> Range<usize> {
        self.left..self.right
    }

    pub(crate) fn rows(self) -> Range<usize> {
        self.top..self.bottom
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(
            self.left.min(other.left)..self.right.max(other.right),
            self.top.min(other.top)..self.bottom.max(other.bottom),
        )
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub(crate) fn shared_columns(self, other: Self) -> usize {
        self.right.min(other.right).saturating_sub(self.left.max(other.left))
    }

    pub(crate) fn shared_rows(self, other: Self) -> usize {
        self.bottom.min(other.bottom).saturating_sub(self.top.max(other.top))
    }

    pub(crate) fn columns_between(self, other: Self) -> usize {
        self.left.max(other.left).saturating_sub(self.right.min(other.right))
    }

    pub(crate) fn rows_between(self, other: Self) -> usize {
        self.top.max(other.top).saturating_sub(self.bottom.min(other.bottom))
    }

    /// This box with a margin, as far as that stays inside `limit`.
    pub(crate) fn grown(self, margin: usize, limit: Self) -> Self {
        Self {
            left: self.left.saturating_sub(margin).max(limit.left),
            top: self.top.saturating_sub(margin).max(limit.top),
            right: (self.right + margin).min(limit.right),
            bottom: (self.bottom + margin).min(limit.bottom),
        }
    }

    /// This box, given relative to the corner of `outer`, in `outer`'s own space.
    pub(crate) fn placed_in(self, outer: Self) -> Self {
        Self::new(
            self.left + outer.left..self.right + outer.left,
            self.top + outer.top..self.bottom + outer.top,
        )
    }

    pub(crate) fn scaled(self, factor: usize) -> Self {
        Self::new(self.left * factor..self.right * factor, self.top * factor..self.bottom * factor)
    }

    /// Whether it has the shape of an icon, a check box or a bullet.
    pub(crate) fn is_squarish(self) -> bool {
        let (width, height) = (self.width(), self.height());
        4 * width >= 3 * height && 2 * width <= 3 * height
    }
}

impl From<Bounds> for Rect {
    fn from(bounds: Bounds) -> Self {
        let edge = |edge| i32::try_from(edge).unwrap_or(i32::MAX);
        let Bounds { left, top, right, bottom } = bounds;
        Self::from_edges(edge(left), edge(top), edge(right), edge(bottom))
    }
}

#[expect(clippy::cast_precision_loss, reason = "counts of pixels need no more than 24 bits")]
pub(crate) fn to_f32(count: usize) -> f32 {
    count as f32
}

/// Rounds to the nearest whole number. Anything negative gives zero.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub(crate) fn round(measure: f32) -> usize {
    (measure + 0.5) as usize
}

/// The maximal ranges of `items` that pass `test`.
pub(crate) fn runs_where<T>(
    items: &[T],
    test: impl Fn(&T) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + items[end..].iter().position(&test)?;
        end = start + items[start..].iter().take_while(|item| test(item)).count();
        Some(start..end)
    })
}
