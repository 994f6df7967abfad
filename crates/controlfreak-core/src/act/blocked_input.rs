//! Noticing input that an application drops behind a dialog, where the system does not know of that.
//!
//! A refusal would lock the agent out behind every modeless dialog. So the input is sent, and counts
//! as received only if the window reacts. One certain reaction, or two likely ones, show that those
//! dialogs do not block it.

use super::Executor;
use super::effect::SETTLE_LIMIT;
use crate::backend::{Blocker, InputEvent, WindowFacts, WindowHandle};
use crate::gate::{Approval, Purpose};
use crate::geometry::Point;
use crate::input::pressed_by;
use crate::observe::{Reaction, ReactionWatch};
use crate::report::Verification;
use crate::{Error, ErrorCode, Result};

const NO_REACTION: &str = "The window showed no sure reaction, so the dialog in `details.window` \
    may be blocking it. If that is modal, answer it first, with `new_session: true` and \
    `activate: true`. If not, a click on a control here settles the doubt.";

const BESIDE_MODAL: &str = "The application has a modal dialog, `details.window`, which may get \
    this input. Answer that first or, if it does not block this window, click a control here.";

/// A window that is being sent input, and may be blocked.
pub(super) struct Doubt<'a> {
    window: WindowFacts,
    /// Where the pointer acts.
    point: Option<Point>,
    /// Topmost first, and never empty.
    dialogs: Vec<Blocker>,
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
            self.note_reaction(&doubt.dialogs, doubt.window.handle, Reaction::Certain);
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
        if !self.may_be_blocked(window)? {
            return Ok(());
        }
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
        let modal_dialog = |this: &Self| {
            this.possible_blockers(window).map(|all| all.into_iter().find(|it| it.is_modal))
        };
        if modal_dialog(self)?.is_none() {
            return Ok(());
        }
        self.check(purpose)?;
        // A click of this action may have shown that it is not blocked.
        self.require_reaction(true, Ok(()))?;
        match modal_dialog(self)? {
            Some(dialog) => Err(self.naming(&dialog.window, BESIDE_MODAL)?),
            None => Ok(()),
        }
    }

    /// Ends the watch, if there is one. `outcome` becomes a failure if the window has not reacted.
    pub(super) fn require_reaction(&mut self, has_sent: bool, outcome: Result<()>) -> Result<()> {
        let doubt = self.doubt.take().filter(|_| has_sent && self.task.check().is_ok());
        let Some(Doubt { window, point, dialogs, watch }) = doubt else { return outcome };
        let reaction = if self.tally.verification == Verification::Verified {
            Reaction::Certain
        } else {
            self.await_painting(&window, point, || watch.has_changed())?;
            watch.finish()?
        };
        if reaction == Reaction::None {
            self.tally.is_uncertain = true;
            return Err(self.naming(&dialogs[0].window, NO_REACTION)?);
        }
        self.note_reaction(&dialogs, window.handle, reaction);
        outcome
    }

    fn possible_blockers(&self, window: WindowHandle) -> Result<Vec<Blocker>> {
        let windows = &self.task.desktop.windows;
        if !windows.hides_modality() {
            return Ok(Vec::new());
        }
        let mut dialogs = windows.possible_blockers(window)?;
        dialogs.retain(|it| !self.observer.reactions.is_free_of(window, it.window.handle));
        Ok(dialogs)
    }

    fn note_reaction(&self, dialogs: &[Blocker], window: WindowHandle, reaction: Reaction) {
        for dialog in dialogs {
            self.observer.reactions.note(window, dialog.window.handle, reaction);
        }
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
        let owned = dialogs.iter().filter(|it| it.window.owner == Some(window));
        let covers = owned.map(|it| it.window.bounds).collect();
        let watch =
            ReactionWatch::start(&self.observer, facts.clone(), point, covers, SETTLE_LIMIT)?;
        self.doubt = Some(Doubt { window: facts, point, dialogs, watch });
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
