//! Knowing when an application has read the keys that were sent to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::backend::WindowFacts;

use super::X11Input;
use crate::patience::poll_until;
use crate::process::Status;
use crate::watcher::Answer;
use crate::x11;

/// An application that has slept for this long has nothing left to read.
const IDLE: Duration = Duration::from_millis(30);
/// The wait for one that never sleeps.
const BUSY_LIMIT: Duration = Duration::from_secs(1);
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
    /// For an application that answers no pings, such as xterm.
    Idleness {
        began: Instant,
        last_busy: Instant,
    },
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
                None if borrowed => {
                    Wait::Idleness { began: Instant::now(), last_busy: Instant::now() }
                }
                None => return Ok(true),
            },
        };
        let consumed = match &mut wait {
            Wait::Ping(answer) => answer.wait(timeout) != Some(false),
            Wait::Idleness { began, last_busy } => poll_until(timeout, || {
                // The application also sleeps while it waits for a busy server.
                input.link.sync()?;
                Ok(self.has_idled(*began, last_busy))
            })?,
        };
        self.wait = (!consumed).then_some(wait);
        Ok(consumed)
    }

    fn has_idled(&self, began: Instant, last_busy: &mut Instant) -> bool {
        let Some(process) = self.process else { return began.elapsed() >= BLIND_WAIT };
        match Status::of(process).map(|status| status.state) {
            None | Some('Z') => true,
            Some('S') => last_busy.elapsed() >= IDLE,
            Some(state) => {
                *last_busy = Instant::now();
                state == 'R' && began.elapsed() >= BUSY_LIMIT
            }
        }
    }
}
