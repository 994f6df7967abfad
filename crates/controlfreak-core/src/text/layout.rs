//! How words make up lines, and lines a page.

use std::borrow::Cow;

use controlfreak_pixels::Frame;

use super::look_alikes;
use super::search::Line;
use super::shape::{Shape, is_right_to_left};
use crate::backend::{Recognition, TextLine, Word};
use crate::geometry::Rect;

/// No line of text fits in fewer pixels, down or across.
pub(crate) const SMALLEST_LINE: u32 = 10;

/// How far around a region to read, so that [`within`] sees which labels go on past its edge.
pub const CONTEXT_MARGIN: u32 = 48;

/// The text of a region.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contained {
    /// The lines that lie wholly inside.
    pub lines: Vec<TextLine>,
    /// Whether a line was left out because the region's edge cuts it.
    pub some_cut: bool,
}

/// Keeps what lies wholly inside `region`: half of "Save As" is not "Save".
pub fn within(lines: Vec<TextLine>, region: Rect) -> Contained {
    let mut contained = Contained::default();
    for line in lines {
        if region.encloses(line.bounds) {
            contained.lines.push(line);
            continue;
        }
        for run in runs(&line) {
            if region.encloses(run.bounds) {
                contained.lines.push(run.into_owned());
            } else {
                contained.some_cut |= region.intersection(run.bounds).is_some();
            }
        }
    }
    contained
}

/// The line that `words` make, in the order given, if there are any.
pub fn line_of(words: Vec<Word>) -> Option<TextLine> {
    let bounds = enclose(&words)?;
    let text = join(words.iter().map(|word| word.text.as_str()));
    Some(TextLine { text, bounds, words })
}

/// What an engine returns of the `lines` that it saw in `frame`: in reading order, with look-alikes
/// marked, and with those that touch the edge unread, as they may go on beyond it. The engine fills
/// in the rest.
pub fn page_of(lines: Vec<TextLine>, frame: &Frame) -> Recognition {
    let inside = Rect::new(1, 1, frame.width().saturating_sub(2), frame.height().saturating_sub(2));
    let places = lines.iter().flat_map(runs).map(|run| run.bounds);
    let unread = places.filter(|&place| !inside.encloses(place)).collect();
    let mut lines = within(lines, inside).lines;
    sort_for_reading(&mut lines);
    lines.iter_mut().flat_map(|line| &mut line.words).for_each(look_alikes::mark);
    Recognition { lines, unread, ..Recognition::default() }
}

/// Orders lines by row from the top, and from the left within a row.
pub(super) fn sort_for_reading<L: Line>(lines: &mut [L]) {
    let start = |line: &L| {
        line.line()
            .words
            .first()
            .filter(|_| line.is_from_element())
            .map_or(line.line().bounds, |it| it.bounds)
    };
    lines.sort_by_key(|line| (start(line).centre().y, start(line).left));
    let mut rest = lines;
    while let Some(first) = rest.first().map(start) {
        let length = 1 + rest[1..].iter().take_while(|line| is_level(first, start(line))).count();
        let (row, below) = rest.split_at_mut(length);
        row.sort_by_key(|line| start(line).left);
        rest = below;
    }
}

fn is_level(upper: Rect, lower: Rect) -> bool {
    lower.centre().y < upper.bottom() && lower.top <= upper.centre().y
}

/// The bounds of each row that `pieces` make, from the top.
pub(super) fn rows_of(mut pieces: Vec<Rect>) -> Vec<Rect> {
    pieces.sort_by_key(|piece| piece.centre().y);
    let mut rows: Vec<Rect> = Vec::new();
    for piece in pieces {
        match rows.last_mut().filter(|row| piece.centre().y < row.bottom()) {
            Some(row) => *row = row.union(piece),
            None => rows.push(piece),
        }
    }
    rows
}

/// `text` as a line whose words lie at `places` or, if there is not one for each, along their rows.
pub(super) fn spread_over(text: &str, places: &[Rect]) -> Option<TextLine> {
    let (words, rows): (Vec<_>, _) = (text.split(' ').collect(), rows_of(places.to_vec()));
    let is_reversed = text.contains(is_right_to_left);
    let places = if words.len() == places.len() && !is_reversed {
        places.to_vec()
    } else {
        estimate_places(&words, &rows, is_reversed)
    };
    let word = |(text, bounds): (&str, Rect)| Word::new(text, bounds);
    let bounds = rows.into_iter().reduce(Rect::union)?;
    Some(TextLine {
        text: text.to_owned(),
        bounds,
        words: words.into_iter().zip(places).map(word).collect(),
    })
}

