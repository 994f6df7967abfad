//! Operating elements while their window stays in the background.

use std::time::Duration;

use super::Executor;
use super::by_name::find_element;
use super::executor::is_wait;
use crate::backend::WindowHandle;
use crate::elements::{BackgroundPlan, Operation};
use crate::gate::{Approval, Purpose};
use crate::observe::Observer;
use crate::report::ActionReport;
use crate::request::{Action, Job};
use crate::targets::shares_process;
use crate::{Error, ErrorCode, Result};

/// The windows before a job in the background.
pub(super) struct WindowsBefore {
    on_screen: Vec<WindowHandle>,
    foreground: Option<WindowHandle>,
}

impl Executor<'_> {
    /// Fails, before the first step, if any is known to need the foreground.
    pub(super) fn check_steps_in_background(&self, job: &Job) -> Result<()> {
        let Job::Steps(_, steps) = job else { return Ok(()) };
        self.check(Purpose::InBackground)?;
        // The first step speaks for itself. Any other failure may pass once the earlier steps have run.
        for (index, step) in steps.iter().enumerate().skip(1) {
            match self.try_in_background(&step.action) {
                Err(error) if error.code == ErrorCode::NeedsForeground => {
                    return Err(error.with("step", index));
                }
                _ => self.task.check()?,
            }
        }
        Ok(())
    }

    fn try_in_background(&self, action: &Action) -> Result<()> {
        match action {
            Action::Element(element, action) => {
                let Approval { named, allow_popups, .. } = self.approval()?;
                let element_ref = find_element(&self.observer, named, *allow_popups, element)?;
                let operation = self.observer.elements.begin(&element_ref, action)?;
                self.check(Purpose::Element(operation.window()))?;
                self.check_not_blocked(operation.window())?;
                let plan =
                    self.task.cancellable(|cancelled| operation.plan_in_background(cancelled))?;
                if plan.needs_passive_focus {
                    self.passive_focus(operation.window())?;
                }
                plan.edit.map_or(Ok(()), |edit| self.check_edit(operation.window(), &edit))
            }
            Action::ChooseMenuItem(path) => {
                self.plan_path_in_background(path, Duration::ZERO).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn check_not_blocked(&self, window: WindowHandle) -> Result<()> {
        let message = "A dialog may be blocking this window, and only real input would tell.";
        if self.may_be_blocked(window)? { Err(Error::needs_foreground(message)) } else { Ok(()) }
    }

    pub(super) fn follow_plan(
        &mut self,
        operation: &Operation<'_>,
        plan: BackgroundPlan,
    ) -> Result<()> {
        self.check_not_blocked(operation.window())?;
        let give_command = |this: &mut Self| {
            let Some(command) = &plan.command else { return Ok(()) };
            let (task, elements) = (this.task, this.observer.elements);
            let command =
                this.gate.authorize_element(this.approval()?, operation.window(), command)?;
            this.count(elements.perform(command, &|| task.check().is_err()), 1)?;
            task.cancellable(|cancelled| operation.confirm_in_background(&plan, cancelled))
        };
        match plan.edit.as_ref().zip(plan.command.as_ref()) {
            Some((edit, command)) => {
                self.edit_in_background(operation, &command.node, edit, give_command)?;
            }
            None if plan.needs_passive_focus => {
                self.with_passive_focus(operation.window(), give_command)?;
            }
            None => give_command(self)?,
        }
        if let Some(entered) = plan.entered.filter(|_| self.reads_back) {
            let readback = self.read_back(entered, &self.approval()?.named.window.clone());
            self.note_readback(readback);
        }
        Ok(())
    }
}

/// Refuses the actions that are input by their nature.
pub(super) fn check_needs_no_input(action: &Action) -> Result<()> {
    if is_wait(action) || matches!(action, Action::Element(..) | Action::ChooseMenuItem(_)) {
        return Ok(());
    }
    Err(Error::needs_foreground(
        "Only `act_on_element`, `choose_menu_item` and waits run in the background.",
    ))
}

impl WindowsBefore {
    pub(super) fn note(observer: &Observer<'_>) -> Result<Self> {
        let survey = observer.survey()?;
        let on_screen = survey.on_screen().map(|it| it.handle).collect();
        Ok(Self { on_screen, foreground: survey.foreground })
    }

    /// Adds to `report` a window of the target that has opened over the user's, or has taken the
    /// foreground.
    pub(super) fn compare(&self, observer: &Observer<'_>, report: &mut ActionReport) -> Result<()> {
        let survey = observer.survey()?;
        let Some(target) = survey.find(observer.covered) else { return Ok(()) };
        let is_users_doing =
            report.error.as_ref().is_some_and(|it| it.code == ErrorCode::UserInput);
        let above = survey.on_screen().take_while(|it| Some(it.handle) != self.foreground);
        let above: Vec<_> = above.map(|it| it.handle).collect();
        let is_new = |window| !self.on_screen.contains(&window);
        let has_come = |window| {
            let is_newly_in_front =
                Some(window) == survey.foreground && survey.foreground != self.foreground;
            (is_new(window) && above.contains(&window)) || (is_newly_in_front && !is_users_doing)
        };
        let family = survey.family(target)?;
        // A message box takes the active window for its owner, and in the background there is none.
        let opened = survey.on_screen().filter(|it| is_new(it.handle) && it.takes_input());
        let opened = opened.filter(|it| shares_process(it, target));
        if let Some(window) = family.iter().rev().chain(opened).find(|it| has_come(it.handle)) {
            report.action.came_forward = Some(survey.describe(window));
            let message = "The application brought `action.came_forward` forward by itself, where \
                           it may be in the user's way or have their keyboard.";
            report.warning.get_or_insert(Error::new(ErrorCode::RequestAdjusted, message));
        }
        Ok(())
    }
}
