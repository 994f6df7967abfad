//! Checking, sending and counting one batch at a time.

use std::borrow::Cow;
use std::time::Duration;

use super::accounting::Tally;
use super::blocked_input::Doubt;
use super::entered::Arrived;
use super::ledger::Ledger;
use crate::backend::{
    Delivery, Device, Grab, InputEvent, WindowFacts, WindowHandle, await_release, released_by,
};
use crate::error::Mismatch;
use crate::gate::{Approval, Batch, Gate, Purpose};
use crate::geometry::{Point, Rect};
use crate::input::events::destination;
use crate::observe::{self, Observer};
use crate::request::{Action, Job};
use crate::task::{Task, contain_panic};
use crate::time::try_wait_until;
use crate::{Error, ErrorCode, Result};

/// How long a window may be busy before it counts as hung.
const RESPONSE_LIMIT: Duration = Duration::from_secs(2);

/// A pointer that has not arrived after this is confined, or has been moved on by the user.
const ARRIVAL_LIMIT: Duration = Duration::from_millis(100);

/// One job in progress.
pub(super) struct Executor<'a> {
    pub task: Task<'a>,
    pub observer: Observer<'a>,
    pub gate: Gate<'a>,
    /// Absent only for a desktop switch without a target.
    pub approval: Option<Approval>,
    pub ledger: Ledger,
    pub tally: Tally,
    /// Whether a field is read after text is put into it.
    pub reads_back: bool,
    /// The texts that were read back, and have yet to be seen to last.
    pub arrived: Vec<Arrived>,
    /// When the target read the latest text.
    pub typed_at: Option<Duration>,
    /// Where the current action has put the pointer.
    pub pointer_path: Vec<Point>,
    /// The controls that the latest run of element actions has set.
    pub operated: Vec<Rect>,
    /// Set while the current action sends input to a window that a dialog may be blocking.
    pub doubt: Option<Doubt<'a>>,
}

impl<'a> Executor<'a> {
    pub(super) fn new(
        observer: &Observer<'a>,
        gate: &Gate<'a>,
        approval: Option<Approval>,
        job: &Job,
        reads_back: bool,
    ) -> Self {
        Self {
            task: observer.task,
            observer: *observer,
            gate: *gate,
            approval,
            ledger: Ledger::default(),
            tally: Tally::new(job),
            arrived: Vec::new(),
            typed_at: None,
            pointer_path: Vec::new(),
            operated: Vec::new(),
            doubt: None,
            reads_back,
        }
    }

    /// Goes on under another deadline or cancellation.
    pub(super) fn set_task(&mut self, task: Task<'a>) {
        (self.task, self.observer.task, self.gate.task) = (task, task, task);
    }

    pub(super) fn perform(&mut self, action: &Action) -> Result<()> {
        self.pointer_path.clear();
        if !is_wait(action) {
            self.check_responding()?;
        }
        let (looked_up, sent_before) = (self.look_up_names(action)?, self.tally.sent_events);
        let outcome = self.perform_looked_up(&looked_up);
        // A page may change an element just after its name was looked up, as when a dialog closes.
        let is_stale = outcome.as_ref().is_err_and(|it| it.code == ErrorCode::ElementStale);
        if is_stale && self.tally.sent_events == sent_before && matches!(looked_up, Cow::Owned(_)) {
            return self.perform_looked_up(&*self.look_up_names(action)?);
        }
        outcome
    }

    fn perform_looked_up(&mut self, action: &Action) -> Result<()> {
        if !is_wait(action) {
            self.note_cause(action)?;
        }
        self.note_choice(action);
        let sent_before = self.tally.sent_events;
        let outcome = self.dispatch(action);
        let has_sent = self.tally.sent_events > sent_before;
        let outcome = self.require_reaction(has_sent, outcome);
        if has_sent {
            self.note_input(action, &outcome);
        }
        outcome
    }

