//! Looking for evidence that an action had the effect that was expected.

use std::time::Duration;

use crate::backend::WindowHandle;
use crate::elements::{Located, plain_breaks};
use crate::observe::{self, Observer, Presence, TextSource};
use crate::report::Verification;
use crate::request::{Condition, Expectation};
use crate::targets::Reference;
use crate::{Error, ErrorCode, Result};

const LOOK_INTERVAL: Duration = Duration::from_millis(30);

/// The look before the input may take this long however short the timeout, which is for the effect.
const FIRST_LOOK: Duration = Duration::from_secs(1);

/// An expectation that was found to be false before the input.
pub(super) struct Expected {
    expectation: Expectation,
    /// The windows whose titles matched already.
    matched_before: Vec<WindowHandle>,
    /// OCR and the elements may differ on the same window, so every look uses the same one.
    source: TextSource,
}

impl Expected {
    /// `None` unless the condition is seen to be false. Otherwise its being true later proves nothing.
    /// The inner error says that this look was cut short, which does not keep the input back.
    pub(super) fn start(
        observer: &Observer<'_>,
        expectation: &Expectation,
        target: &Reference,
    ) -> Result<Option<Result<Self>>> {
        let deadline = observer.task.now() + expectation.timeout.max(FIRST_LOOK);
        let looked = observer.until(deadline, |it| Self::look_first(it, expectation, target))?;
        Ok(looked.ok_or_else(cut_short).transpose())
    }

    fn look_first(
        observer: &Observer<'_>,
        expectation: &Expectation,
        target: &Reference,
    ) -> Result<Option<Self>> {
        let mut expected = Self {
            expectation: expectation.clone(),
            matched_before: Vec::new(),
            source: TextSource::Ocr,
        };
        if let Condition::WindowAppears(title) = &expectation.condition {
            expected.matched_before = titled(observer, title)?;
            return Ok(Some(expected));
        }
        let holds = match expected.holds(observer, target) {
            Err(no_ocr) if no_ocr.code == ErrorCode::OcrUnavailable => {
                expected.source = TextSource::Elements;
                expected.holds(observer, target).map_err(|error| match error.code {
                    ErrorCode::AccessibilityUnavailable => no_ocr,
                    _ => error,
                })
            }
            holds => holds,
        };
        Ok((holds? == Some(false)).then_some(expected))
    }

    pub(super) fn verdict(
        &self,
        observer: &Observer<'_>,
        target: &Reference,
    ) -> Result<Verification> {
        let (timeout, mut last) = (self.expectation.timeout, None);
        let looked = observer.until(observer.task.now() + timeout, |observer| {
            observer.task.poll(timeout, LOOK_INTERVAL, || {
                last = self.holds(observer, target)?;
                Ok(last.filter(|&holds| holds))
            })
        })?;
        looked.ok_or_else(cut_short)?;
        Ok(match last {
            Some(true) => Verification::Verified,
            Some(false) => Verification::Contradicted,
            None => Verification::Unverified,
        })
    }

    /// `None` where it cannot be told.
    fn holds(&self, observer: &Observer<'_>, target: &Reference) -> Result<Option<bool>> {
        Ok(match &self.expectation.condition {
            Condition::TextAppears(text) => self.shows(observer, target, text)?,
            Condition::TextDisappears(text) => {
                self.shows(observer, target, text)?.map(|shows| !shows)
            }
            Condition::WindowAppears(title) => {
                Some(titled(observer, title)?.iter().any(|it| !self.matched_before.contains(it)))
            }
            Condition::WindowCloses => Some(observer.targets.is_closed(&observer.task, target)?),
            Condition::ElementChecked(element, wanted) => {
                let Located { checked, is_mixed, .. } = observe::locate_element(observer, element)?;
                Some(!is_mixed && checked.ok_or_else(|| lacks("be checked"))? == *wanted)
            }
            Condition::ElementValue(element, wanted) => {
                let value = observe::locate_element(observer, element)?.value;
                let value = value.ok_or_else(|| lacks("have its value read"))?;
                Some(plain_breaks(&value) == plain_breaks(wanted))
            }
        })
    }

    /// `None` if that is unknown.
    fn shows(
        &self,
        observer: &Observer<'_>,
        target: &Reference,
        text: &str,
    ) -> Result<Option<bool>> {
        Ok(match observe::find_in_window(observer, target.window.handle, text, self.source)? {
            Presence::Present => Some(true),
            Presence::Absent => Some(false),
            Presence::Unknown => None,
        })
    }
}

fn cut_short() -> Error {
    let message = "`expect` ran out of time before the window was read, so the effect is unknown. \
                   Observe before you go on.";
    Error::new(ErrorCode::WaitTimedOut, message).with("reason", "cut_short")
}

fn lacks(ability: &str) -> Error {
    Error::invalid_arguments(format!("The element in `expect` cannot {ability}."))
}

fn titled(observer: &Observer<'_>, part: &str) -> Result<Vec<WindowHandle>> {
    let survey = observer.survey()?;
    let matching = survey.listed().filter(|window| survey.title_contains(window, part));
    Ok(matching.map(|window| window.handle).collect())
}
