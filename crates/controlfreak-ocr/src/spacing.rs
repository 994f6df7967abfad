//! Tells the gap between two labels from the space between two words.
//!
//! No fixed width can: a monospaced font's space is wider than the gap in a tight menu bar.

use crate::bounds::to_f32;
use crate::words::Token;

/// The labels that `tokens` make.
pub(crate) fn labels(tokens: &[Token], ascent: usize) -> impl Iterator<Item = &[Token]> {
    let pitch = pitch(tokens, to_f32(ascent));
    tokens.chunk_by(move |a, b| match pitch {
        Some(pitch) => spaces_between(a, b, pitch) < 1.55,
        None => gap(a, b) < 0.9 * to_f32(ascent),
    })
}

/// The width of a character, if the words and spaces measure as a monospaced font.
fn pitch(tokens: &[Token], ascent: f32) -> Option<f32> {
    let words: Vec<_> = tokens.iter().filter(|token| !token.glyphs.is_empty()).collect();
    let width = |word: &&Token| to_f32(word.bounds.width());
    let cells = |word: &&Token| {
        to_f32(word.glyphs.len())
            - bearing(word.characters().next())
            - bearing(word.characters().last())
    };
    let pitch = words.iter().map(width).sum::<f32>() / words.iter().map(cells).sum::<f32>();

    let misfit =
        |word: &&&Token| (width(word) / pitch - cells(word)).abs() > 0.35 + 0.02 * cells(word);
    let misfits = words.iter().filter(misfit).count();
    let spaces: Vec<_> = words.array_windows().map(|[a, b]| spaces_between(a, b, pitch)).collect();
    let is_whole = |count: &&f32| (*count - count.round().max(1.0)).abs() <= 0.3;
    let uneven = spaces.len() - spaces.iter().filter(is_whole).count();
    let forgiven = (words.len() + spaces.len()).saturating_sub(3) / 4;
    (pitch >= 0.6 * ascent && misfits + uneven <= forgiven).then_some(pitch)
}

fn spaces_between(a: &Token, b: &Token, pitch: f32) -> f32 {
    gap(a, b) / pitch - bearing(a.characters().last()) - bearing(b.characters().next())
}

fn gap(a: &Token, b: &Token) -> f32 {
    to_f32(a.bounds.columns_between(b.bounds))
}

/// The share of its cell that a monospaced character leaves blank on either side.
fn bearing(character: Option<char>) -> f32 {
    match character {
        Some('.' | ',' | ':' | ';' | '\'' | '`' | '|' | '!') => 0.33,
        Some('(' | ')' | '[' | ']' | '-' | '"') => 0.24,
        _ => 0.08,
    }
}
