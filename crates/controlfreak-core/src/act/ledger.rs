//! The keys and buttons that this server has put down.

use crate::backend::{Input, InputCode, InputEvent, await_release};
use crate::gate::Gate;
use crate::geometry::Point;
use crate::input::pressed_by;
use crate::report::Cleanup;
use crate::{Error, Result};

/// Knows what is held, and keeps the backend's crash cleanup up to date with it.
#[derive(Default)]
pub(super) struct Ledger {
    /// Acknowledged presses without a release, oldest first.
    held: Vec<InputCode>,
    /// Presses in a batch whose fate is unknown.
    doubtful: Vec<InputCode>,
    /// What the backend would release after a crash.
    crash_cleanup: Vec<InputCode>,
    /// Where it would take the pointer first.
    crash_return: Option<Point>,
    presses: usize,
}

impl Ledger {
    pub(super) fn held(&self) -> &[InputCode] {
        &self.held
    }

    /// A count that grows with each batch that may have pressed something.
    pub(super) fn presses(&self) -> usize {
        self.presses
    }

    /// Has `code` released after all else that is held.
    pub(super) fn release_last(&mut self, code: InputCode) {
        self.held.sort_by_key(|&held| held != code);
    }

    /// Says where a drag lets go if this process dies.
    pub(super) fn set_crash_return(&mut self, input: &dyn Input, to: Option<Point>) -> Result<()> {
        if to != self.crash_return {
            input.set_crash_return(to)?;
            self.crash_return = to;
        }
        Ok(())
    }

    /// Has the crash cleanup cover everything that could be down at any moment during `events`.
    pub(super) fn prepare_crash_cleanup(
        &mut self,
        input: &dyn Input,
        events: &[InputEvent],
    ) -> Result<()> {
        let codes = [self.held.clone(), pressed_by(events)].concat();
        self.set_crash_cleanup(input, codes)
    }

    /// Marks `events` as on their way. Until [`Ledger::record`], their presses are in doubt.
    pub(super) fn dispatch(&mut self, events: &[InputEvent]) {
        self.doubtful = pressed_by(events);
        self.presses += self.doubtful.len();
    }

    /// Records the events that the system is known to have accepted, and no others.
    pub(super) fn record(&mut self, accepted: &[InputEvent]) {
        self.doubtful.clear();
        for event in accepted {
            match event {
                InputEvent::Press(code) => self.held.push(*code),
                InputEvent::Release(code) => self.held.retain(|held| held != code),
                InputEvent::Move(_) | InputEvent::Wheel(..) => {}
            }
        }
    }

    /// Releases what is ours, newest first. If that fails, it stays in the crash cleanup.
    pub(super) fn release_all(&mut self, gate: &Gate<'_>) -> Cleanup {
        let input = &*gate.task.desktop.input;
        let mut is_certain = true;
        // None of these was down before the batch, so any that is down now is ours.
        if !self.doubtful.is_empty() {
            match input.held(&self.doubtful) {
                Ok(down) => {
                    self.doubtful.retain(|code| down.iter().any(|it| it.code == *code));
                    self.held.append(&mut self.doubtful);
                }
                Err(_) => is_certain = false,
            }
        }
        self.held.reverse();
        let is_needed = !self.held.is_empty();
        if (is_needed && release(gate, &self.held).is_err()) || !is_certain {
            // What is known never to have gone down needs no release.
            self.set_crash_cleanup(input, [self.held.as_slice(), &self.doubtful].concat()).ok();
            return Cleanup::Unknown;
        }
        self.held.clear();
        self.set_crash_return(input, None).ok();
        // This fails only if no crash cleanup is running, and then nothing is released wrongly.
        self.set_crash_cleanup(input, Vec::new()).ok();
        if is_needed { Cleanup::Succeeded } else { Cleanup::NotNeeded }
    }

    fn set_crash_cleanup(&mut self, input: &dyn Input, codes: Vec<InputCode>) -> Result<()> {
        if !(codes.is_empty() && self.crash_cleanup.is_empty()) {
            input.set_crash_cleanup(&codes)?;
            self.crash_cleanup = codes;
        }
        Ok(())
    }
}

/// Releases `codes`, and fails unless they are then seen to be up.
fn release(gate: &Gate<'_>, codes: &[InputCode]) -> Result<()> {
    let input = &*gate.task.desktop.input;
    input.release(codes)?;
    if !await_release(input, gate.task.clock, codes)? {
        return Err(Error::platform("Releasing input", "a key or button is still down"));
    }
    gate.check_input_arrives()
}
