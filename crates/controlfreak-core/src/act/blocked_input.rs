//! Noticing input that an application drops behind a dialog which the system does not know to be modal.
//!
//! A refusal would lock the agent out behind every modeless dialog. So the input is sent, and counts
//! as received only if the window reacts. After one reaction, those dialogs are known not to block it.

use super::Executor;
use super::effect::SETTLE_LIMIT;
use crate::backend::{InputEvent, WindowFacts, WindowHandle};
use crate::gate::{Approval, Purpose};
use crate::geometry::Point;
use crate::input::pressed_by;
use crate::observe::{Cause, Settling, Waiter};
use crate::report::SettleOutcome;
use crate::{Error, ErrorCode, Result};

const NO_REACTION: &str = "The window showed no reaction, so the dialog in `details.window` may be \
    blocking it. If that is modal, answer it first, with `new_session: true` and `activate: true`.";

const KEYS_AT_RISK: &str = "The application may give these keys to its modal dialog, \
    `details.window`. Answer that first or, if it does not block this window, click a control here.";

/// The watch on a window that is being sent input, and may be blocked.
pub(super) struct ReactionWatch<'a> {
    window: WindowFacts,
    /// Topmost first, and never empty.
    dialogs: Vec<WindowFacts>,
    settling: Settling<'a>,
}

impl<'a> Executor<'a> {
    /// Whether a dialog may be blocking `window`.
    pub(super) fn may_be_blocked(&self, window: WindowHandle) -> Result<bool> {
        Ok(self.task.desktop.windows.hides_modality()
            && !self.possible_blockers(window)?.is_empty())
    }

    /// Call it before the pointer goes to `point`, so that a reaction to the hover counts too.
    pub(super) fn watch_reaction_at(&mut self, point: Point, batch: &[InputEvent]) -> Result<()> {
        let windows = &self.task.desktop.windows;
        if !windows.hides_modality() {
            return Ok(());
        }
        self.watch_reaction(windows.window_at(point)?, |this, window| {
            this.check_events(Purpose::Press(point), batch)?;
            // A press brings even a blocked window forward, which would pass for a reaction.
            if pressed_by(batch).is_empty() { Ok(()) } else { this.give_keyboard_to(window) }
        })
    }

    /// GTK gives a blocked window's keys to the modal dialog, so they cannot simply be tried.
    pub(super) fn watch_reaction_to_keys(&mut self) -> Result<()> {
        let windows = &self.task.desktop.windows;
        if !windows.hides_modality() {
            return Ok(());
        }
        let Some(window) = windows.foreground()? else { return Ok(()) };
        if self.modal_dialog_beside(window)?.is_some() {
            self.check(Purpose::Keys(None))?;
            // A click of this action may have shown that it is not blocked.
            self.require_reaction(true, Ok(()))?;
            if let Some(dialog) = self.modal_dialog_beside(window)? {
                return Err(self.naming(&dialog, KEYS_AT_RISK)?);
            }
        }
        self.watch_reaction(Some(window), |this, _| this.check(Purpose::Keys(None)).map(drop))
    }

    /// Ends the watch, if there is one. `outcome` becomes a failure if the window has not reacted.
    pub(super) fn require_reaction(&mut self, has_sent: bool, outcome: Result<()>) -> Result<()> {
        let watch = self.reaction_watch.take().filter(|_| has_sent && self.task.check().is_ok());
        let Some(ReactionWatch { window, dialogs, settling }) = watch else { return outcome };
        let settle = settling.finish(SETTLE_LIMIT, Cause::ButtonKey, Waiter::Observation, false)?;
        if settle.outcome == SettleOutcome::Unchanged {
            self.tally.is_uncertain = true;
            return Err(self.naming(&dialogs[0], NO_REACTION)?);
        }
        // The title bar of a blocked window still works.
        let is_in_place = self
            .task
            .inspect(Some(window.handle))?
            .is_some_and(|now| (now.bounds, now.state) == (window.bounds, window.state));
        if is_in_place {
            let pairs = dialogs.iter().map(|dialog| (dialog.handle, window.handle));
            self.gate.harmless_dialogs.lock().extend(pairs);
        }
        outcome
    }

    fn possible_blockers(&self, window: WindowHandle) -> Result<Vec<WindowFacts>> {
        let mut dialogs = self.task.desktop.windows.possible_blockers(window)?;
        let harmless = self.gate.harmless_dialogs.lock();
        dialogs.retain(|dialog| !harmless.contains(&(dialog.handle, window)));
        Ok(dialogs)
    }

    /// One of the possible blockers that has disabled its owner.
    fn modal_dialog_beside(&self, window: WindowHandle) -> Result<Option<WindowFacts>> {
        for dialog in self.possible_blockers(window)? {
            if self.task.inspect(dialog.owner)?.is_some_and(|owner| !owner.is_enabled) {
                return Ok(Some(dialog));
            }
        }
        Ok(None)
    }

    fn naming(&self, dialog: &WindowFacts, message: &str) -> Result<Error> {
        let error = Error::new(ErrorCode::TargetNotResponding, message);
        let dialog = self.observer.survey()?.describe(dialog);
        Ok(error.with("reason", "may_be_behind_dialog").with("window", dialog))
    }

    fn watch_reaction(
        &mut self,
        window: Option<WindowHandle>,
        prepare: impl FnOnce(&Self, &WindowFacts) -> Result<()>,
    ) -> Result<()> {
        let Some(window) = window.filter(|_| self.reaction_watch.is_none()) else { return Ok(()) };
        let dialogs = self.possible_blockers(window)?;
        let Some(window) = self.task.inspect((!dialogs.is_empty()).then_some(window))? else {
            return Ok(());
        };
        prepare(self, &window)?;
        let watch = || -> Result<Settling<'a>> {
            let mut settling = Settling::start(&self.observer, Some(window.handle))?;
            settling.ignore(dialogs.iter().map(|dialog| dialog.bounds));
            Ok(settling)
        };
        watch()?.finish(SETTLE_LIMIT, Cause::Other, Waiter::Observation, true)?;
        let settling = watch()?;
        self.reaction_watch = Some(ReactionWatch { window, dialogs, settling });
        Ok(())
    }

    fn give_keyboard_to(&self, window: &WindowFacts) -> Result<()> {
        let named = self.observer.survey()?.reference(window);
        let request =
            self.gate.authorize_activation(&Approval { named, ..self.approval()?.clone() })?;
        let windows = &self.task.desktop.windows;
        self.task.cancellable(|cancelled| windows.activate(request, 1, SETTLE_LIMIT, cancelled))?;
        Ok(())
    }
}
