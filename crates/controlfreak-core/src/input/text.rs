//! Text to type.

use std::fmt;

use crate::{Error, Result};

/// Text in which every line break is one `\n`, and the only other control character is `\t`.
#[derive(Clone, PartialEq, Eq)]
pub struct Text {
    characters: Vec<char>,
    /// For each character, the UTF-16 length of the client's text up to and including it.
    units_through: Vec<usize>,
}

impl Text {
    /// The longest text, in UTF-16 units.
    pub const MAX_UTF16_UNITS: usize = 20_000;

    /// Checks the length, and refuses control characters, which would act as shortcuts.
    pub fn new(text: &str) -> Result<Self> {
        let (mut characters, mut units_through, mut units) = (Vec::new(), Vec::new(), 0);
        let mut rest = text.chars().peekable();
        while let Some(character) = rest.next().filter(|_| units <= Self::MAX_UTF16_UNITS) {
            if character.is_control() && !matches!(character, '\n' | '\r' | '\t') {
                return Err(Error::invalid_arguments(format!(
                    "`text` has a control character at UTF-16 offset {units}. Only line breaks \
                     and tabs can be typed; use `press_keys` for other keys."
                )));
            }
            let is_pair = character == '\r' && rest.next_if_eq(&'\n').is_some();
            units += character.len_utf16() + usize::from(is_pair);
            characters.push(if character == '\r' { '\n' } else { character });
            units_through.push(units);
        }
        if !(1..=Self::MAX_UTF16_UNITS).contains(&units) {
            return Err(Error::invalid_arguments(format!(
                "`text` needs 1 to {} UTF-16 units. Send longer text in several calls.",
                Self::MAX_UTF16_UNITS
            )));
        }
        Ok(Self { characters, units_through })
    }

    /// One character for each keystroke.
    pub fn characters(&self) -> &[char] {
        &self.characters
    }

    /// How many UTF-16 units of the client's text the first `count` characters stand for.
    pub fn utf16_units(&self, count: usize) -> usize {
        self.units_through[..count].last().copied().unwrap_or(0)
    }
}

/// Leaves the text out, so that it cannot reach a log.
impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Text({} characters)", self.characters.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_break_is_one_enter_and_keeps_its_length() {
        let text = Text::new("a\r\n😀\rb\n").unwrap();
        assert_eq!(text.characters(), ['a', '\n', '😀', '\n', 'b', '\n']);
        assert_eq!([0, 1, 2, 3, 6].map(|count| text.utf16_units(count)), [0, 1, 3, 5, 8]);
    }

    #[test]
    fn the_limit_counts_utf16_units() {
        assert!(Text::new(&"😀".repeat(10_000)).is_ok());
        assert!(Text::new(&format!("{}a", "😀".repeat(10_000))).is_err());
        assert!(Text::new("").is_err());
    }

    #[test]
    fn control_characters_are_refused() {
        assert!(Text::new("a\u{1b}b").unwrap_err().message.contains("offset 1"));
    }
}
