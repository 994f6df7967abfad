//! Knowing when an application has read the keys that were sent to it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::backend::WindowFacts;

use super::X11Input;
use crate::patience::poll_until;
use crate::process::Activity;
use crate::watcher::Answer;
use crate::x11;

/// Processes have nothing left to read once they have not run for this long,
const QUIET_TIME: Duration = Duration::from_millis(20);
/// and for this many round trips, since they also sleep while they wait for a busy X server.
const QUIET_LOOKS: u32 = 5;
/// The wait for those that mostly sleep, but are woken all the time by timers.
const TIMER_WAIT: Duration = Duration::from_secs(3);
/// The wait for an application whose process cannot be seen, as on another machine.
const BLIND_WAIT: Duration = Duration::from_millis(250);

/// The application that keys go to.
pub(super) struct Recipient {
    window: u32,
    process: Option<u32>,
    /// What is left of a wait. It outlasts a timeout, so that asking again does not start again.
    steps: VecDeque<Step>,
    /// Whether the latest wait ended at once, for want of a sign.
    pub(super) was_not_awaited: bool,
}

enum Step {
    Ping,
    Answer(Arc<Answer>),
    Rest(Rest),
}

/// The wait for processes that answer no pings, such as xterm and input methods.
struct Rest {
    processes: Vec<u32>,
    at_least: Duration,
    began: Instant,
    stirred: Instant,
    activity: Activity,
    quiet_looks: u32,
    /// The looks that found all asleep, less those that did not.
    sleepiness: i32,
}

impl Recipient {
    pub(super) fn new(facts: Option<&WindowFacts>) -> Self {
        Self {
            window: facts.map_or(x11rb::NONE, |facts| x11::window(facts.handle)),
            process: facts.and_then(|facts| facts.process.started.and(facts.process.id)),
            steps: VecDeque::new(),
            was_not_awaited: false,
        }
    }

    /// Most keys mean the same whenever they are read. Only `perishable` ones are worth a wait for
    /// an application that gives no sign, or for the `relays` that keys pass through.
    pub(super) fn await_consumed(
        &mut self,
        input: &X11Input,
        relays: &[u32],
        perishable: bool,
        timeout: Duration,
    ) -> Result<bool> {
        let deadline = Instant::now() + timeout;
        if self.steps.is_empty() {
            self.plan(input.watcher.send_ping(self.window)?, relays, perishable);
            self.was_not_awaited = self.steps.is_empty();
        }
        while let Some(step) = self.steps.front_mut() {
            let timeout = deadline.saturating_duration_since(Instant::now());
            let is_done = match step {
                Step::Ping => {
                    self.steps.extend(input.watcher.send_ping(self.window)?.map(Step::Answer));
                    true
                }
                Step::Answer(answer) => answer.wait(timeout) != Some(false),
                Step::Rest(rest) => {
                    poll_until(timeout, || input.link.sync().map(|()| rest.is_reached()))?
                }
            };
            if !is_done {
                return Ok(false);
            }
            self.steps.pop_front();
        }
        Ok(true)
    }

    fn plan(&mut self, answer: Option<Arc<Answer>>, relays: &[u32], perishable: bool) {
        if let Some(answer) = answer {
            self.steps.push_back(Step::Answer(answer));
            if perishable && !relays.is_empty() {
                self.steps
                    .extend([Step::Rest(Rest::new(relays.into(), Duration::ZERO)), Step::Ping]);
            }
        } else if perishable {
            let processes = relays.iter().copied().chain(self.process).collect();
            let at_least = if self.process.is_some() { Duration::ZERO } else { BLIND_WAIT };
            self.steps.push_back(Step::Rest(Rest::new(processes, at_least)));
        }
    }
}

impl Rest {
    fn new(processes: Vec<u32>, at_least: Duration) -> Self {
        let now = Instant::now();
        Self {
            processes,
            at_least,
            began: now,
            stirred: now,
            activity: Activity::default(),
            quiet_looks: 0,
            sleepiness: 0,
        }
    }

    fn is_reached(&mut self) -> bool {
        let activity = Activity::of(&self.processes);
        if std::mem::replace(&mut self.activity, activity) == activity && !activity.is_running {
            self.quiet_looks += 1;
        } else {
            (self.stirred, self.quiet_looks) = (Instant::now(), 0);
        }
        self.sleepiness += if activity.is_running { -1 } else { 1 };
        let is_quiet = self.quiet_looks >= QUIET_LOOKS && self.stirred.elapsed() >= QUIET_TIME;
        let waited = self.began.elapsed();
        !activity.is_stopped
            && waited >= self.at_least
            && (is_quiet || (waited >= TIMER_WAIT && self.sleepiness > 0))
    }
}
