//! The room that a text takes when it is drawn, as far as that is known without its font.

use std::ops::RangeInclusive;

use unicode_normalization::char::is_combining_mark;

use super::layout::is_unspaced;
use crate::geometry::Rect;

/// How far real ink is from the estimate, from a condensed font to a monospaced one.
const TOLERANCE: RangeInclusive<f64> = 0.6..=1.7;

/// No text is drawn in a font of fewer pixels.
const SMALLEST_FONT: f64 = 7.0;

/// No icon is wider than this many times its height.
const WIDEST_ICON: f64 = 1.5;

/// A text that is wider than this many ems may have been wrapped.
const SHORTEST_WRAPPED_ROW: f64 = 5.0;

/// A text's extent on one row, in ems.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    width: f64,
    height: f64,
}

impl Shape {
    pub(crate) fn of(text: &str) -> Self {
        let has = |test: fn(char) -> bool| text.chars().any(test);
        let height = if has(|it| it.is_alphabetic() && !it.is_ascii()) {
            0.88
        } else {
            let is_tall = has(|it| !"acegmnopqrsuvwxyz .,:-".contains(it));
            let descends = has(|it| "gjpqy()[]@_|".contains(it));
            (if is_tall { 0.73 } else { 0.53 }) + if descends { 0.21 } else { 0.0 }
        };
        Self { width: text.chars().map(advance).sum(), height }
    }

    pub(super) fn width(self) -> f64 {
        self.width
    }

    /// The font size at which the text's ink is `height` pixels high.
    pub(super) fn font_size(self, height: u32) -> f64 {
        f64::from(height) / self.height
    }

    /// Whether `ink`, in one piece or several, could be this text and nothing more.
    pub(crate) fn fits(self, ink: &[Rect]) -> bool {
        TOLERANCE.contains(&self.fill(ink))
    }

    /// Whether `ink` could be this text, perhaps with an icon or a check box at each end.
    pub(super) fn fits_with_icons(self, ink: &[Rect]) -> bool {
        let (fill, icons) = (self.fill(ink), 3.0 * self.height / self.width);
        let width: f64 = ink.iter().map(|piece| f64::from(piece.width)).sum();
        (*TOLERANCE.start()..=TOLERANCE.end() + icons).contains(&fill)
            && width >= SMALLEST_FONT * self.width
    }

    /// Whether `ink` is long enough to have this text in it, or one row of it.
    pub(crate) fn may_be_in(self, ink: Rect) -> bool {
        let row = Self { width: self.width.min(SHORTEST_WRAPPED_ROW), ..self };
        let is_icon = f64::from(ink.width) <= WIDEST_ICON * f64::from(ink.height);
        row.fill(&[ink]) >= *TOLERANCE.start()
            && self.font_size(ink.height) >= SMALLEST_FONT
            && (!is_icon || self.is_as_short_as_an_icon())
    }

    pub(super) fn is_as_short_as_an_icon(self) -> bool {
        self.width <= WIDEST_ICON
    }

    /// The place that the text would take as the label on the right of `check_box`.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "a width saturates"
    )]
    pub(crate) fn room_after(self, check_box: Rect) -> Rect {
        let width = (self.width + 1.0) * 1.4 * f64::from(check_box.height);
        let row = check_box.grown(check_box.height / 2);
        Rect { left: check_box.right(), width: width as u32, ..row }
    }

    /// The width of `ink`, as a part of what the text would need at that height.
    fn fill(self, ink: &[Rect]) -> f64 {
        let height = ink.iter().map(|piece| piece.height).max().unwrap_or(0);
        let width: f64 = ink.iter().map(|piece| f64::from(piece.width)).sum();
        width / (self.width * self.font_size(height)).max(1.0)
    }
}

/// Whether `character` belongs to Hebrew or Arabic.
pub(super) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

fn is_hangul(character: char) -> bool {
    matches!(character, '\u{AC00}'..='\u{D7A3}')
}

fn advance(character: char) -> f64 {
    match character {
        _ if is_combining_mark(character) => 0.1,
        _ if is_unspaced(character) || is_hangul(character) => 0.95,
        _ if is_right_to_left(character) => 0.47,
        'i' | 'l' | 'j' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '!' | '|' | ' ' => 0.28,
        't' | 'f' | 'r' | '(' | ')' | '-' | '/' => 0.37,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' | '—' => 0.88,
        _ if character.is_uppercase() => 0.67,
        _ => 0.56,
    }
}
