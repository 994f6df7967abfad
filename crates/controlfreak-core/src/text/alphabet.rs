//! Which letters OCR could read.

use crate::backend::Recognition;

/// The letters that one reading could have recognised. The default has none: there is no engine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alphabet(Option<Recognition>);

impl Alphabet {
    pub(crate) fn of(Recognition { language, scripts, .. }: &Recognition) -> Self {
        let (language, scripts) = (language.clone(), scripts.clone());
        Self(Some(Recognition { language, scripts, ..Recognition::default() }))
    }

    /// Whether it has every letter of `text`.
    pub(crate) fn has(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|engine| engine.can_read(text))
    }

    /// Whether letters that it lacks come back as nonsense, as from an engine for one language.
    pub(crate) fn guesses(&self) -> bool {
        self.0.as_ref().is_some_and(|engine| engine.language.is_some())
    }
}
