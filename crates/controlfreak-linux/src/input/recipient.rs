//! Knowing when an application has read the keys that were sent to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::backend::WindowFacts;

use super::X11Input;
use crate::patience::poll_until;
use crate::process::{Status, turns_taken};
use crate::watcher::Answer;
use crate::x11;

/// An application has nothing left to read once it has not run for this long,
const QUIET_TIME: Duration = Duration::from_millis(20);
/// and for this many round trips, since it also sleeps while it waits for a busy X server.
const QUIET_LOOKS: u32 = 5;
/// The wait for one that never rests.
const BUSY_LIMIT: Duration = Duration::from_secs(3);
/// The wait for one whose process cannot be seen, as on another machine.
const BLIND_WAIT: Duration = Duration::from_millis(250);

/// The application that keys go to.
pub(super) struct Recipient {
    window: u32,
    process: Option<u32>,
    wait: Option<Wait>,
}

/// A wait that is under way. It outlasts a timeout, so that asking again does not start it again.
enum Wait {
    Ping(Arc<Answer>),
    Idleness(Idleness),
}

/// The wait for an application that answers no pings, such as xterm.
struct Idleness {
    began: Instant,
    stirred: Instant,
    turns: Option<u64>,
    quiet_looks: u32,
}

impl Recipient {
    pub(super) fn new(facts: Option<&WindowFacts>) -> Self {
        Self {
            window: facts.map_or(x11rb::NONE, |facts| x11::window(facts.handle)),
            process: facts.and_then(|facts| facts.process.started.map(|_| facts.process.id)),
            wait: None,
        }
    }

    /// Keys of the layout mean the same whenever they are read, so only `borrowed` ones are worth a
    /// wait for an application that gives no sign.
    pub(super) fn await_consumed(
        &mut self,
        input: &X11Input,
        borrowed: bool,
        timeout: Duration,
    ) -> Result<bool> {
        let mut wait = match self.wait.take() {
            Some(wait) => wait,
            None => match input.watcher.send_ping(self.window)? {
                Some(answer) => Wait::Ping(answer),
                None if borrowed => Wait::Idleness(Idleness::new()),
                None => return Ok(true),
            },
        };
        let consumed = match &mut wait {
            Wait::Ping(answer) => answer.wait(timeout) != Some(false),
            Wait::Idleness(idleness) => poll_until(timeout, || {
                input.link.sync()?;
                Ok(idleness.is_reached(self.process))
            })?,
        };
        self.wait = (!consumed).then_some(wait);
        Ok(consumed)
    }
}

impl Idleness {
    fn new() -> Self {
        let now = Instant::now();
        Self { began: now, stirred: now, turns: None, quiet_looks: 0 }
    }

    fn is_reached(&mut self, process: Option<u32>) -> bool {
        let Some(process) = process else { return self.began.elapsed() >= BLIND_WAIT };
        let Some(Status { state, .. }) = Status::of(process).filter(|status| status.state != 'Z')
        else {
            return true;
        };
        let turns = turns_taken(process);
        if std::mem::replace(&mut self.turns, turns) == turns && state == 'S' {
            self.quiet_looks += 1;
        } else {
            (self.stirred, self.quiet_looks) = (Instant::now(), 0);
        }
        let has_rested = self.quiet_looks >= QUIET_LOOKS && self.stirred.elapsed() >= QUIET_TIME;
        has_rested || (matches!(state, 'R' | 'S') && self.began.elapsed() >= BUSY_LIMIT)
    }
}
