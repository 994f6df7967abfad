//! The check that stands before every change to the desktop.

mod approval;
mod background;
mod devices;
mod drag_origin;
mod purpose;
mod rights;
mod user;

use std::cell::Cell;
use std::time::Duration;

use parking_lot::Mutex;

pub(crate) use approval::Approval;
pub(crate) use background::BackgroundWatch;
pub(crate) use devices::Batch;
pub(crate) use drag_origin::DragOrigin;
pub(crate) use purpose::Purpose;
pub(crate) use user::{UserActivity, check_pointer};

use crate::backend::{
    ActivationRequest, Clearance, GlowLevel, GuardedEvents, Integrity, Keys, Placement,
    PlacementRequest, PressLimit, Staging, StopKey, UserPresses, WheelPlace, WindowFacts,
    WindowHandle,
};
use crate::geometry::Point;
use crate::indicator::BAR_TEXT;
use crate::input::Presses;
use crate::stop::StopLatch;
use crate::targets::{Targets, blocking_dialog};
use crate::task::Task;
use crate::{Error, ErrorCode, Result};

/// How long a [`Refusal::Temporary`] is given to clear.
const TEMPORARY_REFUSAL_LIMIT: Duration = Duration::from_millis(500);
const RECHECK: Duration = Duration::from_millis(2);

/// Decides whether the desktop may be changed now, and issues the [`Clearance`] for it.
#[derive(Clone, Copy)]
pub(crate) struct Gate<'a> {
    pub task: Task<'a>,
    pub targets: &'a Targets,
    pub stop: &'a StopLatch,
    /// The latest click or drag, of this job or an earlier one.
    pub last_presses: &'a Mutex<Option<Presses>>,
    /// This process's own.
    pub integrity: Integrity,
    /// Why the glow or the bar could not be shown last time, for status.
    pub indicator_fault: &'a Mutex<Option<String>>,
    pub user: &'a UserActivity,
    /// The user's presses when the job began. While this is set, a further one stops the job.
    pub presses_at_start: Option<UserPresses>,
    /// Set for a job in the background, which sends no input and needs no foreground.
    pub background: Option<&'a BackgroundWatch>,
    /// The bar's words for as long as the session has acted only in the background.
    pub background_bar: &'a Mutex<Option<String>>,
}

/// Why a change may not be made.
enum Refusal {
    Final(Error),
    /// It usually clears by itself, as a window manager's grab or a tooltip does.
    Temporary(Error),
}

impl<E: Into<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Final(error.into())
    }
}

impl<'a> Gate<'a> {
    /// Makes every check for `purpose` and authorizes nothing. Without an approval, the checks of
    /// the target are left out. Returns the window in front, if the check had to look at it.
    pub(crate) fn check(
        &self,
        approval: Option<&Approval>,
        purpose: Purpose<'_>,
        batch: Batch<'_>,
    ) -> Result<Option<WindowFacts>> {
        let temporary = Cell::new(None);
        let passed = self.task.poll(TEMPORARY_REFUSAL_LIMIT, RECHECK, || {
            self.task.check()?;
            self.show_indicator(GlowLevel::Acting)?;
            match self.check_once(approval, purpose, batch) {
                Ok(foreground) => Ok(Some(foreground)),
                Err(Refusal::Final(error)) => Err(error),
                Err(Refusal::Temporary(error)) => {
                    temporary.set(Some(error));
                    Ok(None)
                }
            }
        })?;
        match (passed, temporary.take()) {
            (None, Some(error)) => Err(error),
            (passed, _) => self.task.check().map(|()| passed.flatten()),
        }
    }

