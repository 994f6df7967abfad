//! Groups the characters that were read into words, and finds each word's ink.

use std::ops::Range;

use controlfreak_core::backend::{Doubt, Word};
use controlfreak_core::text::is_unspaced;

use crate::bounds::{Bounds, round, to_f32};
use crate::decode::Glyph;
use crate::strip::Strip;

/// A word as it was read; or, with no glyphs, ink that was not read.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// Their `x` is measured from the left of the frame.
    pub glyphs: Vec<Glyph>,
    pub bounds: Bounds,
    pub doubt: Option<Doubt>,
}

/// The words of a strip. Where the network and the gaps in the ink clearly differ, the gaps win.
pub(crate) fn tokens_on_ink(strip: &Strip, ascent: usize, mut glyphs: &[Glyph]) -> Vec<Token> {
    let ascent = to_f32(ascent);
    let ink_runs = strip.ink_runs();
    let mut spans = ink_runs.chunk_by(|a, b| to_f32(b.start - a.end) < 0.85 * ascent).peekable();
    let mut tokens = Vec::new();
    while let Some(ink_runs) = spans.next() {
        let span = ink_runs[0].start..ink_runs[ink_runs.len() - 1].end;
        let limit = spans.peek().map_or(f32::MAX, |next| middle(&(span.end..next[0].start)));
        let own;
        (own, glyphs) = glyphs.split_at(glyphs.partition_point(|glyph| glyph.x < limit));
        let gaps: Vec<_> = ink_runs.array_windows().map(|[a, b]| a.end..b.start).collect();
        let boundary = |a: &Glyph, b: &Glyph, is_spaced| boundary(&gaps, ascent, a, b, is_spaced);
        tokens.extend(words(own, span, boundary).into_iter().map(|(glyphs, columns)| {
            let ink = strip.extent(columns.clone());
            Token::new(
                glyphs,
                ink.unwrap_or(Bounds::new(columns, 0..strip.ink.height)),
                strip.bounds,
            )
        }));
    }
    tokens
}

/// The words of a line whose ink cannot be told from its background.
pub(crate) fn tokens_in_box(line: Bounds, glyphs: &[Glyph]) -> Vec<Token> {
    let boundary = |a: &Glyph, b: &Glyph, is_spaced: bool| is_spaced.then(|| a.x.midpoint(b.x));
    let token =
        |(glyphs, columns)| Token::new(glyphs, Bounds::new(columns, 0..line.height()), line);
    words(glyphs, 0..line.width(), boundary).into_iter().map(token).collect()
}

/// The column at which one word ends and another begins, if one does between `a` and `b`.
fn boundary(
    gaps: &[Range<usize>],
    ascent: f32,
    a: &Glyph,
    b: &Glyph,
    is_spaced: bool,
) -> Option<f32> {
    let first = gaps.partition_point(|gap| middle(gap) <= a.x);
    let between = gaps[first..].iter().take_while(|gap| middle(gap) <= b.x);
    let widest = between.max_by_key(|gap| gap.len());
    let pair = [a.character, b.character];
    let is_boundary = if pair.into_iter().any(is_pictograph) {
        true
    } else if pair.into_iter().any(is_unspaced) {
        is_spaced
    } else if "([".contains(a.character) || ")]".contains(b.character) {
        // Brackets leave much of their room blank.
        false
    } else if is_spaced {
        // Two strokes side by side need a step between them, which the network may take for a space.
        pair != ['l', 'l'] || widest.is_some_and(|gap| to_f32(gap.len()) >= 0.35 * ascent)
    } else {
        let is_wide = |gap: &Range<usize>| to_f32(gap.len()) >= (0.48 * ascent).max(4.0);
        let is_narrow = |character| ".,:;'\"`!|1".contains(character);
        // That step also pushes the second stroke along, at times past the space that follows it.
        pair != ['l', 'l'] && !pair.into_iter().any(is_narrow) && widest.is_some_and(is_wide)
    };
    is_boundary.then(|| widest.map_or(a.x.midpoint(b.x), middle))
}

/// Whether `character` is a shape, a dingbat or an emoji, which is how icons get read.
pub(crate) fn is_pictograph(character: char) -> bool {
    matches!(character, '•' | '\u{2280}'..='\u{245F}' | '\u{2500}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

fn middle(gap: &Range<usize>) -> f32 {
    to_f32(gap.start + gap.end) / 2.0
}

/// Splits `span` into words. `boundary` gets each pair of neighbours, and whether a space was read
/// between them, and returns the column to split at.
fn words(
    glyphs: &[Glyph],
    span: Range<usize>,
    boundary: impl Fn(&Glyph, &Glyph, bool) -> Option<f32>,
) -> Vec<(Vec<Glyph>, Range<usize>)> {
    let mut words = Vec::new();
    let (mut word, mut start, mut is_spaced) = (Vec::new(), span.start, false);
    for glyph in glyphs {
        if glyph.character.is_whitespace() {
            is_spaced = true;
            continue;
        }
        let cut = word.last().and_then(|last| boundary(last, glyph, is_spaced));
        if let Some(x) = cut.filter(|_| start + 1 < span.end) {
            let end = round(x).clamp(start + 1, span.end - 1);
            words.push((std::mem::take(&mut word), start..end));
            start = end;
        }
        word.push(*glyph);
        is_spaced = false;
    }
    words.push((word, start..span.end));
    words
}

impl Token {
    fn new(mut glyphs: Vec<Glyph>, bounds: Bounds, line: Bounds) -> Self {
        for glyph in &mut glyphs {
            glyph.x += to_f32(line.left);
        }
        Self { glyphs, bounds: bounds.placed_in(line), doubt: None }
    }

    pub(crate) fn characters(&self) -> impl Iterator<Item = char> + Clone {
        self.glyphs.iter().map(|glyph| glyph.character)
    }

    pub(crate) fn to_word(&self) -> Word {
        let text = normalize(self.characters().collect());
        Word { text, bounds: self.bounds.into(), doubt: self.doubt }
    }
}

/// Chooses between `I` and `l` by the neighbouring letters, and writes an ellipsis as three dots.
fn normalize(mut word: Vec<char>) -> String {
    for index in 1..word.len() {
        let (before, after) = (&word[..index], &word[index + 1..]);
        let next = after.iter().find(|next| !matches!(next, 'I' | 'l'));
        let ends_letters = !next.is_some_and(|next| next.is_alphabetic());
        let capitals = before.iter().rev().take_while(|letter| letter.is_uppercase()).count();
        match word[index] {
            'I' if before[index - 1].is_lowercase() && ends_letters => word[index] = 'l',
            'l' if capitals >= 2 && !next.is_some_and(|next| next.is_lowercase()) => {
                word[index] = 'I';
            }
            _ => {}
        }
    }
    let word = String::from_iter(word);
    let stem = word.trim_end_matches(['.', '…']);
    if stem.ends_with(char::is_alphanumeric) && word.len() - stem.len() >= 2 {
        return format!("{stem}...");
    }
    word.replace('…', "...")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_strokes_and_ellipses_are_settled_by_their_neighbours() {
        for (read, meant) in
            [("a.dII", "a.dll"), ("APl", "API"), ("Open..", "Open..."), ("Open….", "Open...")]
        {
            assert_eq!(normalize(read.chars().collect()), meant);
        }
        for word in ["signIn", "getID", "All", "III", "XMLlint", "..", "0..9", "end."] {
            assert_eq!(normalize(word.chars().collect()), word);
        }
    }
}
