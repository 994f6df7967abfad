//! Which words no engine can be sure of. Spelling tells `O` from `0` in a word, but not in a code.

use crate::backend::{Doubt, Word};

/// Characters that many fonts draw alike.
const LOOK_ALIKES: &str = "0Oo1Il|";
/// Small letters that differ from another letter only in size, or by a pixel or two.
const SMALL_LOOK_ALIKES: &str = "gijkpqsuvwxz";
/// What may follow a number without making it a code.
const UNITS: &str = "st nd rd th am pm ms s min h d px pt k m x kb mb gb tb kg g km cm mm hz ghz";

/// Puts `word` in doubt if it is a code with a character that looks like another.
pub(super) fn mark(word: &mut Word) {
    if has_look_alikes(&word.text) {
        word.doubt = word.doubt.max(Some(Doubt::LookAlikes));
    }
}

/// A code has digits, and letters that make no ordinary word: `report_10.pdf` is none.
fn has_look_alikes(word: &str) -> bool {
    let parts = word.split(|it: char| !it.is_ascii_alphanumeric() && it != '|');
    let rest: String = parts.filter(|part| !is_ordinary(part)).map(without_unit).collect();
    let is_code = rest.contains(|it: char| it.is_ascii_digit())
        && rest.contains(|it: char| !it.is_ascii_digit());
    is_code && rest.contains(|it| LOOK_ALIKES.contains(it) || SMALL_LOOK_ALIKES.contains(it))
}

fn is_ordinary(part: &str) -> bool {
    let mut letters = part.chars();
    let is_initial =
        |it: char| it.is_ascii_lowercase() || (it.is_ascii_uppercase() && part.len() > 2);
    part.len() >= 2
        && letters.next().is_some_and(is_initial)
        && letters.all(|letter| letter.is_ascii_lowercase())
}

fn without_unit(part: &str) -> &str {
    let (number, unit) = part.split_at(part.find(|it: char| !it.is_ascii_digit()).unwrap_or(0));
    let is_unit = UNITS.split(' ').any(|known| known.eq_ignore_ascii_case(unit));
    if is_unit && (1..=4).contains(&number.len()) { number } else { part }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_code_with_a_look_alike_is_in_doubt() {
        for code in ["QX-7l10-O5B8", "QX-7110-0588", "INF0", "[INF0]", "1O5", "a3f09c", "Xw7Yz"] {
            assert!(has_look_alikes(code), "{code}");
        }
        let plain = "INFO Illinois 1001 $1,010.00 10:01AM 21st 10px report_10.pdf AB-2345 第10页";
        for word in plain.split(' ') {
            assert!(!has_look_alikes(word), "{word}");
        }
    }
}
