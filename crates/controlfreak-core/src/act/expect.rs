//! Looking for evidence that an action had the effect that was expected.

use std::time::Duration;

use crate::backend::{WindowFacts, WindowHandle};
use crate::elements::{Located, plain_breaks};
use crate::report::Verification;
use crate::request::{Condition, Expectation};
use crate::targets::{Reference, Survey};
use crate::task::Task;
use crate::text::{self, MatchMode, Query};
use crate::{Error, ErrorCode, Result, observe};

const LOOK_INTERVAL: Duration = Duration::from_millis(30);

/// An expectation that was found to be false before the input.
pub(super) struct Watch<'a> {
    expectation: &'a Expectation,
    /// The windows whose titles matched already.
    matched_before: Vec<WindowHandle>,
    /// Whether text is looked for among the elements, for want of OCR. The two may differ on the same
    /// window, so the first look decides for all.
    reads_elements: bool,
}

impl<'a> Watch<'a> {
    /// `None` if the condition holds already, or cannot be seen not to: then it would prove nothing.
    pub(super) fn start(
        task: &Task<'_>,
        expectation: &'a Expectation,
        target: &Reference,
    ) -> Result<Option<Self>> {
        let mut watch = Self { expectation, matched_before: Vec::new(), reads_elements: false };
        if let Condition::WindowAppears(title) = &expectation.condition {
            watch.matched_before = titled(task, title)?;
            return Ok(Some(watch));
        }
        let holds = match watch.holds(task, target) {
            Err(no_ocr) if no_ocr.code == ErrorCode::OcrUnavailable => {
                watch.reads_elements = true;
                watch.holds(task, target).map_err(|error| match error.code {
                    ErrorCode::AccessibilityUnavailable => no_ocr,
                    _ => error,
                })
            }
            holds => holds,
        };
        Ok((holds? == Some(false)).then_some(watch))
    }

    pub(super) fn verdict(&self, task: &Task<'_>, target: &Reference) -> Result<Verification> {
        let mut last = None;
        task.poll(self.expectation.timeout, LOOK_INTERVAL, || {
            last = self.holds(task, target)?;
            Ok(last.filter(|&holds| holds))
        })?;
        Ok(match last {
            Some(true) => Verification::Verified,
            Some(false) => Verification::Contradicted,
            None => Verification::Unverified,
        })
    }

    /// `None` where it cannot be told.
    fn holds(&self, task: &Task<'_>, target: &Reference) -> Result<Option<bool>> {
        Ok(match &self.expectation.condition {
            Condition::TextAppears(text) => self.shows_text(task, target, text)?,
            Condition::TextDisappears(text) => {
                self.shows_text(task, target, text)?.map(|shows| !shows)
            }
            Condition::WindowAppears(title) => {
                Some(titled(task, title)?.iter().any(|it| !self.matched_before.contains(it)))
            }
            Condition::WindowCloses => Some(target.is_closed(task)?),
            Condition::ElementChecked(element, wanted) => {
                let Located { checked, is_mixed, .. } = observe::locate_element(task, element)?;
                Some(!is_mixed && checked.ok_or_else(|| lacks("be checked"))? == *wanted)
            }
            Condition::ElementValue(element, wanted) => {
                let value = observe::locate_element(task, element)?.value;
                let value = value.ok_or_else(|| lacks("have its value read"))?;
                Some(plain_breaks(&value) == plain_breaks(wanted))
            }
        })
    }

    /// Whether the target or a popup of it shows `text`; `None` if another window may be hiding it.
    fn shows_text(&self, task: &Task<'_>, target: &Reference, text: &str) -> Result<Option<bool>> {
        let query = Query::new(text, false, MatchMode::Substring, false)?;
        let survey = Survey::take(task)?;
        let Some(window) = survey.find(Some(target.window.handle)) else { return Ok(Some(false)) };
        if !window.is_on_screen() {
            return Ok(None);
        }
        if self.reads_elements {
            let (windows, elements) =
                (observe::outlined(task, &survey, window)?, &task.state.elements);
            return task.cancellable(|cancelled| elements.shows_text(&windows, text, cancelled));
        }
        let (family, mut is_in_view) = (survey.family(window)?, true);
        let is_family = |window: &&WindowFacts| family.iter().any(|it| it.handle == window.handle);
        for window in family.iter().rev().filter(|window| task.state.policy.permits(window)) {
            let (lines, covers) = observe::read_window_text(task, &survey, window)?;
            if !text::find(&lines, &query).matches.is_empty() {
                return Ok(Some(true));
            }
            is_in_view &= covers.iter().all(|cover| is_family(cover) || !cover.takes_input());
        }
        Ok(is_in_view.then_some(false))
    }
}

fn lacks(ability: &str) -> Error {
    Error::invalid_arguments(format!("The element in `expect` cannot {ability}."))
}

fn titled(task: &Task<'_>, part: &str) -> Result<Vec<WindowHandle>> {
    let survey = Survey::take(task)?;
    let matching = survey.listed().filter(|window| survey.title_contains(window, part));
    Ok(matching.map(|window| window.handle).collect())
}
