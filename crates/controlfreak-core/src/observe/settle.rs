//! Waiting for a target to finish reacting.

use std::time::Duration;

use super::Observer;
use super::stillness::{Activity, Cause, Stillness, Waiter};
use super::watcher::{Sampling, Watcher};
use crate::Result;
use crate::backend::{WindowFacts, WindowHandle, WindowRole};
use crate::geometry::Rect;
use crate::report::{Settle, SettleOutcome, milliseconds};

/// How often to look at the application, and for popups that open outside the watched area.
const LOOK_INTERVAL: Duration = Duration::from_millis(18);

/// Work that ends within this is a caret's or a spinner's, or the answer to our own ping.
const BRIEF_WORK: Duration = Duration::from_millis(6);

/// An application that takes this long over a ping was not still, but blocked.
const BLOCKED: Duration = Duration::from_millis(100);

/// An application takes this many characters in without any pause that shows.
const SHORT_TEXT: usize = 100;

/// How long it may take over each further one before it shows any. LibreOffice answers pings
/// meanwhile.
const PER_CHARACTER: Duration = Duration::from_millis(1);

/// Text that the target has read, and may not have shown yet.
#[derive(Clone, Copy, Default)]
pub(crate) struct Backlog {
    pub characters: usize,
    /// Whether its field was still changing, or did not answer, at the last look.
    pub is_known: bool,
}

impl Backlog {
    fn time_to_show(self) -> Duration {
        PER_CHARACTER * self.characters.saturating_sub(SHORT_TEXT).try_into().unwrap_or(u32::MAX)
    }
}

/// The windows that matter, and where they show.
#[derive(PartialEq)]
struct WindowSet {
    foreground: Option<WindowHandle>,
    family: Vec<(WindowHandle, Rect)>,
    area: Rect,
    has_dialog: bool,
}

/// A watch on a target that starts before the input, so that no reaction is missed.
pub(crate) struct Settling<'a> {
    observer: Observer<'a>,
    target: Option<WindowHandle>,
    windows: WindowSet,
    watcher: Watcher<'a>,
    pub backlog: Backlog,
    /// The places in which only the first repaint is a change.
    pub transitions: Vec<Rect>,
}

impl<'a> Settling<'a> {
    pub(crate) fn start(observer: &Observer<'a>, target: Option<WindowHandle>) -> Result<Self> {
        let windows = WindowSet::of(observer, target)?;
        let mut watcher = Watcher::start(observer, windows.area)?;
        watcher.ignored = observer.animations.find(observer, target, &mut watcher)?;
        let (backlog, transitions) = (Backlog::default(), Vec::new());
        Ok(Self { observer: *observer, target, watcher, windows, backlog, transitions })
    }

