//! Checking, sending and counting one batch at a time.

use std::time::Duration;

use super::accounting::Tally;
use super::ledger::Ledger;
use crate::backend::{Delivery, InputEvent, WindowHandle};
use crate::gate::{self, Approval, Batch, Purpose};
use crate::request::{Action, Job};
use crate::targets::Mismatch;
use crate::task::{Task, contain_panic};
use crate::{Clearance, Error, ErrorCode, Result, observe};

/// How long a window may be busy before it counts as hung.
const RESPONSE_LIMIT: Duration = Duration::from_secs(2);

/// One action in progress.
pub(super) struct Executor<'a> {
    pub task: Task<'a>,
    /// Absent only for a desktop switch without a target.
    pub approval: Option<Approval>,
    pub ledger: Ledger,
    pub tally: Tally,
    pub reads_back: bool,
    /// When the target took in the latest text.
    pub typed_at: Option<Duration>,
}

impl<'a> Executor<'a> {
    pub(super) fn new(
        task: Task<'a>,
        approval: Option<Approval>,
        job: &Job,
        reads_back: bool,
    ) -> Self {
        Self {
            task,
            approval,
            ledger: Ledger::default(),
            tally: Tally::new(job),
            typed_at: None,
            reads_back,
        }
    }

    pub(super) fn perform(&mut self, action: &Action) -> Result<()> {
        if !is_wait(action) {
            self.check_responding()?;
        }
        match action {
            Action::Move(to, duration) => self.move_pointer(to, *duration),
            Action::Click(at, click) => self.click(at, click),
            Action::ClickText { region, query, language, click } => {
                self.click_text(region.as_ref(), query, language.as_deref(), click)
            }
            Action::Drag(drag) => self.drag(drag),
            Action::Scroll { at, delta_x, delta_y, duration } => {
                self.scroll(at, *delta_x, *delta_y, *duration)
            }
            Action::PressKeys(chord) => self.press_keys(chord.keys()),
            Action::TypeText(typing) => self.type_and_read_back(typing),
            Action::Element(element_ref, action) => self.act_on_element(element_ref, action),
            Action::Wait(duration) => self.task.sleep_until(self.task.now() + *duration),
            Action::WaitForText(wait) => {
                in_time(observe::wait_for_text(&self.task, wait)?.satisfied)
            }
            Action::WaitForWindow(wait) => {
                in_time(observe::wait_for_window(&self.task, wait)?.matched)
            }
        }
    }

    /// Runs `work`. After a panic, nobody knows how far it got.
    pub(super) fn contain(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        contain_panic(|| work(self)).inspect_err(|_| self.tally.is_uncertain = true).flatten()
    }

    pub(super) fn approval(&self) -> Result<&Approval> {
        self.approval.as_ref().ok_or_else(|| Mismatch::UnknownReference.into())
    }

    /// The full check, for something other than input events.
    pub(super) fn clear(&self, purpose: Purpose<'_>) -> Result<Clearance<'a>> {
        self.clear_events(purpose, &[])
    }

    /// The full check for `events`, without sending them.
    pub(super) fn clear_events(
        &self,
        purpose: Purpose<'_>,
        events: &[InputEvent],
    ) -> Result<Clearance<'a>> {
        let batch = Batch { events, ours: self.ledger.held() };
        gate::clear(&self.task, self.approval.as_ref(), purpose, batch)
    }

    /// Sends one batch, if the full check passes.
    pub(super) fn send(&mut self, purpose: Purpose<'_>, events: &[InputEvent]) -> Result<()> {
        let input = &*self.task.desktop.input;
        self.ledger.announce(input, events)?;
        let clearance = self.clear_events(purpose, events)?;
        self.ledger.dispatch(events);
        let delivery = input.send(&clearance, events);
        drop(clearance);
        match &delivery {
            Delivery::Complete => self.ledger.record(events),
            Delivery::Partial { accepted, .. } => {
                self.ledger.record(&events[..events.len().min(*accepted)]);
            }
            Delivery::Unknown(_) => {}
        }
        self.count(delivery, events.len())
    }

    /// Accounts for the delivery of `size` events.
    pub(super) fn count(&mut self, delivery: Delivery, size: usize) -> Result<()> {
        match delivery {
            Delivery::Complete => {
                self.tally.sent_events += size;
                Ok(())
            }
            Delivery::Partial { accepted, cause } => {
                self.tally.sent_events += accepted.min(size);
                Err(cause)
            }
            Delivery::Unknown(cause) => {
                self.tally.is_uncertain = true;
                Err(cause)
            }
        }
    }

    /// Input for a hung window would wait in its queue, and land on whatever it shows by then.
    pub(super) fn check_responding(&self) -> Result<()> {
        let window = self.approval()?.named.window.handle;
        if self.responds(window)? { Ok(()) } else { Err(not_responding()) }
    }

    pub(super) fn responds(&self, window: WindowHandle) -> Result<bool> {
        self.task.is_responding(window, self.task.now() + RESPONSE_LIMIT)
    }
}

pub(super) fn is_wait(action: &Action) -> bool {
    matches!(action, Action::Wait(_) | Action::WaitForText(_) | Action::WaitForWindow(_))
}

pub(super) fn not_responding() -> Error {
    let message = "The window is not responding. Wait for it, and observe before you go on.";
    Error::new(ErrorCode::TargetNotResponding, message)
}

fn in_time(happened: bool) -> Result<()> {
    let message = "What this step waited for did not happen in time. Observe before you go on.";
    if happened { Ok(()) } else { Err(Error::new(ErrorCode::WaitTimedOut, message)) }
}
