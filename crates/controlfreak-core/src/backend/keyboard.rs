//! Turning keys and text into controls.

use std::collections::HashMap;
use std::time::Duration;

use super::Control;
use crate::input::Key;
use crate::{Clearance, Result};

/// The keyboard during one action. Whatever it changes, [`Keyboard::restore`] or the guardian undoes.
pub trait Keyboard {
    /// How to press each of `keys` in the active layout. On a layout without Latin letters, a Latin
    /// letter is the key that shortcuts use for it. `invalid_arguments` if there is no such key.
    /// This changes nothing.
    fn resolve(&mut self, keys: &[Key]) -> Result<Vec<Keystroke>>;

    /// Makes the keys just resolved exist, where the layout lacks one. It calls `clear` first.
    fn stage_chord<'c>(&mut self, _clear: &dyn Fn() -> Result<Clearance<'c>>) -> Result<()> {
        Ok(())
    }

    /// How fast the focused control can take text. Asked before each batch of text.
    fn pace(&mut self) -> Result<Pace>;

    /// One keystroke for each of the first characters of `text`, at least one, such that they arrive
    /// exactly, whatever the layout, the lock keys and the input method. `\n` is Enter and `\t` is
    /// Tab; there are no other control characters.
    ///
    /// The keystrokes of the previous call have been consumed, so their keys may be remapped.
    fn stage(&mut self, clearance: &Clearance<'_>, text: &[char]) -> Result<Vec<Keystroke>>;

    /// What the keys of a real keyboard type in the active layout. This changes nothing.
    fn keymap(&mut self) -> Result<Keymap>;

    /// Does for `keystrokes` of the latest [`Keyboard::keymap`] what [`Keyboard::stage`] does for text.
    fn stage_keys(&mut self, clearance: &Clearance<'_>, keystrokes: &[Keystroke]) -> Result<()>;

    /// Waits up to `timeout` for the application to take in every key sent so far, and says whether
    /// it has. Where an application gives no sign, this waits as long as is prudent and says yes; so
    /// it does for one that is gone. After `false` it may be called again. Fails if the keys may have
    /// been read as others.
    fn await_consumed(&mut self, timeout: Duration) -> Result<bool>;

    /// Whether the keys that are not yet known to be consumed mean what they should only until
    /// [`Keyboard::restore`], as those on borrowed keycodes do.
    fn has_perishable_keys(&self) -> bool {
        false
    }

    /// Puts the keyboard back as it was found. Called once, last, however the action ended.
    fn restore(&mut self) -> Result<()>;
}

/// The controls that give one key or character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keystroke {
    /// Held around the keys, such as Shift or AltGr.
    pub modifiers: Vec<Control>,
    /// Pressed and released in turn: one, or two for a surrogate pair.
    pub keys: Vec<Control>,
}

/// The characters that a layout has on keys with a scan code.
#[derive(Clone, Debug, Default)]
pub struct Keymap {
    /// With Caps Lock off, and never by way of a dead key. `\n` is Enter and `\t` is Tab.
    pub keystrokes: HashMap<char, Keystroke>,
    /// Whether Caps Lock, or another lock that changes characters, is on.
    pub caps_lock: bool,
}

/// How fast a control can take text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// The most characters in one batch, at least 1.
    pub batch_characters: usize,
    /// The least time from one batch to the next.
    pub interval: Duration,
}