    fn dispatch(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Move(to, duration) => self.move_pointer(to, *duration),
            Action::Click(at, click) => self.click(at, click),
            Action::ClickText { region, query, language, click } => {
                self.click_text(region.as_ref(), query, language.as_deref(), click)
            }
            Action::Drag(drag) => self.drag(drag),
            Action::Scroll(scroll) => self.scroll(scroll),
            Action::PressKeys(press) => self.press_repeatedly(press),
            Action::TypeText(typing) => self.type_and_read_back(typing),
            Action::Element(element, action) => self.act_on_element(element.looked_up(), action),
            Action::ChooseMenuItem(path) => self.choose_menu_item(path),
            // The user's input counts by where it goes, which is known only at the time.
            Action::Wait(duration) if self.gate.background.is_some() => {
                self.hold(*duration, Purpose::InBackground)
            }
            Action::Wait(duration) => self.task.sleep_until(self.task.now() + *duration),
            Action::WaitForText(wait) => {
                in_time(observe::wait_for_text(&self.observer, wait)?.satisfied)
            }
            Action::WaitForWindow(wait) => {
                in_time(observe::wait_for_window(&self.observer, wait)?.matched)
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

    /// The named window as it is now.
    pub(super) fn named_window(&self) -> Result<WindowFacts> {
        self.observer.targets.follow(&self.task, &self.approval()?.named)
    }

    /// The full check, with nothing sent. Returns the window in front, if that was looked at.
    pub(super) fn check(&self, purpose: Purpose<'_>) -> Result<Option<WindowFacts>> {
        self.check_events(purpose, &[])
    }

    /// The same, as if `events` were about to be sent.
    pub(super) fn check_events(
        &self,
        purpose: Purpose<'_>,
        events: &[InputEvent],
    ) -> Result<Option<WindowFacts>> {
        self.gate.check(self.approval.as_ref(), purpose, Batch { events, ours: self.ledger.held() })
    }

    /// Sends one batch, if the full check passes.
    pub(super) fn send(&mut self, purpose: Purpose<'_>, events: &[InputEvent]) -> Result<()> {
        if let Purpose::Press(point) = purpose {
            self.note_recipient(|it| it.task.desktop.windows.window_at(point))?;
        }
        let input = &*self.task.desktop.input;
        self.ledger.prepare_crash_cleanup(input, events)?;
        let ours = self.ledger.held().to_vec();
        let batch = Batch { events, ours: &ours };
        if !matches!(purpose, Purpose::Keys(_)) {
            self.check_pointer_is_ours()?;
        }
        let clearance = self.gate.authorize_events(self.approval.as_ref(), purpose, batch)?;
        self.ledger.dispatch(events);
        let delivery = input.send(clearance);
        let accepted = match delivery {
            Delivery::Complete => Some(events),
            Delivery::Partial { accepted, .. } | Delivery::Interrupted { accepted, .. } => {
                Some(&events[..events.len().min(accepted)])
            }
            Delivery::Unknown(_) => None,
        };
        if let Some(accepted) = accepted {
            self.ledger.record(accepted);
            self.note_sent(accepted);
        }
        if matches!(delivery, Delivery::Interrupted { .. }) {
            // The gate knows the reason, unless that has already passed.
            return self
                .count(delivery, events.len())
                .or_else(|error| self.check(purpose).and(Err(error)));
        }
        self.count(delivery, events.len())?;
        self.await_effect(events).inspect_err(|_| self.tally.is_uncertain = true)
    }

    /// Waits for the pointer to be on `point`, and says whether it is.
    pub(super) fn await_pointer(&self, point: Point) -> Result<bool> {
        let input = &self.task.desktop.input;
        try_wait_until(self.task.clock, ARRIVAL_LIMIT, || Ok(input.pointer()? == point))
    }

    /// Gives the system time to show the effect of `events`, or the next check would take our own
    /// keys for the user's. The user may undo the effect at once, so it is not required.
    fn await_effect(&self, events: &[InputEvent]) -> Result<()> {
        let (input, clock) = (&*self.task.desktop.input, self.task.clock);
        await_release(input, clock, &released_by(events))?;
        // X11: a wheel is a button, and the window manager grabs the pointer while it looks at one.
        if events.iter().any(|event| matches!(event, InputEvent::Wheel(..))) {
            let has_let_go = || Ok(input.grab(Device::Pointer)? != Grab::Held { process_id: None });
            try_wait_until(clock, ARRIVAL_LIMIT, has_let_go)?;
        }
        destination(events).map_or(Ok(()), |point| self.await_pointer(point).map(drop))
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
            Delivery::Interrupted { accepted, presses_at_risk } => {
                self.tally.presses_at_risk = presses_at_risk;
                self.tally.sent_events += accepted.min(size);
                Err(Mismatch::ForegroundChanged.into())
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
