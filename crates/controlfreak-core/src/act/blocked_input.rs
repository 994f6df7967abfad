//! Noticing input that an application drops behind a dialog, where the system does not know of that.
//!
//! A refusal would lock the agent out behind every modeless dialog. So the input is sent, and counts
//! as received only if the window reacts. A certain reaction shows that those dialogs do not block it.

use super::Executor;
use super::effect::SETTLE_LIMIT;
use crate::backend::{InputEvent, WindowFacts, WindowHandle};
use crate::gate::{Approval, Purpose};
use crate::geometry::Point;
use crate::input::pressed_by;
use crate::observe::{Reaction, ReactionWatch};
use crate::report::Verification;
use crate::{Error, ErrorCode, Result};

const NO_REACTION: &str = "The window showed no reaction, so the dialog in `details.window` may be \
    blocking it. If that is modal, answer it first, with `new_session: true` and `activate: true`.";

const BESIDE_MODAL: &str = "The application has a modal dialog, `details.window`, which may get \
    this input. Answer that first or, if it does not block this window, click a control here.";

/// A window that is being sent input, and may be blocked.
pub(super) struct Doubt<'a> {
    window: WindowHandle,
    /// Topmost first, and never empty.
    dialogs: Vec<WindowFacts>,
    watch: ReactionWatch<'a>,
}

impl Executor<'_> {
    /// Whether a dialog may be blocking `window`.
    pub(super) fn may_be_blocked(&self, window: WindowHandle) -> Result<bool> {
        Ok(!self.possible_blockers(window)?.is_empty())
    }

    /// Call it before the pointer goes to `point`, so that a reaction to the hover counts too.
    pub(super) fn watch_reaction_at(&mut self, point: Point, batch: &[InputEvent]) -> Result<()> {
        let windows = &self.task.desktop.windows;
        if !windows.hides_modality() {
            return Ok(());
        }
        let Some(window) = windows.window_at(point)? else { return Ok(()) };
        // An earlier click of this action has opened that menu.
        if let Some(doubt) = &self.doubt
            && self.task.inspect(Some(window))?.is_some_and(|it| it.is_menu())
        {
            self.note_harmless(&doubt.dialogs, doubt.window);
            self.doubt = None;
        }
        self.watch_reaction(window, Some(point), |this, window| {
            this.check_events(Purpose::Press(point), batch)?;
            // A press brings even a blocked window forward, which would pass for a reaction.
            if pressed_by(batch).is_empty() { Ok(()) } else { this.give_keyboard_to(window) }
        })
    }

    pub(super) fn watch_reaction_to_keys(&mut self) -> Result<()> {
        let windows = &self.task.desktop.windows;
        if !windows.hides_modality() {
            return Ok(());
        }
        let Some(window) = windows.foreground()? else { return Ok(()) };
        self.refuse_beside_modal_dialog(window, Purpose::Keys(None))?;
        self.watch_reaction(window, None, |this, _| this.check(Purpose::Keys(None)).map(drop))
    }

    /// For what cannot simply be tried: GTK gives a blocked window's keys to the modal dialog, and
    /// a call would get past that.
    pub(super) fn refuse_beside_modal_dialog(
        &mut self,
        window: WindowHandle,
        purpose: Purpose<'_>,
    ) -> Result<()> {
        if self.modal_dialog_beside(window)?.is_none() {
            return Ok(());
        }
        self.check(purpose)?;
        // A click of this action may have shown that it is not blocked.
        self.require_reaction(true, Ok(()))?;
        match self.modal_dialog_beside(window)? {
            Some(dialog) => Err(self.naming(&dialog, BESIDE_MODAL)?),
            None => Ok(()),
        }
    }

    /// Ends the watch, if there is one. `outcome` becomes a failure if the window has not reacted.
    pub(super) fn require_reaction(&mut self, has_sent: bool, outcome: Result<()>) -> Result<()> {
        let doubt = self.doubt.take().filter(|_| has_sent && self.task.check().is_ok());
        let Some(Doubt { window, dialogs, watch }) = doubt else { return outcome };
        let is_read_back = self.tally.verification == Verification::Verified;
        match if is_read_back { Reaction::Certain } else { watch.finish()? } {
            Reaction::None => {
                self.tally.is_uncertain = true;
                return Err(self.naming(&dialogs[0], NO_REACTION)?);
            }
            Reaction::Likely => {}
            Reaction::Certain => self.note_harmless(&dialogs, window),
        }
        outcome
    }

    fn possible_blockers(&self, window: WindowHandle) -> Result<Vec<WindowFacts>> {
        let windows = &self.task.desktop.windows;
        if !windows.hides_modality() {
            return Ok(Vec::new());
        }
        let mut dialogs = windows.possible_blockers(window)?;
        let harmless = self.gate.harmless_dialogs.lock();
        dialogs.retain(|dialog| !harmless.contains(&(dialog.handle, window)));
        Ok(dialogs)
    }

    fn note_harmless(&self, dialogs: &[WindowFacts], window: WindowHandle) {
        self.gate.harmless_dialogs.lock().extend(dialogs.iter().map(|it| (it.handle, window)));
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
        window: WindowHandle,
        point: Option<Point>,
        prepare: impl FnOnce(&Self, &WindowFacts) -> Result<()>,
    ) -> Result<()> {
        if self.doubt.is_some() {
            return Ok(());
        }
        let dialogs = self.possible_blockers(window)?;
        let Some(facts) = self.task.inspect((!dialogs.is_empty()).then_some(window))? else {
            return Ok(());
        };
        prepare(self, &facts)?;
        // One that it owns stays over it.
        let covers = dialogs.iter().filter(|it| it.owner == Some(window)).map(|it| it.bounds);
        let watch = ReactionWatch::start(&self.observer, facts, point, covers, SETTLE_LIMIT)?;
        self.doubt = Some(Doubt { window, dialogs, watch });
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
