//! The names that clients may call keys by.

use crate::backend::{Key, Modifier, NamedKey};

/// The key called `name`, in any case and with any `_`, `-` and spaces.
pub(super) fn parse(name: &str) -> Option<Key> {
    if name == " " {
        return Some(Key::Named(NamedKey::Space));
    }
    let name = name.trim().to_lowercase();
    if let Some(character) = only_character(&name) {
        return (!character.is_control()).then_some(Key::Character(character));
    }
    // The sign in "numpad-" is not a separator.
    let signed = name.strip_suffix('-').map(|stem| format!("{stem}subtract"));
    let name = signed.unwrap_or(name).replace(['_', '-', ' '], "");
    modifier(&name)
        .map(Key::Modifier)
        .or_else(|| named(&name).map(Key::Named))
        .or_else(|| punctuation(&name).map(Key::Character))
        .or_else(|| numpad(&name))
        .or_else(|| function(&name))
        .or_else(|| {
            let rest = name.strip_prefix("key").or_else(|| name.strip_prefix("digit"))?;
            only_character(rest).filter(char::is_ascii_alphanumeric).map(Key::Character)
        })
}

fn only_character(text: &str) -> Option<char> {
    text.parse().ok()
}

fn modifier(name: &str) -> Option<Modifier> {
    let sideless = (name.strip_prefix("left").or_else(|| name.strip_suffix("left")))
        .or_else(|| name.strip_prefix('l'))
        .unwrap_or(name);
    Some(match sideless {
        "ctrl" | "control" | "ctl" | "controll" => Modifier::Ctrl,
        "alt" | "option" | "altl" => Modifier::Alt,
        "shift" | "shiftl" => Modifier::Shift,
        "win" | "windows" | "super" | "cmd" | "command" | "meta" | "superl" => Modifier::Win,
        _ => return None,
    })
}

fn named(name: &str) -> Option<NamedKey> {
    Some(match name {
        "rctrl" | "rightctrl" | "ctrlright" | "controlright" | "controlr" => NamedKey::RightCtrl,
        "ralt" | "rightalt" | "altright" | "altr" | "altgr" => NamedKey::RightAlt,
        "rshift" | "rightshift" | "shiftright" | "shiftr" => NamedKey::RightShift,
        "rwin" | "rightwin" | "winright" | "metaright" | "superr" => NamedKey::RightWin,
        "enter" | "return" => NamedKey::Enter,
        "tab" => NamedKey::Tab,
        "space" | "spacebar" => NamedKey::Space,
        "escape" | "esc" => NamedKey::Escape,
        "backspace" | "bksp" => NamedKey::Backspace,
        "delete" | "del" => NamedKey::Delete,
        "insert" | "ins" => NamedKey::Insert,
        "home" => NamedKey::Home,
        "end" => NamedKey::End,
        "pageup" | "pgup" | "prior" => NamedKey::PageUp,
        "pagedown" | "pgdn" | "pgdown" | "next" => NamedKey::PageDown,
        "left" | "arrowleft" | "leftarrow" => NamedKey::Left,
        "right" | "arrowright" | "rightarrow" => NamedKey::Right,
        "up" | "arrowup" | "uparrow" => NamedKey::Up,
        "down" | "arrowdown" | "downarrow" => NamedKey::Down,
        "menu" | "apps" | "contextmenu" => NamedKey::Menu,
        "printscreen" | "print" | "prtsc" | "prtscn" => NamedKey::PrintScreen,
        "pause" | "break" => NamedKey::Pause,
        "capslock" | "caps" => NamedKey::CapsLock,
        "numlock" => NamedKey::NumLock,
        "scrolllock" => NamedKey::ScrollLock,
        "volumeup" | "audiovolumeup" => NamedKey::VolumeUp,
        "volumedown" | "audiovolumedown" => NamedKey::VolumeDown,
        "volumemute" | "mute" | "audiovolumemute" => NamedKey::VolumeMute,
        "mediaplaypause" | "playpause" | "mediaplay" => NamedKey::MediaPlayPause,
        "mediastop" => NamedKey::MediaStop,
        "medianext" | "nexttrack" | "medianexttrack" | "mediatracknext" => NamedKey::MediaNext,
        "mediaprevious" | "mediaprev" | "prevtrack" | "previoustrack" | "mediaprevtrack"
        | "mediatrackprevious" => NamedKey::MediaPrevious,
        "browserback" => NamedKey::BrowserBack,
        "browserforward" => NamedKey::BrowserForward,
        _ => return None,
    })
}

