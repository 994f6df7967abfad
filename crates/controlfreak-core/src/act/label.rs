//! A label that OCR has matched, and the check that it is still there.

use std::time::Duration;

use crate::geometry::{Point, Rect};
use crate::observe::{self, Observer, Reading};
use crate::text::{self, Match, MatchTier, Query};
use crate::{Error, ErrorCode, Result};

/// How long a label may go on changing its looks, as in a hover animation.
const ANIMATION_LIMIT: Duration = Duration::from_secs(2);

pub(super) struct Label {
    found: Match,
    /// The whole line, which is read again as one.
    line: Rect,
    /// What must not change. A substring's meaning rests on the words around it.
    watched: Rect,
    reading: Reading,
    query: Query,
    language: Option<String>,
}

impl Label {
    pub(super) fn new(
        found: Match,
        tier: MatchTier,
        reading: Reading,
        query: &Query,
        language: Option<&str>,
    ) -> Self {
        let lines = reading.recognition.lines.iter().map(|line| line.bounds);
        let line = lines.filter(|line| line.encloses(found.bounds)).fold(found.bounds, Rect::union);
        let text = if tier == MatchTier::Substring { line } else { found.bounds };
        // With a margin, since a label that has grown is another label.
        let watched = text.grown(text.height / 2);
        let (query, language) = (query.clone(), language.map(str::to_owned));
        Self { found, line, watched, reading, query, language }
    }

    pub(super) fn centre(&self) -> Point {
        self.found.bounds.centre()
    }

    /// Fails unless the label is still there. New pixels are read again, since hovering restyles it.
    pub(super) fn confirm(&mut self, observer: &Observer<'_>) -> Result<()> {
        let give_up = observer.task.now() + ANIMATION_LIMIT;
        while !self.has_same_pixels(observer)? {
            if observer.task.now() >= give_up {
                return Err(text_changed());
            }
            let (survey, area) = (observer.survey()?, self.line.grown(self.line.height));
            self.reading = Reading::take(observer, &survey, area, self.language.as_deref())?;
            let again = text::find(&self.reading.recognition.lines, &self.query).matches;
            let is_it =
                |it: &Match| it.bounds.contains(self.centre()) && it.text == self.found.text;
            if !again.iter().any(is_it) {
                return Err(text_changed());
            }
        }
        Ok(())
    }

    fn has_same_pixels(&self, observer: &Observer<'_>) -> Result<bool> {
        let Some(then) = self.reading.picture.crop(self.watched) else { return Ok(false) };
        Ok(then.difference(&observe::true_pixels(observer, then.area)?).changed.is_none())
    }
}

fn text_changed() -> Error {
    let message = "The text changed before it could be clicked. Observe again.";
    Error::new(ErrorCode::OcrNoMatch, message).with("reason", "text_changed")
}
