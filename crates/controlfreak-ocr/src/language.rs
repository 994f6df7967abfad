//! The languages that the recogniser's alphabet cannot spell.

use controlfreak_core::Result;

use crate::models::unavailable;

pub(crate) const READABLE_SCRIPTS: [&str; 4] = ["Latn", "Hans", "Hant", "Jpan"];

/// Languages that are usually written in another script, or need accents that the alphabet lacks.
const UNREADABLE: &str = "am ar as ba be bg bn bo ckb dv el fa gu he hi hy iu ka kk km kn ko ky lo \
                          mk ml mn mr my ne or pa ps ru sd si sr ta te tg th ti tt ug uk ur vi yi";

/// Refuses a BCP-47 `tag` that cannot be read. Otherwise its text would be reported as absent.
pub(crate) fn check(tag: &str) -> Result<()> {
    let tag = tag.trim().to_ascii_lowercase();
    let mut subtags = tag.split(['-', '_']);
    let language = subtags.next().unwrap_or_default();
    let is_readable = match subtags.next().filter(|subtag| subtag.len() == 4) {
        Some(script) => READABLE_SCRIPTS.iter().any(|own| own.eq_ignore_ascii_case(script)),
        None => !UNREADABLE.split(' ').any(|unreadable| unreadable == language),
    };
    if is_readable {
        return Ok(());
    }
    Err(unavailable(
        "The portable OCR engine cannot read that language: it knows the Latin, Chinese and \
         Japanese scripts. Use read_window or a screenshot.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_judged_by_its_script() {
        assert!(
            ["en-US", "DE", "zh-Hant-TW", "ja", "sr-Latn-RS"].map(check).iter().all(Result::is_ok)
        );
        assert!(["ru", "KO_kr", "sr", "uz-Cyrl", "ar-EG"].map(check).iter().all(Result::is_err));
    }
}
