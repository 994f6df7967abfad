//! Showing where the pointer is.

use crate::{Area, Frame, Rgb};

const INK: Rgb = [255, 0, 200];
const OUTLINE: Rgb = [255, 255, 255];
/// The marker grows by its own size for each this many pixels of the frame's longer edge.
const EDGE_PER_UNIT: u32 = 2000;

/// Draws a crosshair around `x`, `y`. Its middle is open, so that what the pointer is on stays
/// visible, and it grows with the frame, so that it survives scaling.
pub fn draw_cursor_marker(frame: &mut Frame, x: u32, y: u32) {
    if x >= frame.width() || y >= frame.height() {
        return;
    }
    let unit = i64::from(frame.width().max(frame.height()).div_ceil(EDGE_PER_UNIT));
    let (x, y) = (i64::from(x), i64::from(y));
    for (margin, colour) in [(unit, OUTLINE), (0, INK)] {
        let (near, far, side) = (5 * unit - margin, 12 * unit + margin, unit + margin);
        for along in [[-far, -near], [near, far]] {
            frame.fill(area(along.map(|d| x + d), [y - side, y + side]), colour);
            frame.fill(area([x - side, x + side], along.map(|d| y + d)), colour);
        }
    }
}

/// The pixels from the first to the last of `columns` and `rows`, less those before the origin.
fn area(columns: [i64; 2], rows: [i64; 2]) -> Area {
    let clip = |[first, last]: [i64; 2]| [first, last + 1].map(|at| u32::try_from(at).unwrap_or(0));
    let ([x, right], [y, bottom]) = (clip(columns), clip(rows));
    Area { x, y, width: right - x, height: bottom - y }
}
