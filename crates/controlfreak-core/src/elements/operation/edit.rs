//! Setting a value as a person would: enter the field, change it, and end the edit.

use super::input::not_offered;
use super::{Intent, Operation, OperationStep, Planned, call};
use crate::backend::{Inspection, Key, Modifier, NamedKey, Role, State, Toolkit, Verb};
use crate::elements::locate::Examined;
use crate::elements::references::Entry;
use crate::elements::{Cancelled, Entered, one_call, toolkits};
use crate::{Error, Result};

impl Operation<'_> {
    pub(super) fn plan_edit(&mut self, element: &Examined, cancelled: Cancelled<'_>) -> Planned {
        let (Examined { entry, inspection, .. }, node) = (element, &element.inspection.node);
        let (value, has_call) = (self.value(), toolkits::has_call(inspection, Verb::SetValue));
        self.entered = node.role.has_value().then(|| Entered::set(node, &value));
        if has_call && !toolkits::leaves_edit_open(inspection) {
            return Ok(Some(call(node, Verb::SetValue, &value)));
        }
        if node.role == Role::ComboBox && !node.states.has(State::Editable) {
            let is_field = |role| matches!(role, Role::TextBox | Role::Password);
            let parts = self.parts(element, is_field, cancelled)?;
            let (_, field) =
                parts.first().ok_or_else(|| not_offered(inspection, Verb::SetValue))?;
            self.first(field, [Intent::Do(Verb::SetValue)]);
            return Ok(None);
        }
        if !node.role.is_field() {
            return Err(not_offered(inspection, Verb::SetValue));
        }
        let breaks_line = value.contains('\n') && !node.states.has(State::Multiline);
        if !has_call && (breaks_line || value.contains('\t')) {
            return Err(Error::unsupported(
                "This field can only be typed into, where a line break or a tab might submit or \
                 leave it. Use `focus`, then `type_text`.",
            ));
        }
        let leave = can_be_left(entry, inspection).then_some(Intent::Leave);
        self.first(entry, [Intent::Do(Verb::Focus), Intent::Write].into_iter().chain(leave));
        Ok(None)
    }

    pub(super) fn write(&self, entry: &Entry, cancelled: Cancelled<'_>) -> Planned {
        self.await_focus(entry, cancelled)?;
        let field = self.elements.examine(entry, one_call(cancelled))?.inspection;
        Ok(Some(if toolkits::has_call(&field, Verb::SetValue) {
            call(&field.node, Verb::SetValue, &self.value())
        } else if field.node.states.has(State::NoCaret) {
            OperationStep::TypeValue(self.value())
        } else {
            OperationStep::ReplaceText(self.value())
        }))
    }

    /// Shift+Tab, because Tab also accepts a completion.
    pub(super) fn leave(
        &mut self,
        entry: &Entry,
        cancelled: Cancelled<'_>,
    ) -> Option<OperationStep> {
        // A field that has passed the focus on by itself, as a part of a date does, has been left.
        let field = self.elements.examine(entry, one_call(cancelled));
        if !field.is_ok_and(|field| is_focused(&field)) {
            return None;
        }
        self.first(entry, [Intent::Return]);
        let keys = vec![Key::Modifier(Modifier::Shift), Key::Named(NamedKey::Tab)];
        Some(OperationStep::Press(keys))
    }

    /// Keys that follow, such as an Enter that submits, are meant for the field.
    pub(super) fn return_to(&mut self, entry: &Entry, cancelled: Cancelled<'_>) -> Planned {
        if self.wait_until(entry, cancelled, |field| !is_focused(field))?.is_none() {
            let message = "The value was entered, and the field then closed or changed, so the \
                           keyboard is elsewhere. Observe before pressing keys.";
            return Err(Error::unsupported(message).with("reason", "field_closed"));
        }
        self.first(entry, [Intent::Do(Verb::Focus)]);
        Ok(None)
    }

    fn await_focus(&self, entry: &Entry, cancelled: Cancelled<'_>) -> Result<()> {
        match self.wait_until(entry, cancelled, is_focused)? {
            Some(true) => Ok(()),
            _ => Err(Error::platform("Focusing the field", "it did not take the keyboard")),
        }
    }

    fn value(&self) -> String {
        self.value.clone().unwrap_or_default()
    }
}

fn is_focused(field: &Examined) -> bool {
    field.inspection.node.states.has(State::Focused)
}

/// Whether Shift+Tab only moves the focus out of the field. An editor takes it as a command, a
/// browser's address bar picks a suggestion, and a page's drop-down drops what was not chosen.
fn can_be_left(entry: &Entry, Inspection { node, toolkit, .. }: &Inspection) -> bool {
    let is_browser = matches!(toolkit, Toolkit::Chromium | Toolkit::Firefox);
    let suggests = is_browser && (!entry.ancestry.in_document || node.role == Role::ComboBox);
    // A part of a date takes effect with each key, and moves the focus on by itself.
    !node.states.has(State::Multiline) && !node.states.has(State::NoCaret) && !suggests
}