fn punctuation(name: &str) -> Option<char> {
    Some(match name {
        "plus" => '+',
        "minus" | "hyphen" | "dash" => '-',
        "equal" | "equals" => '=',
        "comma" => ',',
        "period" | "dot" => '.',
        "slash" | "forwardslash" => '/',
        "backslash" => '\\',
        "semicolon" => ';',
        "colon" => ':',
        "quote" | "apostrophe" => '\'',
        "doublequote" => '"',
        "backquote" | "backtick" | "grave" => '`',
        "tilde" => '~',
        "bracketleft" | "leftbracket" | "openbracket" => '[',
        "bracketright" | "rightbracket" | "closebracket" => ']',
        "underscore" => '_',
        "asterisk" | "star" => '*',
        "question" | "questionmark" => '?',
        _ => return None,
    })
}

fn numpad(name: &str) -> Option<Key> {
    let rest = ["numpad", "keypad", "num", "kp"].iter().find_map(|stem| name.strip_prefix(stem))?;
    Some(Key::Named(match rest {
        "add" | "plus" | "+" => NamedKey::NumpadAdd,
        "subtract" | "minus" => NamedKey::NumpadSubtract,
        "multiply" | "*" => NamedKey::NumpadMultiply,
        "divide" | "/" => NamedKey::NumpadDivide,
        "decimal" | "period" | "." => NamedKey::NumpadDecimal,
        "enter" => NamedKey::NumpadEnter,
        _ => return u8::try_from(only_character(rest)?.to_digit(10)?).ok().map(Key::NumpadDigit),
    }))
}

fn function(name: &str) -> Option<Key> {
    let digits = name.strip_prefix('f').filter(|rest| rest.bytes().all(|b| b.is_ascii_digit()))?;
    digits.parse().ok().filter(|number| (1..=24).contains(number)).map(Key::Function)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_and_separators() {
        for name in ["PageUp", "page_up", "page-up", "Page Up", "PGUP"] {
            assert_eq!(parse(name), Some(Key::Named(NamedKey::PageUp)), "{name}");
        }
        for name in ["super", "cmd", "META", "left_win"] {
            assert_eq!(parse(name), Some(Key::Modifier(Modifier::Win)), "{name}");
        }
    }

    #[test]
    fn a_separator_alone_is_that_key() {
        assert_eq!(parse("-"), Some(Key::Character('-')));
        assert_eq!(parse("_"), Some(Key::Character('_')));
        assert_eq!(parse(" "), Some(Key::Named(NamedKey::Space)));
        assert_eq!(parse("numpad-"), Some(Key::Named(NamedKey::NumpadSubtract)));
    }

    #[test]
    fn similar_names_stay_apart() {
        assert_eq!(parse("left"), Some(Key::Named(NamedKey::Left)));
        assert_eq!(parse("F"), Some(Key::Character('f')));
        assert_eq!(parse("F24"), Some(Key::Function(24)));
        assert_eq!(parse("num_lock"), Some(Key::Named(NamedKey::NumLock)));
        assert_eq!(parse("num7"), Some(Key::NumpadDigit(7)));
        for unknown in ["", "f0", "f25", "f+1", "numpad10", "hello", "\u{7}"] {
            assert_eq!(parse(unknown), None, "{unknown:?}");
        }
    }
}
