//! The forms in which texts are compared.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

/// Characters that OCR takes for one another.
const LOOK_ALIKES: [&str; 2] = ["0Oo", "1Iil|"];

/// In a shorter label, one character is too much of its meaning.
const CONFUSABLE_LENGTH: RangeInclusive<usize> = 4..=64;

/// Whether letter case tells texts apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    Kept,
    Ignored,
}

impl Case {
    /// `text`, trimmed, in the form that strict matching compares.
    ///
    /// Each character is folded alone, so that a part folds as it does within the whole.
    pub(super) fn fold(self, text: &str) -> String {
        let text = text.trim();
        match self {
            Self::Kept => text.to_owned(),
            Self::Ignored => text
                .chars()
                .flat_map(char::to_lowercase)
                .map(|letter| if letter == 'ς' { 'σ' } else { letter })
                .collect(),
        }
    }

    /// Like [`Case::fold`], with the plain quotes, dashes, spaces and dots that OCR would read.
    pub(super) fn fold_typography(self, text: &str) -> String {
        let plain: String = as_drawn(text).nfc().map(plain_punctuation).collect();
        self.fold(&plain.replace('…', "..."))
    }

    /// `text` without the differences that come from typography.
    pub(super) fn normalize(self, text: &str) -> String {
        let plain: String = text.nfkc().map(plain_punctuation).collect();
        self.fold(&plain.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// The letters and digits of `text`, without the differences that OCR is apt to miss.
pub(super) fn skeleton(text: &str) -> String {
    const CYRILLIC: &str = "авекмнорстух";
    const LATIN: &str = "abekmhopctyx";
    let plain = |letter: char| match letter {
        '0' => 'o',
        '1' | 'i' | '|' => 'l',
        'đ' => 'd',
        _ => {
            CYRILLIC.chars().zip(LATIN.chars()).find(|it| it.0 == letter).map_or(letter, |it| it.1)
        }
    };
    text.nfkd().flat_map(char::to_lowercase).map(plain).filter(|it| it.is_alphanumeric()).collect()
}

/// The skeletons that an engine for Latin may make of Greek or Cyrillic `text`, in either case.
pub(super) fn latin_readings(text: &str) -> Vec<String> {
    const OTHER: &str = "αβγδεηικμνορςστυχωΑΒΕΖΗΙΚΜΝΟΡΤΥΧбгзипшь";
    const LATIN: &str = "abyoenikuvopcotuxwABEZHIKMNOPTYX6r3unwb";
    let latin = |letter| {
        OTHER.chars().zip(LATIN.chars()).find(|it| it.0 == letter).map_or(letter, |it| it.1)
    };
    if !text.contains(|it| matches!(it, '\u{370}'..='\u{4FF}')) {
        return Vec::new();
    }
    let cases = [text.to_owned(), text.to_lowercase(), text.to_uppercase()];
    cases.iter().map(|text| skeleton(&text.nfkd().map(latin).collect::<String>())).collect()
}

/// Whether `text` has the letters of `part` in it, however they were misread.
pub(crate) fn has_letters_of(text: &str, part: &str) -> bool {
    let part = skeleton(part);
    !part.is_empty() && skeleton(text).contains(&part)
}

/// An element's text as a person would copy it: on one line, without invisible marks and icon fonts.
pub(crate) fn as_drawn(text: &str) -> String {
    let is_drawn = |it: &char| {
        !matches!(
            it,
            '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}'
                | '\u{2066}'..='\u{2069}' | '\u{E000}'..='\u{F8FF}' | '\u{FEFF}' | '\u{FFFC}'
        )
    };
    text.chars()
        .filter(is_drawn)
        .collect::<String>()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn plain_punctuation(character: char) -> char {
    match character {
        '\u{2018}'..='\u{201B}' => '\'',
        '\u{201C}'..='\u{201F}' => '"',
        '\u{2010}'..='\u{2014}' | '\u{2212}' => '-',
        other => other,
    }
}

/// Whether two normalized labels differ in exactly one place, and there by look-alikes.
pub(super) fn one_confusion_apart(label: &str, other: &str) -> bool {
    let length = label.chars().count();
    if !CONFUSABLE_LENGTH.contains(&length) || other.chars().count() != length {
        return false;
    }
    let mut differences = label.chars().zip(other.chars()).filter(|(a, b)| a != b);
    match (differences.next(), differences.next()) {
        (Some((a, b)), None) => LOOK_ALIKES.iter().any(|set| set.contains(a) && set.contains(b)),
        _ => false,
    }
}
