//! The keyboard during one action.

use std::time::Duration;

use controlfreak_core::backend::{Keyboard, Keymap, Keystroke, Pace};
use controlfreak_core::input::{Key, NamedKey};
use controlfreak_core::{Clearance, Result};
use controlfreak_helper::Guardian;

use super::Leftovers;
use super::backlog::Backlog;
use super::control::Native;
use super::ime::InputMethod;
use super::keymap;
use super::layout::{Layout, named, plain};
use crate::window::Window;

const BRISK: Pace = Pace { batch_characters: 64, interval: Duration::ZERO };
const ONE_AT_A_TIME: Pace = Pace { batch_characters: 1, interval: Duration::from_millis(25) };

/// The beginnings of the classes that read a Unicode key's character later than the key itself, and
/// so repeat one character in place of several: Windows 11's Notepad, XAML and WinUI.
const GARBLING_CLASSES: [&str; 7] = [
    "richeditd2d",
    "notepadtextbox",
    "windows.ui.",
    "microsoft.ui.",
    "inputsitewindowclass",
    "applicationframe",
    "winuidesktopwin32windowclass",
];

pub(super) struct TargetKeyboard<'a> {
    window: Option<Window>,
    guardian: &'a Guardian<Leftovers>,
    backlog: Backlog,
    /// Where the latest keys went.
    recipient: Option<Window>,
    /// The control whose input method has been dealt with.
    prepared: Option<Window>,
    closed_input_methods: Vec<InputMethod>,
}

impl<'a> TargetKeyboard<'a> {
    pub(super) fn new(window: Option<Window>, guardian: &'a Guardian<Leftovers>) -> Self {
        Self {
            window,
            guardian,
            backlog: Backlog::default(),
            recipient: None,
            prepared: None,
            closed_input_methods: Vec::new(),
        }
    }

    /// The control that takes keys now. Tab and Enter move it.
    fn focus(&self) -> Option<Window> {
        let window = self.window.or_else(Window::foreground)?;
        Some(window.focus().unwrap_or(window))
    }

    fn expect(&mut self, recipient: Option<Window>, keystrokes: &[Keystroke]) {
        self.recipient = recipient;
        let keys = keystrokes.iter().map(|stroke| stroke.modifiers.len() + stroke.keys.len());
        self.backlog.add(keys.sum());
    }

    fn close_input_method(&mut self, focus: Window) -> Result<()> {
        if self.prepared != Some(focus)
            && let Some(method) = InputMethod::open_for(focus)?
        {
            self.guardian.update(|leftovers| leftovers.closed_input_methods.push(method))?;
            self.closed_input_methods.push(method);
            method.set_open(false)?;
        }
        self.prepared = Some(focus);
        Ok(())
    }
}

impl Keyboard for TargetKeyboard<'_> {
    fn resolve(&mut self, keys: &[Key]) -> Result<Vec<Keystroke>> {
        let focus = self.focus();
        let keystrokes = Layout::of(focus).chord(keys)?;
        self.expect(focus, &keystrokes);
        Ok(keystrokes)
    }

    fn pace(&mut self) -> Result<Pace> {
        Ok(self.focus().map_or(BRISK, |focus| pace_for(&focus.class_name())))
    }

    fn stage(&mut self, clearance: &Clearance<'_>, text: &[char]) -> Result<Vec<Keystroke>> {
        let keystrokes: Vec<_> = text.iter().copied().map(keystroke_for).collect();
        self.stage_keys(clearance, &keystrokes).map(|()| keystrokes)
    }

    fn keymap(&mut self) -> Result<Keymap> {
        Ok(keymap::of(Layout::of(self.focus())))
    }

    fn stage_keys(&mut self, _: &Clearance<'_>, keystrokes: &[Keystroke]) -> Result<()> {
        let focus = self.focus();
        if let Some(focus) = focus {
            self.close_input_method(focus)?;
        }
        self.expect(focus, keystrokes);
        Ok(())
    }

    fn await_consumed(&mut self, timeout: Duration) -> Result<bool> {
        Ok(self.recipient.is_none_or(|recipient| self.backlog.drain(recipient, timeout)))
    }

    fn restore(&mut self) -> Result<()> {
        if self.closed_input_methods.is_empty() {
            return Ok(());
        }
        self.closed_input_methods.drain(..).try_for_each(|method| method.set_open(true))?;
        self.guardian.update(|leftovers| leftovers.closed_input_methods.clear())
    }
}

fn pace_for(class: &str) -> Pace {
    let class = class.to_ascii_lowercase();
    if GARBLING_CLASSES.iter().any(|start| class.starts_with(start)) {
        ONE_AT_A_TIME
    } else {
        BRISK
    }
}

fn keystroke_for(character: char) -> Keystroke {
    if let Some(key) = NamedKey::typing(character) {
        return plain(named(key));
    }
    let mut units = [0; 2];
    let units = character.encode_utf16(&mut units).iter();
    let keys = units.map(|&unit| Native::Unit(unit).into()).collect();
    Keystroke { modifiers: Vec::new(), keys }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_that_garble_fast_text_get_one_character_at_a_time() {
        for class in ["RichEditD2DPT", "Windows.UI.Core.CoreWindow", "InputSiteWindowClass"] {
            assert_eq!(pace_for(class), ONE_AT_A_TIME, "{class}");
        }
        assert_eq!(pace_for("Edit"), BRISK);
    }
}
