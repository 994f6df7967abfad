//! A label that has been matched, and the check that it is still there.

use std::time::Duration;

use crate::geometry::{Point, Rect};
use crate::observe::{self, Observer, Scope, View};
use crate::text::{self, ElementText, Match, MatchTier, Query, Sought};
use crate::{Error, ErrorCode, Result};

/// How long a label may go on changing its looks, as in a hover animation.
const ANIMATION_LIMIT: Duration = Duration::from_secs(2);

pub(super) struct Label {
    found: Match,
    point: Point,
    /// The text of the element that has the label, if that is in a document.
    in_document: Option<ElementText>,
    /// The whole line, which is read again as one.
    line: Rect,
    /// What must not change. A substring's meaning rests on the words around it.
    watched: Rect,
    view: View,
    query: Query,
    language: Option<String>,
}

impl Label {
    pub(super) fn new(
        found: Match,
        tier: MatchTier,
        view: View,
        query: &Query,
        language: Option<&str>,
    ) -> Self {
        let passage = view.passage_of(&found);
        let own = passage.map(|passage| &passage.line);
        let point = own.map_or(found.bounds, |line| text::first_row(line, found.bounds)).centre();
        // A label that floats over its field lets clicks through on purpose.
        let element = passage.filter(|it| !it.is_in_field).and_then(|it| it.element.clone());
        let in_document = element.filter(|text| text.in_document && !text.is_beside_node);
        let line = own.map_or(found.bounds, |line| line.bounds.union(found.bounds));
        let text = if tier == MatchTier::Substring { line } else { found.bounds };
        // With a margin, since a label that has grown is another label.
        let watched = text.grown(text.height / 2);
        let (query, language) = (query.clone(), language.map(str::to_owned));
        Self { found, point, in_document, line, watched, view, query, language }
    }

    pub(super) fn centre(&self) -> Point {
        self.point
    }

    /// Fails unless the label is still there. New pixels are read again, since hovering restyles it.
    pub(super) fn confirm(&mut self, observer: &Observer<'_>) -> Result<()> {
        if let Some(text) = &self.in_document {
            let Observer { task, elements, .. } = observer;
            if task.cancellable(|it| elements.is_text_covered(text, self.point, true, it))? {
                let message =
                    "Something else in the page lies over that label. Dismiss it or scroll.";
                return Err(Error::invalid_arguments(message).with("reason", "element_covered"));
            }
        }
        let give_up = observer.task.now() + ANIMATION_LIMIT;
        while !self.has_same_pixels(observer)? {
            if observer.task.now() >= give_up {
                return Err(text_changed());
            }
            let (survey, scope) =
                (observer.survey()?, Scope::Screen(self.line.grown(self.line.height)));
            let sought = Some(Sought::Query(&self.query));
            self.view = View::take(observer, &survey, scope, sought, self.language.as_deref())?;
            let is_it = |it: &Match| it.bounds.contains(self.point) && it.text == self.found.text;
            if !self.view.found.matches.iter().any(is_it) {
                return Err(text_changed());
            }
        }
        Ok(())
    }

    fn has_same_pixels(&self, observer: &Observer<'_>) -> Result<bool> {
        let then = self.view.picture.as_ref().and_then(|picture| picture.crop(self.watched));
        let Some(then) = then else { return Ok(false) };
        Ok(then.difference(&observe::true_pixels(observer, then.area)?).changed.is_none())
    }
}

fn text_changed() -> Error {
    let message = "The text changed before it could be clicked. Observe again.";
    Error::new(ErrorCode::OcrNoMatch, message).with("reason", "text_changed")
}
