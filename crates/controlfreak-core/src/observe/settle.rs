//! Waiting for a target to finish reacting.

use std::time::Duration;

use super::Observer;
use super::watcher::{Sampling, Watcher};
use crate::Result;
use crate::backend::{WindowFacts, WindowHandle};
use crate::geometry::Rect;
use crate::report::{Settle, SettleOutcome, milliseconds};

const STILL_AFTER_CHANGE: Duration = Duration::from_millis(60);
const STILL_WITHOUT_CHANGE: Duration = Duration::from_millis(300);

/// How often to look for popups that open outside the watched area.
const POPUP_POLL: Duration = Duration::from_millis(30);

/// The windows that matter, and where they show.
#[derive(PartialEq)]
struct WindowSet {
    foreground: Option<WindowHandle>,
    family: Vec<(WindowHandle, Rect)>,
    area: Rect,
}

/// A watch on a target that starts before the input, so that no reaction is missed.
pub(crate) struct Settling<'a> {
    observer: Observer<'a>,
    target: Option<WindowHandle>,
    windows: WindowSet,
    watcher: Watcher<'a>,
}

impl<'a> Settling<'a> {
    pub(crate) fn start(observer: &Observer<'a>, target: Option<WindowHandle>) -> Result<Self> {
        let windows = WindowSet::of(observer, target)?;
        Ok(Self {
            observer: *observer,
            target,
            watcher: Watcher::start(observer, windows.area)?,
            windows,
        })
    }

    /// Waits, for at most `limit`, until the target has answered a ping and then been still.
    /// `has_changed` tells of a change that is already known.
    pub(crate) fn finish(mut self, limit: Duration, mut has_changed: bool) -> Result<Settle> {
        let (task, started) = (self.observer.task, self.observer.task.now());
        let deadline = started + limit;
        let is_awake = self.target.map_or(Ok(true), |it| task.is_responding(it, deadline))?;
        let mut still_since = task.now();
        let outcome = loop {
            let stillness = if has_changed { STILL_AFTER_CHANGE } else { STILL_WITHOUT_CHANGE };
            let rests_at = still_since + stillness;
            let until = rests_at.min(deadline).min(task.now() + POPUP_POLL);
            if self.have_windows_changed()?
                || self.watcher.await_change(until, Sampling::Frequent)?
            {
                (has_changed, still_since) = (true, task.now());
            } else if until == rests_at && is_awake {
                break if has_changed { SettleOutcome::Settled } else { SettleOutcome::Unchanged };
            }
            if task.now() >= deadline {
                let is_quiet = is_awake && !has_changed;
                break if is_quiet {
                    SettleOutcome::Unchanged
                } else {
                    SettleOutcome::StillChanging
                };
            }
        };
        Ok(Settle { outcome, elapsed_ms: milliseconds(task.now().saturating_sub(started)) })
    }

    fn have_windows_changed(&mut self) -> Result<bool> {
        let windows = WindowSet::of(&self.observer, self.target)?;
        if windows.area != self.watcher.area {
            self.watcher = Watcher::start(&self.observer, windows.area)?;
        }
        Ok(std::mem::replace(&mut self.windows, windows) != self.windows)
    }
}

impl WindowSet {
    /// The target with its popups or, once it is gone, the display of whatever is in front.
    fn of(observer: &Observer<'_>, target: Option<WindowHandle>) -> Result<Self> {
        let survey = observer.survey()?;
        let family: Vec<WindowFacts> =
            survey.find(target).map(|it| survey.family(it)).transpose()?.unwrap_or_default();
        Ok(Self {
            foreground: survey.foreground,
            area: survey.extent(&family).unwrap_or_else(|| survey.active_display()),
            family: family.iter().map(|window| (window.handle, window.bounds)).collect(),
        })
    }
}
