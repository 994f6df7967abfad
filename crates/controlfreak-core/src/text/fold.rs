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

    /// `text` without the differences that come from typography.
    pub(super) fn normalize(self, text: &str) -> String {
        let plain: String = text.nfkc().map(plain_punctuation).collect();
        self.fold(&plain.split_whitespace().collect::<Vec<_>>().join(" "))
    }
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
