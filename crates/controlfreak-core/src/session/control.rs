//! Opening and closing the session. This lives on the worker's thread, with the desktop's lock.

use std::sync::Arc;
use std::time::Duration;

use super::{Binding, OpenSession};
use crate::backend::{GlowLevel, Ownership};
use crate::engine::State;
use crate::gate::{self, Approval};
use crate::indicator::BAR_CLEANUP_FAILED_TEXT;
use crate::report::{StopReason, StopState};
use crate::request::SessionRequest;
use crate::targets::Reference;
use crate::task::Task;
use crate::{Error, ErrorCode, Result};

/// The right to change the desktop.
pub(crate) struct Control<'a> {
    state: &'a State,
    ownership: Option<Box<dyn Ownership>>,
    /// Whether the call in progress opened the session.
    is_new: bool,
}

impl<'a> Control<'a> {
    pub(super) fn new(state: &'a State) -> Self {
        Self { state, ownership: None, is_new: false }
    }

    /// Opens or extends a session that the client asked for by name.
    pub(super) fn begin(&mut self, task: &Task<'_>, request: &SessionRequest) -> Result<()> {
        task.check_seat()?;
        let (approval, binding) = self.approve(task, &request.target_ref, request.allow_popups)?;
        approval.check_unchanged(task).inspect_err(|error| self.note_failure(error))?;
        self.open(task, Some(binding), GlowLevel::Armed)?;
        self.update(|session| session.hold.begin(request.expected));
        self.rest();
        Ok(())
    }

    /// Approves `target`, opens the session if need be, and marks it as acting.
    pub(crate) fn enter(
        &mut self,
        task: &Task<'_>,
        target: Option<(&str, bool)>,
    ) -> Result<Option<Approval>> {
        task.check_seat()?;
        let approved = target.map(|(id, allow_popups)| self.approve(task, id, allow_popups));
        let (approval, binding) = approved.transpose()?.unzip();
        self.open(task, binding, GlowLevel::Acting)?;
        Ok(approval)
    }

    /// Starts the hold after an action. A session that was opened for nothing closes at once.
    pub(crate) fn leave(&mut self, started: Duration, did_anything: bool) {
        if self.is_new && !did_anything {
            return self.close("refused");
        }
        let now = self.state.clock.now();
        if did_anything {
            self.update(|session| session.hold.record_action(started, now));
        }
        self.rest();
    }

    /// Moves the approval to the same window's new reference.
    pub(crate) fn rebind(&self, root: &Arc<Reference>) {
        self.update(|session| session.binding.iter_mut().for_each(|it| it.root = Arc::clone(root)));
    }

    pub(crate) fn note_failure(&self, error: &Error) {
        self.update(|session| session.binding.iter_mut().for_each(|it| it.note_failure(error)));
    }

    /// Stops all work and keeps the desktop, so that nobody acts while a key may be down.
    pub(crate) fn note_failed_cleanup(&self) {
        self.state.stop.set(StopReason::CleanupFailed);
        if let Some(desktop) = self.state.connection.current() {
            desktop.bar.set_text(BAR_CLEANUP_FAILED_TEXT);
        }
    }

    pub(crate) fn close(&mut self, reason: &'static str) {
        if self.state.stop.state() == StopState::CleanupFailed {
            return self.update(|session| session.binding = None);
        }
        let Some(ownership) = self.ownership.take() else { return };
        if let Some(desktop) = self.state.connection.current() {
            desktop.glow.hide();
            desktop.bar.hide();
        }
        drop(ownership);
        let mut sessions = self.state.sessions.lock();
        (sessions.open, sessions.last_cleanup_reason) = (None, Some(reason));
    }

    /// Ends the session if its window is gone, and says whether it is.
    pub(crate) fn close_if_target_closed(&mut self, task: &Task<'_>) -> bool {
        let is_closed = self.binding().is_some_and(|it| it.root.is_closed(task) == Ok(true));
        if is_closed {
            self.close("target_closed");
        }
        is_closed
    }

    /// Closes a session that is stopped or has run out. Says how long an open one has left.
    pub(super) fn close_if_due(&mut self) -> Option<Duration> {
        let connection = &self.state.connection;
        if let Some(desktop) = connection.current().filter(|_| connection.is_lost()) {
            // Even after a failed cleanup, or the glow would come back on the next display.
            desktop.glow.hide();
            self.close("display_lost");
            return None;
        }
        if self.state.stop.reason().is_some() {
            self.close("stopped");
            return None;
        }
        let closes_at =
            self.state.sessions.lock().open.as_ref()?.closes_at(&self.state.settings)?;
        let left = closes_at.saturating_sub(self.state.clock.now());
        if left.is_zero() {
            self.close("hold_expired");
        }
        Some(left)
    }

    fn approve(
        &mut self,
        task: &Task<'_>,
        id: &str,
        allow_popups: bool,
    ) -> Result<(Approval, Binding)> {
        // A window may close just after the action that closed it has been reported.
        if self.binding().is_some_and(|it| it.root.id != id) {
            self.close_if_target_closed(task);
        }
        let (binding, named) = (self.binding(), self.state.references.lock().get(id, task.now()));
        let named = named.map_err(Error::from).inspect_err(|error| {
            if binding.as_ref().is_some_and(|it| it.root.id == id) {
                self.note_failure(error);
            }
        })?;
        gate::check_rights(task, &named.window)?;
        let mut binding = binding.unwrap_or_else(|| Binding::new(Arc::clone(&named)));
        Ok((binding.approve(task, named, allow_popups)?, binding))
    }

    fn open(&mut self, task: &Task<'_>, binding: Option<Binding>, level: GlowLevel) -> Result<()> {
        self.is_new = self.ownership.is_none();
        if self.is_new {
            let message = "Another ControlFreak server controls this desktop. You can still \
                           observe; act when its session has ended.";
            let ownership = task.desktop.lock.try_acquire()?;
            self.ownership =
                Some(ownership.ok_or_else(|| Error::new(ErrorCode::DesktopInUse, message))?);
            self.state.sessions.lock().open = Some(OpenSession::default());
        }
        if let Err(error) = gate::show_indicator(task, level) {
            if self.is_new {
                self.close("indicator_unavailable");
            }
            return Err(error);
        }
        self.update(|session| {
            session.binding = binding.or(session.binding.take());
            session.idle_since = None;
        });
        Ok(())
    }

    fn rest(&self) {
        let now = self.state.clock.now();
        self.update(|session| session.idle_since = Some(now));
        if let Some(desktop) = self.state.connection.current().filter(|_| self.ownership.is_some())
        {
            // Status reports a failure, and the next action is refused for it.
            desktop.glow.show(GlowLevel::Armed).ok();
        }
    }

    fn binding(&self) -> Option<Binding> {
        self.state.sessions.lock().open.as_ref()?.binding.clone()
    }

    fn update(&self, change: impl FnOnce(&mut OpenSession)) {
        self.state.sessions.lock().open.as_mut().map(change);
    }
}