    /// Waits, for at most `limit`, until the target has answered a ping and then been still.
    /// `has_changed` tells of a change that is already known.
    pub(crate) fn finish(
        mut self,
        limit: Duration,
        cause: Cause,
        waiter: Waiter,
        has_changed: bool,
    ) -> Result<Settle> {
        let (task, started) = (self.observer.task, self.observer.task.now());
        let (deadline, time_to_show) = (started + limit, self.backlog.time_to_show());
        let mut is_awake = self.target.map_or(Ok(true), |it| task.is_responding(it, deadline))?;
        let (window, now) = (task.inspect(self.target)?, task.now());
        let activity = window.as_ref().map_or(Activity::Unknown, |it| self.activity_if_idle(it));
        let mut seen = Stillness {
            cause,
            waiter,
            time_to_show,
            activity,
            has_changed,
            since: now,
            worked_at: now,
        };
        let outcome = loop {
            if let Some(window) = window.as_ref().filter(|_| task.now() + BLOCKED < deadline) {
                seen.activity = activity;
                is_awake = self.look_at_application(window, deadline, &mut seen)?;
            }
            let rests_at = seen.rests_at(self.windows.has_dialog);
            let until = rests_at.min(deadline).min(task.now() + LOOK_INTERVAL);
            let is_repainted = self.watcher.await_change(until, Sampling::Frequent)?;
            seen.has_changed |= is_repainted;
            if is_repainted {
                self.watcher.transitions.append(&mut self.transitions);
            }
            if self.have_windows_changed()? || (is_repainted && seen.waits_for_pixels()) {
                (seen.has_changed, seen.since) = (true, task.now());
            } else if until == rests_at && task.now() >= until && is_awake {
                break if seen.has_changed {
                    SettleOutcome::Settled
                } else {
                    SettleOutcome::Unchanged
                };
            }
            if task.now() >= deadline {
                let is_quiet =
                    is_awake && !seen.has_changed && task.now() >= started + time_to_show;
                break if is_quiet {
                    SettleOutcome::Unchanged
                } else {
                    SettleOutcome::StillChanging
                };
            }
        };
        let is_unseen = self.observer.covered.is_some() && self.watcher.latest.is_wholly_spoiled();
        let outcome = match outcome {
            SettleOutcome::Unchanged if is_unseen => SettleOutcome::NotWatched,
            outcome => outcome,
        };
        let has_rested = outcome != SettleOutcome::StillChanging;
        self.observer.animations.note(self.target, self.watcher.ignored, has_rested);
        let outcome = if self.backlog.is_known { SettleOutcome::StillChanging } else { outcome };
        Ok(Settle { outcome, elapsed_ms: milliseconds(task.now().saturating_sub(started)) })
    }

    fn activity_if_idle(&self, window: &WindowFacts) -> Activity {
        if self.observer.covered.is_some() {
            // A covered application may paint seldom, or only when it is next asked to.
            Activity::Unknown
        } else if self.observer.task.desktop.input.is_browser_at(window, window.bounds.centre()) {
            Activity::IdleBrowser
        } else {
            Activity::Idle
        }
    }

    /// Notes whether the application is at work, and says whether it answers by `deadline`.
    fn look_at_application(
        &self,
        window: &WindowFacts,
        deadline: Duration,
        seen: &mut Stillness,
    ) -> Result<bool> {
        let (task, asked_at) = (self.observer.task, self.observer.task.now());
        let is_awake = task.is_responding(window.handle, deadline)?;
        match task.now().saturating_sub(asked_at) {
            waited if waited >= BLOCKED => seen.since = task.now(),
            waited if waited > BRIEF_WORK => seen.worked_at = task.now(),
            _ => {}
        }
        if seen.activity != Activity::Unknown {
            match task.desktop.input.await_reaction(window, None, BRIEF_WORK) {
                Some(true) => {}
                Some(false) if self.watcher.ignored.is_empty() => seen.worked_at = task.now(),
                // An animation keeps its application at work.
                Some(false) | None => seen.activity = Activity::Unknown,
            }
        }
        Ok(is_awake)
    }

    fn have_windows_changed(&mut self) -> Result<bool> {
        let windows = WindowSet::of(&self.observer, self.target)?;
        if windows.area != self.watcher.area {
            let ignored = std::mem::take(&mut self.watcher.ignored);
            self.watcher = Watcher::start(&self.observer, windows.area)?;
            self.watcher.ignored = ignored;
        }
        // A window that has opened over an animation has a reaction of its own to show.
        let new = windows.family.iter().filter(|it| !self.windows.family.contains(it));
        for &(_, bounds) in new {
            self.watcher.transitions.clear();
            let ignored = self.watcher.ignored.iter();
            self.watcher.ignored = ignored.flat_map(|place| place.minus(bounds)).collect();
            self.watcher.latest.spoiled.retain(|place| place.intersection(bounds).is_none());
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
            foreground: survey.foreground.filter(|_| observer.covered.is_none()),
            area: survey.extent(&family).unwrap_or_else(|| survey.active_display()),
            has_dialog: family.iter().any(is_dialog),
            family: family.iter().map(|window| (window.handle, window.bounds)).collect(),
        })
    }
}

fn is_dialog(window: &WindowFacts) -> bool {
    window.role == WindowRole::Ordinary && window.owner.is_some() && !window.is_tool_window
}
