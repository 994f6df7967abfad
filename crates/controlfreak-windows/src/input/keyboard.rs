//! The keyboard during one action.

use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{
    Clearance, Keyboard, Keys, Keystroke, NamedKey, Pace, StagedKeys, Staging, WindowFacts,
};
use controlfreak_helper::Guardian;

use super::backlog::Backlog;
use super::code::Native;
use super::ime::InputMethod;
use super::layout::{KeyboardLayout, named, plain};
use super::{CrashCleanup, keymap};
use crate::window::Window;

const FULL_SPEED: Pace =
    Pace { batch_characters: 64, interval: Duration::ZERO, pairs_overtake: false };
const ONE_AT_A_TIME: Pace =
    Pace { batch_characters: 1, interval: Duration::from_millis(25), pairs_overtake: false };

/// Windows 11's Notepad, XAML and WinUI look up a Unicode key's character late, so fast text comes
/// out as one repeated character. These are the prefixes of their window classes.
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
    guardian: &'a Guardian<CrashCleanup>,
    /// The control whose input method has been dealt with.
    prepared: Option<Window>,
    closed_input_methods: Vec<InputMethod>,
}

struct Staged {
    keystrokes: Vec<Keystroke>,
    /// The control that the keys go to.
    recipient: Option<Window>,
    backlog: Backlog,
}

impl<'a> TargetKeyboard<'a> {
    pub(super) fn new(guardian: &'a Guardian<CrashCleanup>) -> Self {
        Self { guardian, prepared: None, closed_input_methods: Vec::new() }
    }

    fn close_input_method(&mut self, focus: Window) -> Result<()> {
        if self.prepared != Some(focus)
            && let Some(method) = InputMethod::open_for(focus)?
        {
            self.guardian.update(|cleanup| cleanup.closed_input_methods.push(method))?;
            self.closed_input_methods.push(method);
            method.set_open(false)?;
        }
        self.prepared = Some(focus);
        Ok(())
    }
}

impl Keyboard for TargetKeyboard<'_> {
    fn stage(&mut self, staging: Clearance<'_, Staging<'_>>) -> Result<Box<dyn StagedKeys + '_>> {
        let recipient = focus_in(staging.window.as_ref());
        let keystrokes = match staging.keys {
            Keys::Chord(keys) => KeyboardLayout::of(recipient).chord(keys)?,
            Keys::Text(text) => text.iter().copied().map(keystroke_for).collect(),
            Keys::ScanCodes(text) => {
                keymap::of(KeyboardLayout::of(recipient)).keystrokes_for(text)?
            }
        };
        if let Some(focus) = recipient.filter(|_| !matches!(staging.keys, Keys::Chord(_))) {
            self.close_input_method(focus)?;
        }
        let keys = keystrokes.iter().map(|stroke| stroke.modifiers.len() + stroke.keys.len());
        let backlog = Backlog::of(keys.sum());
        Ok(Box::new(Staged { keystrokes, recipient, backlog }))
    }

    fn restore(mut self: Box<Self>) -> Result<()> {
        if self.closed_input_methods.is_empty() {
            return Ok(());
        }
        self.closed_input_methods.drain(..).try_for_each(|method| method.set_open(true))?;
        self.guardian.update(|cleanup| cleanup.closed_input_methods.clear())
    }
}

impl StagedKeys for Staged {
    fn keystrokes(&self) -> &[Keystroke] {
        &self.keystrokes
    }

    fn await_read(&mut self, timeout: Duration) -> Result<bool> {
        Ok(self.recipient.is_none_or(|recipient| self.backlog.drain(recipient, timeout)))
    }
}

/// The control that takes keys now in `window`, or in the one in front. Tab and Enter move it.
pub(super) fn focus_in(window: Option<&WindowFacts>) -> Option<Window> {
    let window = window.map(|facts| facts.handle.into()).or_else(Window::foreground)?;
    Some(window.focus().unwrap_or(window))
}

pub(super) fn pace_for(class: &str) -> Pace {
    let class = class.to_ascii_lowercase();
    if GARBLING_CLASSES.iter().any(|start| class.starts_with(start)) {
        ONE_AT_A_TIME
    } else {
        // Qt queues ordinary keys, but enters a surrogate pair at once.
        Pace { pairs_overtake: class.starts_with("qt"), ..FULL_SPEED }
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
        assert_eq!(pace_for("Edit"), FULL_SPEED);
    }
}
