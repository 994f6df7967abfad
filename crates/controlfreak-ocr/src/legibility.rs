//! Tells legible text from icons, and from scripts that the network can only guess at.

use controlfreak_core::text::is_unspaced;

use crate::bounds::{Bounds, round, to_f32};
use crate::decode::Glyph;
use crate::phrases::Piece;
use crate::strip::Strip;
use crate::words::{Token, is_pictograph};

/// What a word is, where it can be told from the word alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Text,
    /// Not text, so a label ends here.
    Icon,
    /// Text that could not be read, so its label is incomplete.
    Illegible,
}

/// Classifies a token of `piece`. `only` says that the piece has no other.
pub(crate) fn classify(token: &Token, piece: &Piece, only: bool, ascent: usize) -> TokenKind {
    let is_compact = 2 * token.bounds.width() <= 3 * token.bounds.height().max(ascent);
    match token.glyphs[..] {
        [] if is_compact => TokenKind::Icon,
        [glyph] if is_pictograph(glyph.character) => TokenKind::Icon,
        [_] if only && piece.stands_out => TokenKind::Icon,
        [glyph]
            if only && token.bounds.is_squarish() && !is_plausible_alone(glyph, token.bounds) =>
        {
            TokenKind::Icon
        }
        _ if only && piece.stands_out && !is_confident(&token.glyphs) => TokenKind::Icon,
        _ if has_unread_ink(token, ascent) || has_low_capital(token, &piece.strip) => {
            TokenKind::Illegible
        }
        _ => TokenKind::Text,
    }
}

/// Whether the tokens of a label, taken together, can be believed.
pub(crate) fn is_legible(label: &[Token]) -> bool {
    let glyphs: Vec<_> = label.iter().flat_map(|token| &token.glyphs).copied().collect();
    match glyphs[..] {
        [glyph] => is_plausible_alone(glyph, label[0].bounds),
        _ => is_confident(&glyphs),
    }
}

/// Whether ink that could not be read is likelier a word than an icon or a rule.
pub(crate) fn has_shape_of_text(ink: Bounds) -> bool {
    ink.height() >= 5 && 2 * ink.width() > 3 * ink.height()
}

fn is_confident(glyphs: &[Glyph]) -> bool {
    let total: f32 = glyphs.iter().map(|glyph| glyph.confidence).sum();
    total / to_f32(glyphs.len()) >= 0.85
}

/// Whether one character is likelier than an icon that looks like it.
fn is_plausible_alone(glyph: Glyph, bounds: Bounds) -> bool {
    let is_round = 8 * bounds.width() >= 7 * bounds.height();
    let is_bar = bounds.width() <= 2.max(bounds.height() / 5);
    match glyph.character {
        _ if is_bar || bounds.height() < 7 => false,
        'O' | 'o' | '0' | 'Q' | 'C' | 'D' if is_round => false,
        '口' | '回' | '一' | '三' | '_' | '!' | '|' => false,
        character if is_unspaced(character) => glyph.confidence >= 0.95,
        '€' => glyph.confidence >= 0.9,
        character => character.is_ascii() && glyph.confidence >= 0.6,
    }
}

/// The network skips the letters that it does not know, which leaves too few for the ink.
fn has_unread_ink(token: &Token, ascent: usize) -> bool {
    let room = |character| match character {
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{2000}'.. => 1.8,
        _ => 1.15,
    };
    let widest = token.characters().map(room).sum::<f32>() + 0.3;
    to_f32(token.bounds.width()) > widest * to_f32(ascent)
}

/// Cyrillic's small letters have the shapes of Latin capitals, but not their height.
fn has_low_capital(token: &Token, strip: &Strip) -> bool {
    let tops = |glyph: &Glyph, reach: f32| {
        let reach = reach * to_f32(token.bounds.height());
        let x = glyph.x - to_f32(strip.bounds.left);
        let columns = round(x - reach)..(round(x + reach) + 1).min(strip.ink.width);
        columns.filter_map(|x| strip.extent(x..x + 1)).map(|ink| ink.top)
    };
    let of = |letters: &'static str| {
        token.glyphs.iter().filter(|glyph| letters.contains(glyph.character))
    };
    let top = |glyph: &Glyph| tops(glyph, 0.45).min();
    let capital = of("BHKMT").filter_map(top).max();
    let tallest = token.bounds.top - strip.bounds.top;
    let is_plain = token.characters().all(|character| character.is_ascii_alphabetic());
    let initial = token.glyphs.first().filter(|glyph| glyph.character.is_uppercase()).and_then(top);
    let is_low = |top: usize| {
        initial.is_some_and(|initial| 6 * top.saturating_sub(initial) >= token.bounds.height())
    };
    // With nothing taller beside them, they show by being no taller than the small letters.
    let mut small = of("aeopcx").map(|glyph| tops(glyph, 0.2).collect::<Vec<_>>()).peekable();
    let is_level = small.peek().is_some()
        && small.all(|tops| tops.iter().filter(|&&top| top <= tallest).count() * 2 > tops.len());
    is_plain && capital.is_some_and(|top| is_low(top) || is_level)
}
