//! A label that has been matched, and the check that it is still there.

use std::time::Duration;

use super::aim::reachable;
use crate::elements::ElementPoint;
use crate::geometry::{Point, Rect};
use crate::observe::{self, Observer, Scope, View};
use crate::text::{self, Match, MatchTier, Query, Sought};
use crate::{Error, ErrorCode, Result};

/// How long a label may go on changing its looks, as in a hover animation.
const ANIMATION_LIMIT: Duration = Duration::from_secs(2);

pub(super) struct Label {
    found: Match,
    point: Point,
    /// The element that has the text, if one does.
    pub element: Option<ElementPoint>,
    /// False if the element's hit test and name prove all that the pixels could.
    pub needs_pixels: bool,
    /// The whole line, which is read again as one.
    line: Rect,
    /// What must not change. A substring's meaning rests on the words around it.
    watched: Rect,
    /// The area in which it was found.
    first_area: Rect,
    view: View,
    query: Query,
    language: Option<String>,
}

impl Label {
    pub(super) fn new(
        observer: &Observer<'_>,
        found: Match,
        tier: MatchTier,
        view: View,
        query: &Query,
        language: Option<&str>,
    ) -> Result<Self> {
        let passage = view.passage_of(&found);
        let own = passage.map(|passage| &passage.line);
        let ink = own.map_or(found.bounds, |line| text::first_row(line, found.bounds));
        // A click on a label that floats over its field, or stands beside its box, reaches neither.
        let element =
            passage.filter(|it| !it.is_in_field).and_then(|it| it.element.as_ref().zip(it.window));
        let element = element.filter(|(text, _)| !text.is_beside_node);
        let is_its_name = tier == MatchTier::Exact
            && element.is_some_and(|(text, _)| text.node.name == found.text);
        let Observer { task, elements, .. } = observer;
        let element = element.map(|(text, window)| {
            task.cancellable(|it| elements.point_on_text(text, window, ink, it))
        });
        let element = element.transpose()?;
        let needs_pixels =
            !is_its_name || !element.as_ref().is_some_and(ElementPoint::has_hit_test);
        let point = element.as_ref().map_or(ink.centre(), |element| element.point);
        let line = own.map_or(found.bounds, |line| line.bounds.union(found.bounds));
        let text = if tier == MatchTier::Substring { line } else { found.bounds };
        // With a margin, since a label that has grown is another label.
        let watched = text.grown(text.height / 2);
        let (query, language) = (query.clone(), language.map(str::to_owned));
        Ok(Self {
            found,
            point,
            element,
            needs_pixels,
            line,
            watched,
            first_area: view.area,
            view,
            query,
            language,
        })
    }

    pub(super) fn bounds(&self) -> Rect {
        self.found.bounds
    }

    pub(super) fn centre(&self) -> Point {
        self.point
    }

    /// With the pointer in place: fails unless a click would reach the label.
    pub(super) fn confirm_under_pointer(&mut self, observer: &Observer<'_>) -> Result<()> {
        if let Some(element) = &mut self.element {
            let (Observer { task, elements, .. }, reachable) =
                (observer, reachable(observer, element.window())?);
            match task.cancellable(|it| elements.confirm_point(element, &reachable, it)) {
                Ok(true) => {}
                // No other point of the element is known to be on the label.
                Ok(false) => return Err(text_changed()),
                Err(error) if error.code == ErrorCode::ElementStale => return Err(text_changed()),
                Err(error) => return Err(error),
            }
        }
        if self.needs_pixels { self.confirm(observer) } else { Ok(()) }
    }

    /// Fails unless the label is still there. New pixels are read again, since hovering restyles it.
    pub(super) fn confirm(&mut self, observer: &Observer<'_>) -> Result<()> {
        let give_up = observer.task.now() + ANIMATION_LIMIT;
        while !self.has_same_pixels(observer)? {
            // The edges of a small area cut controls, which OCR may then take for letters.
            let is_there = observer.task.now() < give_up
                && (self.is_read_in(observer, self.line.grown(self.line.height))?
                    || self.is_read_in(observer, self.first_area)?);
            if !is_there {
                return Err(text_changed());
            }
        }
        Ok(())
    }

    /// Reads `area` again, and says whether the label is still at its point.
    fn is_read_in(&mut self, observer: &Observer<'_>, area: Rect) -> Result<bool> {
        let (survey, sought) = (observer.survey()?, Some(Sought::Query(&self.query)));
        let language = self.language.as_deref();
        self.view = View::take(observer, &survey, Scope::Screen(area), sought, language)?;
        let is_it = |it: &Match| it.bounds.contains(self.point) && it.text == self.found.text;
        Ok(self.view.found.matches.iter().any(is_it))
    }

    fn has_same_pixels(&self, observer: &Observer<'_>) -> Result<bool> {
        let Some(whole) = &self.view.picture else { return Ok(false) };
        let Some(then) = whole.crop(self.watched) else { return Ok(false) };
        // At a fractional scale, a crop may lie a pixel beside a capture of the same part.
        let area = if whole.is_scaled() { whole.area } else { then.area };
        let now = observe::true_pixels(observer, area)?.crop(then.area);
        Ok(now.is_some_and(|now| then.difference(&now).changed.is_none()))
    }
}

fn text_changed() -> Error {
    let message = "The text changed before it could be clicked. Observe again.";
    Error::new(ErrorCode::OcrNoMatch, message).with("reason", "text_changed")
}
