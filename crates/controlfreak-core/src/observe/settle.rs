//! Waiting for a target to finish reacting.

use std::time::Duration;

use super::watcher::{Tempo, Watcher};
use crate::Result;
use crate::backend::{WindowFacts, WindowHandle};
use crate::geometry::Rect;
use crate::report::{Settle, SettleOutcome, milliseconds};
use crate::targets::Survey;
use crate::task::Task;

const STILL_AFTER_CHANGE: Duration = Duration::from_millis(60);
const STILL_WITHOUT_CHANGE: Duration = Duration::from_millis(300);

/// How often to look for popups that open outside the watched area.
const SCENE_POLL: Duration = Duration::from_millis(30);

/// The windows that matter, and where they show.
#[derive(PartialEq)]
struct Scene {
    foreground: Option<WindowHandle>,
    family: Vec<(WindowHandle, Rect)>,
    area: Rect,
}

/// A watch on a target that starts before the input, so that no reaction is missed.
pub(crate) struct Settling<'a> {
    task: Task<'a>,
    target: Option<WindowHandle>,
    scene: Scene,
    watcher: Watcher<'a>,
}

impl<'a> Settling<'a> {
    pub(crate) fn start(task: &Task<'a>, target: Option<WindowHandle>) -> Result<Self> {
        let scene = Scene::of(task, target)?;
        Ok(Self { task: *task, target, watcher: Watcher::start(task, scene.area)?, scene })
    }

    /// Waits, for at most `limit`, until the target has answered a ping and then been still.
    /// `has_changed` tells of a change that is already known.
    pub(crate) fn finish(mut self, limit: Duration, mut has_changed: bool) -> Result<Settle> {
        let (task, started) = (self.task, self.task.now());
        let deadline = started + limit;
        let is_awake = self.target.map_or(Ok(true), |it| task.is_responding(it, deadline))?;
        let mut still_since = task.now();
        let outcome = loop {
            let stillness = if has_changed { STILL_AFTER_CHANGE } else { STILL_WITHOUT_CHANGE };
            let rests_at = still_since + stillness;
            let until = rests_at.min(deadline).min(task.now() + SCENE_POLL);
            if self.has_new_scene()? || self.watcher.await_change(until, Tempo::Brisk)? {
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

    fn has_new_scene(&mut self) -> Result<bool> {
        let scene = Scene::of(&self.task, self.target)?;
        if scene.area != self.watcher.area {
            self.watcher = Watcher::start(&self.task, scene.area)?;
        }
        Ok(std::mem::replace(&mut self.scene, scene) != self.scene)
    }
}

impl Scene {
    /// The target with its popups or, once it is gone, the display of whatever is in front.
    fn of(task: &Task<'_>, target: Option<WindowHandle>) -> Result<Self> {
        let survey = Survey::take(task)?;
        let family: Vec<WindowFacts> =
            survey.find(target).map(|it| survey.family(it)).transpose()?.unwrap_or_default();
        Ok(Self {
            foreground: survey.foreground,
            area: survey.extent(&family).unwrap_or_else(|| survey.active_display()),
            family: family.iter().map(|window| (window.handle, window.bounds)).collect(),
        })
    }
}
