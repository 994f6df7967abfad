//! Operating an element.

use std::time::Duration;

use super::Executor;
use super::aim::Aim;
use super::field_aim::FieldAim;
use crate::Result;
use crate::backend::{Axis, Key, Modifier, NamedKey, Verb, WHEEL_NOTCH};
use crate::elements::{ElementAction, OperationStep};
use crate::gate::Purpose;
use crate::input::{Text, events};
use crate::request::{Click, LineBreak, Typing};

impl Executor<'_> {
    pub(super) fn act_on_element(
        &mut self,
        element_ref: &str,
        action: &ElementAction,
    ) -> Result<()> {
        let task = self.task;
        let (elements, cancelled) = (self.observer.elements, || task.check().is_err());
        let mut operation = elements.begin(element_ref, action)?;
        let window = operation.window();
        // Checked first, so that an element of another window is not even looked at.
        self.check(Purpose::Element(window))?;
        if self.may_be_blocked(window)? {
            operation.avoid_calls();
        }
        if self.gate.background.is_some() {
            let plan = task.cancellable(|cancelled| operation.plan_in_background(cancelled))?;
            return self.follow_plan(&operation, plan);
        }
        while let Some(step) = task.cancellable(|cancelled| operation.next_step(cancelled))? {
            match step {
                OperationStep::Perform(command) => {
                    self.refuse_beside_modal_dialog(window, Purpose::Element(window))?;
                    if command.verb == Verb::Expand && !operation.is_in_popup() {
                        self.check_no_menu_over(window)?;
                    }
                    let command =
                        self.gate.authorize_element(self.approval()?, window, &command)?;
                    self.count(elements.perform(command, &cancelled), 1)?;
                }
                OperationStep::Click(pointee) => {
                    let aim = Aim::at_element(&self.observer, *pointee)?;
                    self.click_at(aim, &Click::default())?;
                }
                OperationStep::ClickArrow(pointee) => {
                    let aim = Aim::at_element(&self.observer, *pointee)?;
                    self.click_at(aim.at_arrow(&self.observer)?, &Click::default())?;
                }
                OperationStep::TurnWheel(pointee, notches) => {
                    let mut aim = Aim::at_element(&self.observer, *pointee)?;
                    let turns: Vec<_> =
                        events::wheel(Axis::Vertical, notches * WHEEL_NOTCH).collect();
                    self.turn_wheel(&mut aim, Duration::ZERO, &[], &turns)?;
                }
                OperationStep::Press(keys) => self.press_keys(&keys)?,
                OperationStep::ReplaceText(text) => self.replace_text(&text, true)?,
                OperationStep::TypeValue(text) => self.replace_text(&text, false)?,
            }
        }
        self.operated.extend(operation.control_bounds());
        let entered = operation.into_entered();
        self.typed_at = entered.as_ref().map(|_| task.now()).or(self.typed_at);
        if let Some(entered) = entered.filter(|_| self.reads_back) {
            let readback = self.read_back(entered, &self.approval()?.named.window.clone());
            self.note_readback(readback);
        }
        Ok(())
    }

    fn replace_text(&mut self, text: &str, selects_all: bool) -> Result<()> {
        let text = (!text.is_empty()).then(|| Text::new(text)).transpose()?;
        let window = self.keyboard_window()?;
        let mut aim = FieldAim::at_focus(&self.observer, &window);
        if selects_all {
            self.press_keys(&[Key::Modifier(Modifier::Ctrl), Key::Character('a')])?;
        }
        match text {
            Some(text) => {
                let typing = Typing { line_break: LineBreak::ShiftEnter, ..text.into() };
                self.type_text(&window, &typing, &mut aim)
            }
            None => self.press_keys(&[Key::Named(NamedKey::Delete)]),
        }
    }
}
