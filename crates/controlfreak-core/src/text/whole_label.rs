//! Telling from pixels alone whether a line that OCR has read is all of its label.

use super::layout::{is_above, runs};
use super::shape::Shape;
use crate::backend::{Ink, TextLine};
use crate::geometry::Rect;

/// A label wraps to at most this many rows. More are a list or a paragraph.
const MOST_ROWS: usize = 3;

/// The most ems from one row of a label to the next. Menus and lists leave more.
const WIDEST_PITCH: f64 = 1.5;

/// The columns of plain background on the left and on the right of some text.
pub(crate) type Room = [u32; 2];

/// Whether the text at `place` is one row of a wrapped label. `room` measures the background
/// beside a rectangle, where that limits a label's width.
pub(crate) fn is_wrapped(
    lines: &[&TextLine],
    place: Rect,
    room: impl Fn(Rect) -> Option<Room>,
) -> bool {
    let all: Vec<_> = lines.iter().flat_map(|line| runs(line)).collect();
    let Some(own) = all.iter().find(|run| run.bounds.encloses(place)) else { return false };
    let mut rows = vec![&**own];
    while let Some(upper) = all.iter().find(|it| is_next_row(it, rows[0])) {
        rows.insert(0, upper);
    }
    while let Some(lower) = all.iter().find(|it| is_next_row(rows[rows.len() - 1], it)) {
        rows.push(lower);
    }
    let block = rows.iter().map(|row| row.bounds).fold(place, Rect::union);
    let width = room(block).map(|[left, right]| left + block.width + right);
    let is_wrapped = |[upper, lower]: &[&TextLine; 2]| {
        let next_word = lower.words.first().map_or(0, |word| word.bounds.width);
        // A control's padding is background too, so allow for that and for the space.
        let had_no_room =
            width.is_some_and(|it| upper.bounds.width + next_word + 2 * upper.bounds.height > it);
        let is_centred = 2 * upper.bounds.left.abs_diff(lower.bounds.left) > upper.bounds.height
            && upper.bounds.centre().x.abs_diff(lower.bounds.centre().x) <= 2;
        let is_one_sentence = upper.text.starts_with(char::is_uppercase)
            && lower.text.starts_with(char::is_lowercase);
        had_no_room || is_centred || is_one_sentence
    };
    rows.len() <= MOST_ROWS && rows.array_windows().any(is_wrapped)
}

/// Whether the text at `place` goes on in `unread` ink, or is cut off by the edge of its background.
pub(crate) fn goes_on(place: Rect, unread: &[Ink], [left, right]: Room) -> bool {
    let height = place.height;
    let is_more = |ink: &Ink| {
        let Rect { width, height: own_height, .. } = ink.bounds;
        let gap = place.union(ink.bounds).width.saturating_sub(place.width + width);
        let is_beside =
            (place.top..place.bottom()).contains(&ink.bounds.centre().y) && 10 * gap <= 7 * height;
        let is_word = 2 * width >= 3 * own_height && 2 * own_height >= height;
        is_beside && is_word && !ink.is_icon
    };
    unread.iter().any(is_more) || (right <= height / 4 && left > right + height / 4)
}

fn is_next_row(upper: &TextLine, lower: &TextLine) -> bool {
    let size = |line: &TextLine| Shape::of(&line.text).font_size(line.bounds.height);
    let (above, below) = (size(upper), size(lower));
    let baseline = |line: &TextLine, size: f64| {
        let descent = if line.text.contains(['g', 'j', 'p', 'q', 'y']) { 0.21 * size } else { 0.0 };
        f64::from(line.bounds.bottom()) - descent
    };
    is_above(upper.bounds, lower.bounds)
        && above.max(below) <= 1.25 * above.min(below)
        && baseline(lower, below) - baseline(upper, above) <= WIDEST_PITCH * above.max(below)
}
