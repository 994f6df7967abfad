//! A keyboard that has a key for each ASCII character, and holds Shift for capitals.

use std::time::Duration;

use controlfreak_core::backend::{Keyboard, Keymap, Keystroke, Pace, WindowHandle};
use controlfreak_core::input::{Key, Modifier};
use controlfreak_core::{Clearance, Error, Result};

use super::{Call, Pressed, ScriptedDesktop, World};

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
        if keys.iter().any(|key| matches!(key, Key::Character(it) if !it.is_ascii())) {
            return Err(Error::invalid_arguments("The layout has no such key."));
        }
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
            text.iter().map(|&character| keystroke(world, character)).collect()
        })
    }

    fn keymap(&mut self) -> Result<Keymap> {
        self.desktop.call(Call::Keymap, |world| Keymap {
            keystrokes: ('\t'..='~').map(|it| (it, keystroke(world, it))).collect(),
            caps_lock: world.caps_lock,
        })
    }

    fn stage_keys(&mut self, _: &Clearance<'_>, _: &[Keystroke]) -> Result<()> {
        self.desktop.call(Call::Stage, |_| ())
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

fn keystroke(world: &mut World, character: char) -> Keystroke {
    let shift = world.control(Pressed::Key(Key::Modifier(Modifier::Shift)));
    Keystroke {
        modifiers: Vec::from_iter(character.is_ascii_uppercase().then_some(shift)),
        keys: (character.encode_utf16(&mut [0; 2]).iter())
            .map(|&unit| world.control(Pressed::Text(unit)))
            .collect(),
    }
}
