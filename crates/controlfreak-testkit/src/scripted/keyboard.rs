//! A keyboard that has every key, and holds Shift for capitals.

use std::time::Duration;

use controlfreak_core::backend::{Keyboard, Keystroke, Pace, WindowHandle};
use controlfreak_core::input::{Key, Modifier};
use controlfreak_core::{Clearance, Result};

use super::{Call, Pressed, ScriptedDesktop};

pub(super) struct BorrowedKeyboard<'a> {
    desktop: &'a ScriptedDesktop,
    window: Option<WindowHandle>,
    remapped: bool,
}

impl<'a> BorrowedKeyboard<'a> {
    pub(super) fn new(desktop: &'a ScriptedDesktop, window: Option<WindowHandle>) -> Self {
        Self { desktop, window, remapped: false }
    }
}

impl Keyboard for BorrowedKeyboard<'_> {
    fn resolve(&mut self, keys: &[Key]) -> Result<Vec<Keystroke>> {
        self.desktop.call(Call::Resolve, |world| {
            let controls = keys.iter().map(|&key| world.control(Pressed::Key(key)));
            controls.map(|key| Keystroke { modifiers: Vec::new(), keys: vec![key] }).collect()
        })
    }

    fn pace(&mut self) -> Result<Pace> {
        self.desktop.call(Call::Pace, |world| world.pace)
    }

    fn stage(&mut self, _: &Clearance<'_>, text: &[char]) -> Result<Vec<Keystroke>> {
        self.desktop.call(Call::Stage, |world| {
            world.borrowed_keyboards += usize::from(!std::mem::replace(&mut self.remapped, true));
            let shift = world.control(Pressed::Key(Key::Modifier(Modifier::Shift)));
            let keystroke = |character: &char| Keystroke {
                modifiers: Vec::from_iter(character.is_ascii_uppercase().then_some(shift)),
                keys: (character.encode_utf16(&mut [0; 2]).iter())
                    .map(|&unit| world.control(Pressed::Text(unit)))
                    .collect(),
            };
            text.iter().map(keystroke).collect()
        })
    }

    fn await_consumed(&mut self, timeout: Duration) -> Result<bool> {
        self.desktop.call(Call::AwaitConsumed, |_| ())?;
        Ok(self.window.is_none_or(|window| self.desktop.answers_within(window, timeout)))
    }

    fn restore(&mut self) -> Result<()> {
        // After a failure, the guardian is the one to put the keyboard back.
        let remapped = std::mem::take(&mut self.remapped);
        self.desktop.with(|world| world.borrowed_keyboards -= usize::from(remapped));
        self.desktop.call(Call::Restore, |_| ())
    }
}