#[expect(clippy::cast_possible_truncation, reason = "the values lie within a row's width")]
fn estimate_places(words: &[&str], rows: &[Rect], is_reversed: bool) -> Vec<Rect> {
    let room: f64 = rows.iter().map(|row| f64::from(row.width)).sum();
    let scale = room / Shape::of(&words.join(" ")).width().max(0.1);
    let (mut rows, mut start) = (rows.iter(), 0.0);
    let mut places = Vec::new();
    let Some(mut row) = rows.next() else { return places };
    for word in words {
        let width = scale * Shape::of(word).width();
        if start + width / 2.0 > f64::from(row.width)
            && let Some(next) = rows.next()
        {
            (row, start) = (next, (start - f64::from(row.width)).max(0.0));
        }
        let last = row.right() - row.left;
        let from = (start as i32).min(last - 1);
        let to = ((start + width).ceil() as i32).clamp(from + 1, last.max(from + 1));
        let (from, to) = if is_reversed { (last - to, last - from) } else { (from, to) };
        places.push(Rect::from_edges(row.left + from, row.top, row.left + to, row.bottom()));
        start += width + scale * Shape::of(" ").width();
    }
    places
}

/// The first row of `part` of `line`. The middle of several rows may lie between or beside them.
pub(crate) fn first_row(line: &TextLine, part: Rect) -> Rect {
    let words = line.words.iter().map(|word| word.bounds).filter(|word| part.encloses(*word));
    match rows_of(words.collect())[..] {
        [first, _, ..] => first,
        _ => part,
    }
}

/// Whether `lower` lies where `upper` would wrap to, in text that is flush left, right or centred.
pub(super) fn is_above(upper: Rect, lower: Rect) -> bool {
    let height = upper.height.max(lower.height);
    let edges = |it: Rect| [it.left, it.centre().x, it.right()];
    lower.top > upper.centre().y
        && lower.top.abs_diff(upper.bottom()) <= height * 5 / 4
        && edges(upper).into_iter().zip(edges(lower)).any(|(a, b)| a.abs_diff(b) <= height / 2)
}

/// Whether `character` is Chinese or Japanese, which put no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{2E80}'..='\u{312F}'
            | '\u{31F0}'..='\u{31FF}'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{FF01}'..='\u{FF9F}'
            | '\u{20000}'..='\u{323AF}'
    )
}

/// Joins texts with the spaces that their scripts put between words.
pub(super) fn join<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut joined = String::new();
    for text in texts {
        let unspaced = joined.ends_with(is_unspaced) && text.starts_with(is_unspaced);
        if !joined.is_empty() && !unspaced {
            joined.push(' ');
        }
        joined.push_str(text);
    }
    joined
}

pub(super) fn enclose(words: &[Word]) -> Option<Rect> {
    words.iter().map(|word| word.bounds).reduce(Rect::union)
}

/// The parts of `line` that wide gaps set off, such as a menu bar's menus; or else all of it.
pub(super) fn runs(line: &TextLine) -> Vec<Cow<'_, TextLine>> {
    let wide = wide_gap(line);
    let parts: Vec<_> = line.words.chunk_by(|a, b| gap(a.bounds, b.bounds) < wide).collect();
    if parts.len() < 2 {
        return vec![Cow::Borrowed(line)];
    }
    parts.into_iter().filter_map(|words| line_of(words.to_vec())).map(Cow::Owned).collect()
}

/// Two characters' width, which one space never reaches, even in a monospaced font.
fn wide_gap(line: &TextLine) -> u64 {
    let (mut width, mut columns) = (0, 0);
    // Punctuation has much less ink than room.
    for word in line.words.iter().filter(|word| word.text.contains(char::is_alphanumeric)) {
        width += u64::from(word.bounds.width);
        columns += word.text.chars().map(|c| 1 + u64::from(is_unspaced(c))).sum::<u64>();
    }
    let two_characters = (2 * width).div_ceil(columns.max(1));
    two_characters.max(u64::from(line.bounds.height) * 3 / 4).max(1)
}

/// The columns between two boxes, whichever is on the left.
fn gap(a: Rect, b: Rect) -> u64 {
    u64::from(a.union(b).width.saturating_sub(a.width).saturating_sub(b.width))
}