    pub(crate) fn authorize_events<'e>(
        &self,
        approval: Option<&Approval>,
        purpose: Purpose<'_>,
        batch: Batch<'e>,
    ) -> Result<Clearance<'a, GuardedEvents<'e>>> {
        assert!(purpose.covers(batch.events), "the events go where they were not checked");
        let foreground = self.check(approval, purpose, batch)?;
        self.issue(GuardedEvents {
            events: batch.events,
            limit: self.press_limit(purpose),
            window: foreground.filter(|_| matches!(purpose, Purpose::Keys(_))),
        })
    }

    /// Authorizes preparing the keyboard for the window that has it, which must be `window` if
    /// that is given.
    pub(crate) fn authorize_staging<'k>(
        &self,
        approval: Option<&Approval>,
        window: Option<WindowHandle>,
        keys: Keys<'k>,
    ) -> Result<Clearance<'a, Staging<'k>>> {
        let window = self.check(approval, Purpose::Keys(window), Batch::default())?;
        devices::check_keys_move_no_window(&self.task, keys)?;
        self.issue(Staging { window, keys })
    }

    /// Authorizes getting the wheel ready for `batch`, which turns it at `point`.
    pub(crate) fn authorize_wheel(
        &self,
        approval: &Approval,
        point: Point,
        batch: Batch<'_>,
    ) -> Result<Clearance<'a, WheelPlace>> {
        self.check(Some(approval), Purpose::Approach(point), batch)?;
        self.issue(WheelPlace { window: approval.named.window.handle, point })
    }

    /// Authorizes a command for an element that was read from `window`.
    pub(crate) fn authorize_element<Command>(
        &self,
        approval: &Approval,
        window: WindowHandle,
        command: Command,
    ) -> Result<Clearance<'a, Command>> {
        self.check(Some(approval), Purpose::Element(window), Batch::default())?;
        self.issue(command)
    }

    pub(crate) fn authorize_activation(
        &self,
        approval: &Approval,
    ) -> Result<Clearance<'a, ActivationRequest>> {
        self.check(Some(approval), Purpose::Activate, Batch::default())?;
        let window = self.targets.follow(&self.task, &approval.named)?;
        let dialog = blocking_dialog(&self.task, &window)?;
        dialog.iter().try_for_each(|dialog| self.check_rights(dialog))?;
        let dialog = dialog.map(|dialog| dialog.handle);
        self.issue(ActivationRequest { window: window.handle, dialog })
    }

    pub(crate) fn authorize_placement(
        &self,
        approval: &Approval,
        placement: Placement,
    ) -> Result<Clearance<'a, PlacementRequest>> {
        self.check(Some(approval), Purpose::InBackground, Batch::default())?;
        devices::check_no_window_move(&self.task)?;
        self.issue(PlacementRequest { window: approval.named.window.handle, placement })
    }

    pub(crate) fn authorize_desktop_switch<'d>(
        &self,
        approval: Option<&Approval>,
        desktop_id: &'d str,
    ) -> Result<Clearance<'a, &'d str>> {
        self.check(approval, Purpose::InForeground, Batch::default())?;
        self.issue(desktop_id)
    }

    /// Fails if the user has pressed something that stops `purpose`.
    pub(crate) fn check_presses(&self, purpose: Purpose<'_>) -> Result<()> {
        self.press_limit(purpose).map_or(Ok(()), |limit| user::check_presses(&self.task, limit))
    }

    /// Puts the glow and the bar on screen, with Esc watched.
    pub(crate) fn show_indicator(&self, level: GlowLevel) -> Result<()> {
        let desktop = self.task.desktop;
        let background_bar = self.background_bar.lock().clone();
        let (text, stop_key, level) = match &background_bar {
            Some(text) => (text.as_str(), StopKey::HeldEscape, GlowLevel::Background),
            None => (BAR_TEXT, StopKey::Escape, level),
        };
        let bar = desktop.bar.show(text, stop_key).map_err(without_bar);
        let shown = bar.and_then(|()| desktop.glow.show(level));
        *self.indicator_fault.lock() = shown.as_ref().err().map(|error| error.message.clone());
        shown
    }

    #[expect(clippy::disallowed_methods, reason = "this is the gate")]
    fn issue<Command>(&self, command: Command) -> Result<Clearance<'a, Command>> {
        Ok(Clearance::issue(command, self.stop.dispatch()?))
    }

    /// Only input and commands for elements depend on a focus or a selection that the user may
    /// have changed.
    fn press_limit(&self, purpose: Purpose<'_>) -> Option<PressLimit> {
        let applies = purpose.device().is_some() || matches!(purpose, Purpose::Element(_));
        let at_start = self.presses_at_start.filter(|_| applies)?;
        Some(user::press_limit(at_start, purpose.device()))
    }

    /// The slow facts come first, so that the foreground and the hit test are the freshest.
    fn check_once(
        &self,
        approval: Option<&Approval>,
        purpose: Purpose<'_>,
        batch: Batch<'_>,
    ) -> Result<Option<WindowFacts>, Refusal> {
        self.task.check_seat()?;
        self.check_presses(purpose)?;
        if let Some((watch, approval)) = self.background.zip(approval) {
            watch.check(self, approval, purpose)?;
        }
        devices::check_held(&self.task, purpose, batch)?;
        let foreground = if let Some(approval) = approval {
            approval.check(self, purpose)?
        } else {
            let foreground = self.task.foreground()?;
            foreground.iter().try_for_each(|window| self.check_integrity(window))?;
            foreground
        };
        if foreground.is_none() && purpose.device().is_some() {
            self.check_input_arrives()?;
        }
        devices::check_grab(&self.task, approval, purpose, batch)?;
        Ok(foreground)
    }
}

fn without_bar(cause: Error) -> Error {
    if cause.code == ErrorCode::ControlEnvironmentUnavailable {
        return cause;
    }
    let message =
        format!("Input is refused because the bar or its watch for Esc is missing. {cause}");
    Error::new(ErrorCode::IndicatorUnavailable, message)
}
