//! Backgrounds that shade evenly from one brightness to another, as many buttons do.

use crate::bounds::Bounds;
use crate::plane::Plane;

/// How far dithering and rounding take a pixel from its gradient.
const NOISE: u8 = 3;
/// A greater step between neighbours is an edge.
const STEEPEST: u8 = 18;
/// The most that a gradient changes over the height of a letter.
const WIDEST_RANGE: u8 = 110;

/// How much the background changes from the top of `letter` to its bottom, if it is level from
/// side to side. Only the rows above and below can tell, as other letters stand beside it.
pub(crate) fn range_behind(luma: &Plane, letter: Bounds) -> Option<u8> {
    let around = letter.grown(1, luma.bounds());
    let columns = letter.grown(letter.height(), luma.bounds()).columns();
    let level = |y: usize| {
        let row = &luma.row(y)[columns.clone()];
        let own = luma.at(around.left, y);
        let close = row.iter().filter(|value| value.abs_diff(own) <= NOISE).count();
        (2 * close > row.len()).then_some(own)
    };
    let range = level(around.top)?.abs_diff(level(around.bottom - 1)?);
    (range <= WIDEST_RANGE).then_some(range)
}

/// The background of each pixel of `line`, if a gradient in any direction runs all around it.
/// `usual` is the brightness that its letters were found on.
pub(crate) fn under(luma: &Plane, line: Bounds, usual: u8) -> Option<Plane> {
    [2, 1].into_iter().find_map(|margin| {
        let ring = line.grown(margin, luma.bounds());
        let top = &luma.row(ring.top)[ring.columns()];
        let left: Vec<_> = ring.rows().map(|y| luma.at(ring.left, y)).collect();
        let at = |x: usize, y: usize| {
            let sum = u16::from(top[x - ring.left]) + u16::from(left[y - ring.top]);
            u8::try_from(sum.saturating_sub(top[0].into())).unwrap_or(u8::MAX)
        };
        let is_smooth = |side: &[u8]| side.array_windows().all(|[a, b]| a.abs_diff(*b) <= STEEPEST);
        let right = ring.rows().map(|y| (ring.right - 1, y));
        let mut far_sides = right.chain(ring.columns().map(|x| (x, ring.bottom - 1)));
        let fits = far_sides.all(|(x, y)| luma.at(x, y).abs_diff(at(x, y)) <= 2 * NOISE);
        if !(fits && is_smooth(top) && is_smooth(&left)) {
            return None;
        }
        let values: Vec<_> =
            line.rows().flat_map(|y| line.columns().map(move |x| at(x, y))).collect();
        let is_behind_letters = values.iter().any(|value| value.abs_diff(usual) <= STEEPEST);
        is_behind_letters.then(|| Plane { width: line.width(), height: line.height(), values })
    })
}
