//! The keys and buttons that this server has put down.

use crate::Result;
use crate::backend::{Control, Input, InputEvent};
use crate::input::pressed_by;
use crate::report::Cleanup;

/// Knows what is held, and keeps the guardian told.
#[derive(Default)]
pub(super) struct Ledger {
    /// Acknowledged presses without a release, oldest first.
    held: Vec<Control>,
    /// Presses in a batch whose fate is unknown.
    doubtful: Vec<Control>,
    /// What the guardian was last told.
    entrusted: Vec<Control>,
}

impl Ledger {
    pub(super) fn held(&self) -> &[Control] {
        &self.held
    }

    /// Tells the guardian of everything that could be down at any moment during `events`.
    pub(super) fn announce(&mut self, input: &dyn Input, events: &[InputEvent]) -> Result<()> {
        let controls = [self.held.clone(), pressed_by(events)].concat();
        self.entrust(input, controls)
    }

    /// Marks `events` as on their way. Until [`Ledger::record`], their presses are in doubt.
    pub(super) fn dispatch(&mut self, events: &[InputEvent]) {
        self.doubtful = pressed_by(events);
    }

    /// Records the events that the system is known to have accepted, and no others.
    pub(super) fn record(&mut self, accepted: &[InputEvent]) {
        self.doubtful.clear();
        for event in accepted {
            match event {
                InputEvent::Press(control) => self.held.push(*control),
                InputEvent::Release(control) => self.held.retain(|held| held != control),
                InputEvent::Move(_) | InputEvent::Wheel(..) => {}
            }
        }
    }

    /// Releases what is ours, newest first. If that fails, the guardian still knows of it.
    pub(super) fn release_all(&mut self, input: &dyn Input) -> Cleanup {
        let mut is_certain = true;
        // None of these was down before the batch, so any that is down now is ours.
        if !self.doubtful.is_empty() {
            match input.held(&self.doubtful) {
                Ok(down) => {
                    self.doubtful.retain(|control| down.iter().any(|it| it.control == *control));
                    self.held.append(&mut self.doubtful);
                }
                Err(_) => is_certain = false,
            }
        }
        self.held.reverse();
        let is_needed = !self.held.is_empty();
        if (is_needed && input.release(&self.held).is_err()) || !is_certain {
            // The guardian need not release what is known never to have gone down.
            self.entrust(input, [self.held.as_slice(), &self.doubtful].concat()).ok();
            return Cleanup::Unknown;
        }
        self.held.clear();
        // A guardian that cannot be told is not running, and so releases nothing wrongly.
        self.entrust(input, Vec::new()).ok();
        if is_needed { Cleanup::Succeeded } else { Cleanup::NotNeeded }
    }

    fn entrust(&mut self, input: &dyn Input, controls: Vec<Control>) -> Result<()> {
        if !(controls.is_empty() && self.entrusted.is_empty()) {
            input.entrust(&controls)?;
            self.entrusted = controls;
        }
        Ok(())
    }
}
