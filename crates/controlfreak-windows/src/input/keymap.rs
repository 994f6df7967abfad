//! What the keys of a real keyboard type.

use std::collections::HashMap;

use controlfreak_core::backend::{Keymap, Keystroke, NamedKey};
use windows::Win32::UI::Input::KeyboardAndMouse::{GetKeyState, VIRTUAL_KEY, VK_CAPITAL};

use super::code::Native;
use super::layout::{KeyboardLayout, Output, SHIFT_STATES, named, plain};

/// The scan codes of the four main rows and the space bar, and then of the keys that only ISO,
/// Brazilian and Japanese keyboards have. The keypad is left out, since Num Lock changes it.
fn scan_codes() -> impl Iterator<Item = u16> {
    (0x02..=0x35).chain([0x39, 0x56, 0x73, 0x7D])
}

pub(super) fn of(layout: KeyboardLayout) -> Keymap {
    let keys: Vec<_> = scan_codes().filter_map(|code| Some((layout.key_at(code)?, code))).collect();
    let keystrokes = keystrokes(&keys, |key, shift_state| layout.output(key, shift_state));
    Keymap { keystrokes, caps_lock: is_caps_lock_on() }
}

fn keystrokes(
    keys: &[(VIRTUAL_KEY, u16)],
    output: impl Fn(VIRTUAL_KEY, u8) -> Output,
) -> HashMap<char, Keystroke> {
    let mut keystrokes = HashMap::from(NamedKey::IN_TEXT.map(|(it, key)| (it, plain(named(key)))));
    for (shift_state, modifiers) in SHIFT_STATES {
        for &(key, scan_code) in keys {
            if let Output::Unit(unit) = output(key, shift_state)
                && let Some(character) = char::from_u32(unit.into())
            {
                keystrokes.entry(character).or_insert_with(|| Keystroke {
                    modifiers: modifiers.iter().map(|&modifier| modifier.into()).collect(),
                    keys: vec![Native::Key(key, scan_code).into()],
                });
            }
        }
    }
    keystrokes
}

/// A thread that has no input of its own to read is told the state of the whole desktop.
fn is_caps_lock_on() -> bool {
    // SAFETY: takes no pointer.
    let state = unsafe { GetKeyState(VK_CAPITAL.0.into()) };
    state & 1 != 0
}

#[cfg(test)]
mod tests {
    use windows::Win32::UI::Input::KeyboardAndMouse::{VK_OEM_5, VK_Q};

    use super::super::code::{LEFT_CTRL, RIGHT_ALT};
    use super::*;

    #[test]
    fn an_altgr_character_gets_the_altgr_key_and_a_dead_key_types_nothing() {
        let german = |key, shift_state| match (key, shift_state) {
            (VK_Q, 0) => Output::Unit(b'q'.into()),
            (VK_Q, 6) => Output::Unit(b'@'.into()),
            (VK_OEM_5, 0) => Output::Dead(b'^'.into()),
            _ => Output::Other,
        };
        let keystrokes = keystrokes(&[(VK_Q, 0x10), (VK_OEM_5, 0x29)], german);
        let q = plain(Native::Key(VK_Q, 0x10));
        assert_eq!(keystrokes[&'q'], q);
        let modifiers = vec![LEFT_CTRL.into(), RIGHT_ALT.into()];
        assert_eq!(keystrokes[&'@'], Keystroke { modifiers, ..q });
        assert_eq!(keystrokes.get(&'^'), None);
    }
}
