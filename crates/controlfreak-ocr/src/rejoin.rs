//! Puts together a label that was found in pieces, as one is when part of it is highlighted.

use controlfreak_core::backend::TextLine;
use controlfreak_core::geometry::Rect;
use controlfreak_core::text;

/// Joins the lines that at most a space sets apart, so that no piece passes for a whole label.
/// Only boxes that are `tight` around their ink can show that a word itself was cut.
pub(crate) fn rejoin(mut pieces: Vec<TextLine>, tight: impl Fn(Rect) -> bool) -> Vec<TextLine> {
    pieces.sort_by_key(|piece| piece.bounds.left);
    let mut lines: Vec<TextLine> = Vec::new();
    for mut piece in pieces {
        let Some(line) = lines.iter_mut().find(|line| continues(line.bounds, piece.bounds)) else {
            lines.push(piece);
            continue;
        };
        let both = line.bounds.union(piece.bounds);
        let is_in_word = 4 * gap(line.bounds, piece.bounds) < i64::from(both.height)
            && tight(line.bounds)
            && tight(piece.bounds);
        let mut words = line.words.clone();
        if let Some(cut) = words.last_mut().filter(|_| is_in_word) {
            let rest = piece.words.remove(0);
            cut.text.push_str(&rest.text);
            cut.doubt = cut.doubt.max(rest.doubt);
            cut.bounds = cut.bounds.union(rest.bounds);
        }
        words.append(&mut piece.words);
        if let Some(whole) = text::line_of(words) {
            *line = whole;
        }
    }
    lines
}

fn continues(left: Rect, right: Rect) -> bool {
    let (low, high) = (left.height.min(right.height), left.height.max(right.height));
    let shared = (left.height + right.height).saturating_sub(left.union(right).height);
    let is_level = 2 * low >= high && 4 * shared >= 3 * low;
    let (gap, high) = (gap(left, right), i64::from(high));
    is_level && -2 * gap <= high && 3 * gap < 2 * high
}

fn gap(left: Rect, right: Rect) -> i64 {
    i64::from(right.left) - i64::from(left.right())
}

#[cfg(test)]
mod tests {
    use controlfreak_core::backend::Word;

    use super::*;

    #[test]
    fn pieces_are_joined_across_a_space_and_no_further() {
        let pieces = [("ve", 21), ("Sa", 0), ("As", 46), ("Edit", 76)].map(|(text, left)| {
            let word = Word::new(text, Rect::new(left, 0, 20, 12));
            text::line_of(vec![word]).unwrap()
        });
        let lines = rejoin(pieces.into(), |_| true);
        assert_eq!(lines.iter().map(|line| &line.text).collect::<Vec<_>>(), ["Save As", "Edit"]);
    }
}
