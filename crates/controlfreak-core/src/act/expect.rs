//! Looking for evidence that an action had the effect that was expected.

use std::time::Duration;

use crate::backend::{WindowFacts, WindowHandle};
use crate::report::Verification;
use crate::request::{Condition, Expectation};
use crate::targets::{Reference, Survey};
use crate::task::Task;
use crate::text::{self, MatchMode, Query};
use crate::{Error, Result, observe};

const LOOK_INTERVAL: Duration = Duration::from_millis(30);

/// An expectation that was found to be false before the input.
pub(super) struct Watch<'a> {
    expectation: &'a Expectation,
    /// The windows whose titles matched already.
    matched_before: Vec<WindowHandle>,
}

impl<'a> Watch<'a> {
    /// `None` if the condition holds already, or cannot be seen not to: then it would prove nothing.
    pub(super) fn start(
        task: &Task<'_>,
        expectation: &'a Expectation,
        target: &Reference,
    ) -> Result<Option<Self>> {
        let mut watch = Self { expectation, matched_before: Vec::new() };
        if let Condition::WindowAppears(title) = &expectation.condition {
            watch.matched_before = titled(task, title)?;
            return Ok(Some(watch));
        }
        Ok((watch.holds(task, target)? == Some(false)).then_some(watch))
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
            Condition::TextAppears(text) => shows_text(task, target, text)?,
            Condition::TextDisappears(text) => shows_text(task, target, text)?.map(|shows| !shows),
            Condition::WindowAppears(title) => {
                Some(titled(task, title)?.iter().any(|it| !self.matched_before.contains(it)))
            }
            Condition::WindowCloses => Some(target.is_closed(task)?),
            Condition::ElementChecked(element, wanted) => {
                let checked = observe::locate_element(task, element)?.checked;
                Some(checked.ok_or_else(|| lacks("be checked"))? == *wanted)
            }
            Condition::ElementValue(element, wanted) => {
                let value = observe::locate_element(task, element)?.value;
                Some(value.ok_or_else(|| lacks("have its value read"))? == *wanted)
            }
        })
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

/// Whether the target or a popup of it shows `text`; `None` if another window may be hiding it.
fn shows_text(task: &Task<'_>, target: &Reference, text: &str) -> Result<Option<bool>> {
    let query = Query::new(text, false, MatchMode::Substring, false)?;
    let survey = Survey::take(task)?;
    let Some(window) = survey.find(Some(target.window.handle)) else { return Ok(Some(false)) };
    if !window.is_on_screen() {
        return Ok(None);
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
