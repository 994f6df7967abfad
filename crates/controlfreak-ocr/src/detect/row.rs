//! A row of ink, and the background that it is on.

use crate::bounds::Bounds;

/// Taller text is left to the network.
pub(super) const TALLEST_TEXT: usize = 120;

/// How far a flat background may stray from its usual brightness.
pub(super) const FLAT: u8 = 10;

/// Ink in one line, on one background.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub bounds: Bounds,
    pub background: u8,
    /// How much a gradient changes the background from top to bottom.
    pub shading: u8,
}

/// The median of `values`, and the percentage of them that are close to it.
pub(super) fn background(mut values: Vec<u8>) -> (u8, usize) {
    let middle = values.len() / 2;
    let median = *values.select_nth_unstable(middle).1;
    let close = values.iter().filter(|value| value.abs_diff(median) <= FLAT).count();
    (median, 100 * close / values.len())
}
