//! Telling damage from formatting in the text that a field has gained.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// What input masks put between the characters that are typed.
const SEPARATORS: &str = " ()-./,:_";

/// The most digits in a telephone number's country code.
const COUNTRY_CODE: usize = 3;

/// The most letters in a unit or a currency, such as `px` or `EUR`.
const UNIT_LETTERS: usize = 3;

/// An excerpt has this many characters before its point of interest, and this many from there on.
const EXCERPT: (usize, usize) = (20, 60);

/// How what a field has gained compares with the text that it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Exact,
    /// Written another way, with the same meaning.
    Reformatted,
    Different,
}

/// Controls on Windows keep a line break as CR LF, or as CR alone.
pub(crate) fn plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` without the traces of how editors store it. Those for rich text keep a space visible by
/// making it non-breaking, and hold the caret's place with a character that has no width.
pub(super) fn plain(text: &str) -> String {
    plain_breaks(text).replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "")
}

/// Compares a field before and after `text` was typed over its selection, wherever that was. All
/// three are [`plain`].
pub(super) fn compare(before: &str, after: &str, text: &str) -> Likeness {
    if before == after {
        // It may have replaced its like.
        let is_there = after.contains(text) || means_the_same(text, after);
        return if is_there { Likeness::Reformatted } else { Likeness::Different };
    }
    if is_inserted(before, after, text) {
        return Likeness::Exact;
    }
    let [plain_before, plain_after, plain_text] = [before, after, text].map(plain_typography);
    let is_reformatted = (plain_before != plain_after
        && is_inserted(&plain_before, &plain_after, &plain_text))
        || means_the_same(text, after)
        || means_the_same(&format!("{before}{text}"), after)
        || [text.to_uppercase(), text.to_lowercase()]
            .iter()
            .any(|it| is_inserted(before, after, it));
    if is_reformatted { Likeness::Reformatted } else { Likeness::Different }
}

/// Whether `after` is `before` with one stretch, perhaps empty, replaced by `text`.
pub(super) fn is_inserted(before: &str, after: &str, text: &str) -> bool {
    let (head, tail) = shared_ends(before, after);
    let Some(kept) = after.len().checked_sub(text.len()).filter(|&kept| kept <= before.len())
    else {
        return false;
    };
    // The text starts within the shared head, and ends within the shared tail.
    let start = after.ceil_char_boundary(kept.saturating_sub(tail));
    let end = after.floor_char_boundary(head + text.len());
    after.get(start..end).is_some_and(|stretch| stretch.contains(text))
}

/// The part of `after` that `before` does not have at either end.
pub(super) fn gained<'a>(before: &str, after: &'a str) -> &'a str {
    let (head, tail) = shared_ends(before, after);
    let start = after.floor_char_boundary(head);
    &after[start..after.ceil_char_boundary(after.len() - tail).max(start)]
}

/// The offset in `after` at which it first departs from `text`.
pub(super) fn first_difference(before: &str, after: &str, text: &str) -> usize {
    let (head, _) = shared_ends(before, after);
    // The text may begin with what the field already had at that place.
    let reach = |start: usize| start + shared_head(&after.as_bytes()[start..], text.as_bytes());
    reach(head).max(reach(0))
}

/// The characters of `text` around the byte at `offset`. `…` marks an end that is cut.
pub(super) fn excerpt(text: &str, offset: usize) -> String {
    let starts = || text.grapheme_indices(true).map(|(start, _)| start);
    let index = starts().take_while(|&start| start < offset).count();
    let start = starts().nth(index.saturating_sub(EXCERPT.0)).unwrap_or(0);
    let end = starts().nth(index + EXCERPT.1).unwrap_or(text.len());
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &text[start..end], mark(end < text.len()))
}

fn shared_head(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

/// How many bytes the two share at their start, and at their end.
fn shared_ends(one: &str, other: &str) -> (usize, usize) {
    let tail = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    (shared_head(one.as_bytes(), other.as_bytes()), tail)
}

/// `text` with the quotes, dashes and ellipses of a keyboard.
fn plain_typography(text: &str) -> String {
    let plain = |character| match character {
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' | '«' | '»' => '"',
        '\u{2010}'..='\u{2013}' | '\u{2212}' => '-',
        '\u{202f}' => ' ',
        other => other,
    };
    text.nfc().map(plain).collect::<String>().replace('…', "...")
}

/// Whether `shown` is the one line `typed`, trimmed, as the same number, or under an input mask.
fn means_the_same(typed: &str, shown: &str) -> bool {
    if [typed, shown].iter().any(|text| text.contains(['\n', '\t'])) {
        return false;
    }
    let (typed, shown) = (plain_typography(typed), plain_typography(shown));
    let (meant, held) = (Number::readings(&typed), Number::readings(&shown));
    if typed.trim() == without_total(&shown) || typed.trim() == shown {
        true
    } else if meant.is_empty() || held.is_empty() {
        is_masked_form(&typed, &shown)
    } else {
        let (unit, shown_unit) = (letters(&typed), letters(&shown));
        (unit.is_empty() || unit == shown_unit) && meant.iter().any(|it| held.contains(it))
    }
}

/// The page of a counter such as `9 / 30`.
fn without_total(shown: &str) -> &str {
    let parts = [" / ", " of "].into_iter().find_map(|between| shown.split_once(between));
    parts.filter(|(_, total)| total.parse::<u32>().is_ok()).map_or(shown, |(page, _)| page)
}

fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// Whether the two differ only as a telephone number, a date or a code does under its mask.
fn is_masked_form(typed: &str, shown: &str) -> bool {
    let is_separator = |character| SEPARATORS.contains(character);
    let bare = |text: &str| text.replace(is_separator, "").to_uppercase();
    let (ours, theirs) = (bare(typed), bare(shown));
    let is_country_code = |code: &str| code.starts_with('+') && code.len() <= 1 + COUNTRY_CODE;
    let has_it = theirs.strip_suffix(&ours).is_some_and(|it| it.is_empty() || is_country_code(it));
    // In words a separator has a meaning, and between digits so has a point or a comma.
    let is_code = ours.chars().filter(char::is_ascii_digit).count() * 2 >= ours.len();
    let keeps_points = typed.matches(['.', ',']).count() <= shown.matches(is_separator).count();
    let keeps_sign = typed.starts_with('-') == shown.starts_with('-');
    let is_grouped =
        !typed.contains(is_separator) && shown.trim_matches(is_separator).contains(is_separator);
    !ours.is_empty() && has_it && keeps_sign && ((is_code && keeps_points) || is_grouped)
}

/// A number, without the zeros that add nothing.
#[derive(PartialEq)]
struct Number {
    is_negative: bool,
    whole: String,
    fraction: String,
}

impl Number {
    /// What `text` can mean, with a decimal point or a decimal comma. It may have a unit.
    fn readings(text: &str) -> Vec<Self> {
        let is_numeral = |it: char| it.is_ascii_digit() || it == '.' || it == ',';
        let digits = text.trim_matches(|it| !is_numeral(it));
        let Some((prefix, _)) = text.split_once(digits) else { return Vec::new() };
        if !digits.contains(|it: char| it.is_ascii_digit())
            || letters(text).chars().count() > UNIT_LETTERS
            || text.contains(['(', '_'])
        {
            return Vec::new();
        }
        let read = |point: char| {
            let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
            let groups: Vec<_> = whole.split(['.', ',', ' ', '\'']).collect();
            let is_grouped_well = match groups[..] {
                // India groups by two, apart from the last three digits.
                [first, ref middle @ .., last] => {
                    (1..=3).contains(&first.len())
                        && !first.starts_with('0')
                        && (middle.iter().all(|it| it.len() == 3)
                            || middle.iter().all(|it| it.len() == 2))
                        && last.len() == 3
                }
                _ => true,
            };
            let whole = groups.concat();
            let are_digits = whole.chars().chain(fraction.chars()).all(|it| it.is_ascii_digit());
            (is_grouped_well && are_digits).then(|| Self {
                is_negative: prefix.contains('-'),
                whole: whole.trim_start_matches('0').to_owned(),
                fraction: fraction.trim_end_matches('0').to_owned(),
            })
        };
        ['.', ','].into_iter().filter_map(read).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness::{Different, Exact, Reformatted};
    use super::*;

    #[test]
    fn only_a_change_that_keeps_the_meaning_is_formatting() {
        for (before, typed, after, expected) in [
            ("", "héllo 😀", "héllo 😀", Exact),
            ("aé", "é", "aéé", Exact),
            ("one two three", "2", "one 2 three", Exact),
            ("", "5551234", "(555) 1234", Reformatted),
            ("(___) ___-____", "5551234567", "(555) 123-4567", Reformatted),
            ("", "555-123-4567", "+1 (555) 123 4567", Reformatted),
            ("(555) ", "1234567", "(555) 123-4567", Reformatted),
            ("", "03142027", "03/14/2027", Reformatted),
            ("", "abcdefgh", "ABCD-EFGH", Reformatted),
            ("", "ab12", "AB12", Reformatted),
            ("", "007", "7", Reformatted),
            ("", "1234.5", "$1,234.50", Reformatted),
            ("", "12.5", "12,50 €", Reformatted),
            ("", "2", "2.00 cm", Reformatted),
            ("", "9", "9 / 30", Reformatted),
            ("", "9", "19 / 30", Different),
            ("", "ada ", "ada", Reformatted),
            ("So: ", "it's \"so\"...", "So: it’s “so”…", Reformatted),
            ("same", "same", "same", Reformatted),
            ("", "12,50", "1250", Different),
            ("", "12.5", "125", Different),
            ("", "1250", "12.50", Different),
            ("", "0.125", "125", Different),
            ("", ".5", "5", Different),
            ("", "-5", "5", Different),
            ("", "5", "-5", Different),
            ("", "5kg", "5", Different),
            ("0", "5", "50", Exact),
            ("", "1.2.3", "123", Different),
            ("", "12", "12 Main Street", Different),
            ("", "hello world", "helloworld", Different),
            ("", "hello world", "Hello world", Different),
            ("", "well, no", "well no", Different),
            ("", "teh cat", "the cat", Different),
            ("", "exa", "example.org", Different),
            ("", "f(", "f()", Different),
            ("", "f", "f()", Different),
            ("", "{}", "", Different),
            ("", "if x:\ny", "if x:\n    y", Different),
            ("", "👍", "\u{f44d}", Different),
            ("hello ", "hello", "hello hxllo", Different),
        ] {
            assert_eq!(compare(before, after, typed), expected, "{typed:?} {after:?}");
        }
    }

    #[test]
    fn an_excerpt_shows_the_first_difference_and_splits_no_character() {
        let family = "👨‍👩‍👧";
        let [typed, after] = ["teh", "the"].map(|it| format!("{} {it} end", family.repeat(30)));
        let shown = excerpt(&after, first_difference("", &after, &typed));
        assert_eq!(shown, format!("…{} the end", family.repeat(18)));
    }
}
