//! Typing for windows that pass keys on to another system, which makes its own characters of them.

use std::ops::Range;
use std::time::Duration;

use super::Text;
use crate::backend::{Keymap, Keystroke};
use crate::{Error, ErrorCode, Result};

/// The other system gives no sign of keeping up, and an emulated keyboard holds only a few keys.
pub(crate) const DEFAULT_INTERVAL: Duration = Duration::from_millis(20);

/// Fails unless the layout has a key for every character of `text`.
pub(crate) fn check_layout(keymap: &Keymap, text: &Text) -> Result<()> {
    (0..text.characters().len()).try_for_each(|index| keystroke(keymap, text, index).map(drop))
}

/// The keystrokes for a `part` of the characters of `text`.
pub(crate) fn keystrokes(
    keymap: &Keymap,
    text: &Text,
    part: Range<usize>,
) -> Result<Vec<Keystroke>> {
    // Systems differ in which keys it changes, and in whether Shift undoes that.
    if keymap.caps_lock {
        let message = "Caps Lock is on, and would change what scan codes type. Turn it off with \
                       `press_keys`, or ask the user.";
        return Err(Error::new(ErrorCode::KeyHeld, message).with("reason", "caps_lock"));
    }
    part.map(|index| keystroke(keymap, text, index).cloned()).collect()
}

fn keystroke<'a>(keymap: &'a Keymap, text: &Text, index: usize) -> Result<&'a Keystroke> {
    keymap.keystrokes.get(&text.characters()[index]).ok_or_else(|| {
        let offset = text.utf16_units(index);
        let message = format!(
            "The keyboard layout has no key, or only a dead key, for the character at UTF-16 offset \
             {offset} of `text`. Leave it out, switch the layout, or type without `scan_codes`."
        );
        Error::invalid_arguments(message).with("reason", "no_key").with("utf16_offset", offset)
    })
}
