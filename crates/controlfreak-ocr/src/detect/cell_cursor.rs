//! Paints over a spreadsheet's cell cursor: a thick or double frame that touches the text in and
//! around it.

use std::ops::RangeInclusive;

use super::blobs::Blob;
use super::row::background;
use crate::bounds::Bounds;
use crate::plane::Plane;

const HEIGHTS: RangeInclusive<usize> = 14..=64;
/// How far inside the outer line the innermost may be. A single thin line is an ordinary border.
const INSETS: RangeInclusive<usize> = 1..=3;
/// The least difference between the frame and the cell.
const CONTRAST: u8 = 64;
/// How much the border that is left differs from the cell.
const FAINT: u8 = 48;
/// How far the handle at the lower right corner reaches into the frame, and out of it.
const HANDLE: (usize, usize) = (4, 2);

/// Returns whether `blob` had any.
pub(super) fn paint_out(luma: &mut Plane, blob: &Blob) -> bool {
    let mut painted = false;
    for run in blob.runs.iter().filter(|run| run.columns.len() >= 2 * HEIGHTS.start()) {
        // Letters that touch the line break its edge, so the line may be longer than the run.
        let (row, middle) = (luma.row(run.y), run.columns.start + run.columns.len() / 2);
        let is_alike = |value: &&u8| **value == row[middle];
        let left = middle - row[..middle].iter().rev().take_while(is_alike).count();
        let right = middle + row[middle..].iter().take_while(is_alike).count();
        painted |= paint_frame_under(luma, Bounds::new(left..right, run.y..run.y + 1)).is_some();
    }
    painted
}

fn paint_frame_under(luma: &mut Plane, top: Bounds) -> Option<()> {
    let colour = luma.at(top.left, top.top);
    let side = (top.top..luma.height).take(HEIGHTS.end() + 1);
    let height = side.take_while(|&y| luma.at(top.left, y) == colour).count();
    // A large letter, such as 口, is no wider than it is tall.
    if !HEIGHTS.contains(&height) || top.width() < 2 * height {
        return None;
    }
    let frame = Bounds::new(top.columns(), top.top..top.top + height);
    let inset =
        |by| Bounds::new(frame.left + by..frame.right - by, frame.top + by..frame.bottom - by);
    let is_line = |by| {
        let (usual, percent) = background(luma.ring(inset(by + 1), 1).collect());
        usual == colour && percent >= 90
    };
    let innermost = is_line(0).then(|| INSETS.rev().find(|&by| is_line(by)))??;
    let paper = background(luma.crop(inset(innermost + 1)).values).0;
    if paper.abs_diff(colour) < CONTRAST {
        return None;
    }
    let around = |end: usize, limit: usize| end - HANDLE.0..limit.min(end + HANDLE.1);
    let handle = Bounds::new(around(frame.right, luma.width), around(frame.bottom, luma.height));
    for y in handle.rows() {
        let pixels = luma.row_mut(y)[handle.columns()].iter_mut();
        pixels.filter(|value| **value == colour).for_each(|value| *value = paper);
    }
    // The grid is drawn whole again, since a piece of one of its lines would pass for a letter.
    let faint = if paper > colour { paper - FAINT } else { paper + FAINT };
    for by in 0..=innermost {
        outline(luma, inset(by), if by == 1 { faint } else { paper });
    }
    continue_grid(luma, frame);
    Some(())
}

fn outline(luma: &mut Plane, part: Bounds, value: u8) {
    for y in [part.top, part.bottom - 1] {
        luma.fill(Bounds::new(part.columns(), y..y + 1), value);
    }
    for x in [part.left, part.right - 1] {
        luma.fill(Bounds::new(x..x + 1, part.rows()), value);
    }
}

/// Gives each pixel of the outline of `part` the value of its neighbour outside, unless that is ink.
fn continue_grid(luma: &mut Plane, part: Bounds) {
    let outer = part.grown(1, luma.bounds());
    let rows = [(part.top, outer.top), (part.bottom - 1, outer.bottom - 1)];
    let columns = [(part.left, outer.left), (part.right - 1, outer.right - 1)];
    let across = part.columns().flat_map(|x| rows.map(|(y, beyond)| ((x, y), (x, beyond))));
    let down = part.rows().flat_map(|y| columns.map(|(x, beyond)| ((x, y), (beyond, y))));
    for ((x, y), beyond) in across.chain(down) {
        let value = luma.at(beyond.0, beyond.1);
        if value.abs_diff(luma.at(x, y)) < CONTRAST {
            luma.row_mut(y)[x] = value;
        }
    }
}
