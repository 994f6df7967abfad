//! Editing a field of a window in the background, where the application must believe that the field
//! has the keyboard. The edit ends when the window is told that it has lost that again.

use super::Executor;
use super::aim::reachable;
use super::executor::not_responding;
use crate::backend::{
    AddressedClick, AddressedInput, AddressedKeys, Key, Keystroke, Modifier, NamedKey, NodeId,
    WindowHandle,
};
use crate::elements::{FieldEdit, Operation, Pointee};
use crate::error::Mismatch;
use crate::geometry::Point;
use crate::input::events;
use crate::targets::shares_process;
use crate::{Error, ErrorCode, Result, observe};

/// How many keys are sent between two looks at the field's focus.
const BATCH_KEYS: usize = 16;

impl<'a> Executor<'a> {
    /// Fails if `edit` is known to need the foreground. This changes nothing.
    pub(super) fn check_edit(&self, window: WindowHandle, edit: &FieldEdit) -> Result<()> {
        let input = self.addressed_input(window)?;
        match edit {
            FieldEdit::Type(text) => self.keys_for(&*input, text).map(drop),
            FieldEdit::Replace(field) => self.point_in(field).map(drop),
            FieldEdit::Insert(_) => Ok(()),
        }
    }

    /// Makes `edit` in `field`. `give_command` makes the call of the operation's plan.
    pub(super) fn edit_in_background(
        &mut self,
        operation: &Operation<'_>,
        field: &NodeId,
        edit: &FieldEdit,
        give_command: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let window = operation.window();
        self.check_edit(window, edit)?;
        let input = self.addressed_input(window)?;
        input.lend_focus(self.gate.authorize_element(self.approval()?, window, window)?)?;
        let edited = self.contain(|this| match edit {
            FieldEdit::Type(text) => {
                give_command(this)?;
                this.type_into(&*input, window, field, text)
            }
            FieldEdit::Replace(pointee) => {
                if !this.field_has_focus(window, field)? {
                    this.click_into(&*input, pointee)?;
                    this.await_focus(operation, pointee, true)?
                        .then_some(())
                        .ok_or_else(not_entered)?;
                }
                give_command(this)
            }
            FieldEdit::Insert(pointee) if this.await_focus(operation, pointee, true)? => {
                give_command(this)
            }
            FieldEdit::Insert(_) => Err(refusal("entering it would move its caret")),
        });
        let withdrawn = edited.and(input.withdraw_focus(window));
        // A later step may submit the form, by a call that would overtake this news.
        let ended = withdrawn.and_then(|()| self.contain(|this| this.await_end(operation, edit)));
        ended.and(input.restore_focus(window))
    }

    fn await_end(&self, operation: &Operation<'_>, edit: &FieldEdit) -> Result<()> {
        match edit {
            FieldEdit::Type(_) => self.await_events(operation.window()),
            // GTK answers a ping while it paints, before it has handled the events ahead of that.
            FieldEdit::Replace(field) | FieldEdit::Insert(field) => {
                let has_ended = self.await_focus(operation, field, false)?;
                has_ended.then_some(()).ok_or_else(|| {
                    Error::platform("Ending the edit", "the field has kept the keyboard")
                })
            }
        }
    }

    /// Whether the field comes to have the focus or, unless that is `wanted`, to lack it.
    fn await_focus(
        &self,
        operation: &Operation<'_>,
        field: &Pointee,
        wanted: bool,
    ) -> Result<bool> {
        self.task.cancellable(|cancelled| operation.await_focus_of(field, wanted, cancelled))
    }

    fn type_into(
        &mut self,
        input: &dyn AddressedInput,
        window: WindowHandle,
        field: &NodeId,
        text: &str,
    ) -> Result<()> {
        for keystrokes in self.keys_for(input, text)?.chunks(BATCH_KEYS) {
            if !self.field_has_focus(window, field)? {
                return Err(Mismatch::FocusMoved.into());
            }
            let keys = AddressedKeys { window, keystrokes };
            let delivery =
                input.send(self.gate.authorize_element(self.approval()?, window, keys)?);
            self.count(delivery, keystrokes.len())?;
        }
        self.await_events(window)
    }

