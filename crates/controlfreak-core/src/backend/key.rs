//! Keys as people name them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One key of a chord.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// The left key of that pair.
    Modifier(Modifier),
    /// The key that gives this character in the active layout. Letters are in lower case.
    Character(char),
    /// F1 to F24.
    Function(u8),
    /// A digit of the numeric keypad, 0 to 9, whatever the state of Num Lock.
    NumpadDigit(u8),
    /// Any other key.
    Named(NamedKey),
}

impl Key {
    /// Whether there are layouts on which this key cannot be pressed.
    pub(crate) fn may_be_missing(self) -> bool {
        use NamedKey::{CapsLock, NumLock, RightAlt, RightCtrl, RightShift, RightWin};
        match self {
            Self::Character(character) => !character.is_ascii_alphabetic(),
            Self::Named(CapsLock | NumLock | RightAlt | RightCtrl | RightShift | RightWin)
            | Self::Modifier(Modifier::Win) => true,
            _ => false,
        }
    }
}

/// A key that changes the meaning of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are on the keys")]
pub enum Modifier {
    Ctrl,
    Alt,
    Shift,
    Win,
}

/// A key that gives no character, or one that is not looked up in the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are on the keys")]
pub enum NamedKey {
    RightCtrl,
    RightAlt,
    RightShift,
    RightWin,
    Enter,
    Tab,
    Space,
    Escape,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Left,
    Right,
    Up,
    Down,
    Menu,
    PrintScreen,
    Pause,
    CapsLock,
    NumLock,
    ScrollLock,
    NumpadAdd,
    NumpadSubtract,
    NumpadMultiply,
    NumpadDivide,
    NumpadDecimal,
    NumpadEnter,
    VolumeUp,
    VolumeDown,
    VolumeMute,
    MediaPlayPause,
    MediaStop,
    MediaNext,
    MediaPrevious,
    BrowserBack,
    BrowserForward,
}

impl NamedKey {
    /// The characters of a text that are typed by pressing a key, whatever the layout.
    pub const IN_TEXT: [(char, Self); 2] = [('\n', Self::Enter), ('\t', Self::Tab)];

    /// The key for `character`, if it is one of [`Self::IN_TEXT`].
    pub fn typing(character: char) -> Option<Self> {
        Self::IN_TEXT.into_iter().find_map(|(typed, key)| (typed == character).then_some(key))
    }
}
