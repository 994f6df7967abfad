//! How words make up lines, and lines a page.

use std::borrow::Cow;

use controlfreak_pixels::Frame;

use super::look_alikes;
use crate::backend::{Recognition, TextLine, Word};
use crate::geometry::Rect;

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
fn sort_for_reading(lines: &mut [TextLine]) {
    lines.sort_by_key(|line| (line.bounds.centre().y, line.bounds.left));
    let mut rest = lines;
    while let Some(first) = rest.first().map(|line| line.bounds) {
        let beside = |line: &&TextLine| {
            line.bounds.centre().y < first.bottom() && line.bounds.top <= first.centre().y
        };
        let length = 1 + rest[1..].iter().take_while(beside).count();
        let (row, below) = rest.split_at_mut(length);
        row.sort_by_key(|line| line.bounds.left);
        rest = below;
    }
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