    fn click_into(&mut self, input: &dyn AddressedInput, field: &Pointee) -> Result<()> {
        let (desktop, window) = (self.task.desktop, field.window());
        let point = self.point_in(field)?;
        let target = &self.approval()?.named.window;
        let hovered = self.task.inspect(desktop.windows.window_at(desktop.input.pointer()?)?)?;
        let hovered = hovered.filter(|it| shares_process(it, target)).map(|it| it.handle);
        let click = AddressedClick { window, point, hovered };
        let delivery = input.click(self.gate.authorize_element(self.approval()?, window, click)?);
        self.count(delivery, 1)
    }

    /// A point at which the application's own hit test finds the field.
    fn point_in(&self, field: &Pointee) -> Result<Point> {
        let reachable = reachable(&self.observer, field.window())?;
        match observe::point_on_element(&self.observer, field.clone(), &reachable) {
            Ok(found) if found.has_hit_test() => Ok(found.point),
            Err(error) if error.code != ErrorCode::InvalidArguments => Err(error),
            _ => Err(refusal("it is out of sight in its window, or its place is not certain")),
        }
    }

    /// Whether it does, once the window has read all that it was sent.
    fn field_has_focus(&self, window: WindowHandle, field: &NodeId) -> Result<bool> {
        self.await_events(window)?;
        let task = self.task;
        let has_focus = self.observer.elements.has_focus(field, &|| task.check().is_err());
        self.task.check().map(|()| has_focus == Some(true))
    }

    fn await_events(&self, window: WindowHandle) -> Result<()> {
        if self.responds(window)? { Ok(()) } else { Err(not_responding()) }
    }

    fn addressed_input(&self, window: WindowHandle) -> Result<Box<dyn AddressedInput + 'a>> {
        let input = self.task.desktop.input.addressed_input()?;
        let input = input.ok_or_else(|| refusal("that would disturb the user's own typing"))?;
        self.check_user_is_in_no_sibling(window).map(|()| input)
    }

    /// An application keeps one record of which of its windows is active.
    pub(super) fn check_user_is_in_no_sibling(&self, window: WindowHandle) -> Result<()> {
        let target = &self.approval()?.named.window;
        let front = self.task.foreground()?;
        if front.is_some_and(|it| it.handle != window && shares_process(&it, target)) {
            return Err(refusal("the user is in another window of the same application"));
        }
        Ok(())
    }

    /// The keys that select all of a field, and put `text` in its place.
    fn keys_for(&self, keyboard: &dyn AddressedInput, text: &str) -> Result<Vec<Keystroke>> {
        let (input, target) = (&self.task.desktop.input, &self.approval()?.named.window);
        let chord = |keys: &[Key]| {
            let found: Option<Vec<_>> = input.find_keys(target, keys)?.into_iter().collect();
            let mut modifiers =
                events::codes_of(&found.ok_or_else(|| refusal("the layout lacks a key"))?);
            let keys = modifiers.pop().into_iter().collect();
            Ok::<_, Error>(Keystroke { modifiers, keys })
        };
        let keymap = keyboard.keymap()?;
        let mut keystrokes = vec![chord(&[Key::Modifier(Modifier::Ctrl), Key::Character('a')])?];
        for character in text.chars() {
            keystrokes.push(if character == '\n' {
                chord(&[Key::Modifier(Modifier::Shift), Key::Named(NamedKey::Enter)])?
            } else {
                let keystroke = keymap.keystrokes.get(&character).cloned();
                keystroke
                    .ok_or_else(|| refusal("the keyboard layout lacks a character of `value`"))?
            });
        }
        if text.is_empty() {
            keystrokes.push(chord(&[Key::Named(NamedKey::Delete)])?);
        }
        Ok(keystrokes)
    }
}

fn not_entered() -> Error {
    Error::needs_foreground("The field did not take its window's focus, so its text is unchanged.")
}

pub(super) fn refusal(cause: &str) -> Error {
    Error::needs_foreground(&format!("This field must be entered to take a value, and {cause}."))
}
