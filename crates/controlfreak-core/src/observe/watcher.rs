//! Following one area's pixels over time.

use std::sync::Arc;
use std::time::Duration;

use super::camera::{self, difference, is_change};
use crate::Result;
use crate::backend::{RepaintWatch, Sample};
use crate::geometry::Rect;
use crate::task::{POLL, Task};
use crate::time::Signal;

/// The longest pause between two samples, however slow the last one was.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// How eagerly to sample.
#[derive(Clone, Copy)]
pub(super) enum Tempo {
    /// Something is expected at any moment.
    Brisk,
    /// This may go on for long, so sampling gets a seventeenth of the time.
    Thrifty,
}

/// Samples an area when it is repainted, or by polling where the system does not say.
pub(super) struct Watcher<'a> {
    task: Task<'a>,
    pub area: Rect,
    /// As of the last change, so that many small steps add up to one.
    pub latest: Sample,
    /// Whether something as thin as a caret is a change.
    pub counts_carets: bool,
    repainted: Arc<Signal>,
    watch: Option<RepaintWatch>,
    seen: u64,
    sampled_at: Duration,
    cost: Duration,
}

impl<'a> Watcher<'a> {
    pub(super) fn start(task: &Task<'a>, area: Rect) -> Result<Self> {
        let repainted = Arc::new(Signal::default());
        let watch = task.desktop.screen.watch(area, Arc::clone(&repainted))?;
        let (seen, started) = (repainted.count(), task.now());
        let latest = camera::sample(task, area)?;
        let (sampled_at, cost) = (task.now(), task.now().saturating_sub(started));
        Ok(Self {
            task: *task,
            area,
            latest,
            counts_carets: false,
            repainted,
            watch,
            seen,
            sampled_at,
            cost,
        })
    }

    /// Waits for a change, and says whether that happened by `until`.
    pub(super) fn await_change(&mut self, until: Duration, tempo: Tempo) -> Result<bool> {
        loop {
            let is_announced = self.watch.is_some();
            if is_announced && !self.task.await_signal(&self.repainted, self.seen, until)? {
                return Ok(false);
            }
            let pause = match tempo {
                Tempo::Thrifty if !is_announced => (self.cost * 16).clamp(POLL, LONGEST_PAUSE),
                _ => self.cost.clamp(POLL, LONGEST_PAUSE),
            };
            self.task.sleep_until(until.min(self.sampled_at + pause))?;
            let is_last = self.task.now() >= until;
            let has_changed = self.refresh()?;
            if has_changed || is_last {
                return Ok(has_changed);
            }
        }
    }

    /// Takes a new sample, and says whether it is a change.
    fn refresh(&mut self) -> Result<bool> {
        let started = self.task.now();
        self.seen = self.repainted.count();
        let sample = camera::sample(&self.task, self.area)?;
        let difference = difference(&self.latest, &sample, self.area);
        let has_changed = is_change(&difference) || (self.counts_carets && difference.caret_only);
        if has_changed {
            self.latest = sample;
        }
        self.sampled_at = self.task.now();
        self.cost = self.sampled_at.saturating_sub(started);
        Ok(has_changed)
    }
}
