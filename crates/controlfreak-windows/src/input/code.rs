//! Keys and buttons as Windows names them, and their encoding as an [`InputCode`].

use controlfreak_core::backend::{HeldKind, InputCode};
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, VIRTUAL_KEY, VK_LBUTTON, VK_LCONTROL, VK_LMENU, VK_LSHIFT, VK_LWIN,
    VK_MBUTTON, VK_RBUTTON, VK_RCONTROL, VK_RMENU, VK_RSHIFT, VK_RWIN, VK_XBUTTON1, VK_XBUTTON2,
};

/// The prefix of an extended key's scan code.
pub(super) const EXTENDED: u16 = 0xE000;

pub(super) const LEFT_CTRL: Native = Native::Key(VK_LCONTROL, 0x1D);
pub(super) const LEFT_ALT: Native = Native::Key(VK_LMENU, 0x38);
pub(super) const LEFT_SHIFT: Native = Native::Key(VK_LSHIFT, 0x2A);
pub(super) const LEFT_WIN: Native = Native::Key(VK_LWIN, EXTENDED | 0x5B);
pub(super) const RIGHT_CTRL: Native = Native::Key(VK_RCONTROL, EXTENDED | 0x1D);
pub(super) const RIGHT_ALT: Native = Native::Key(VK_RMENU, EXTENDED | 0x38);
pub(super) const RIGHT_SHIFT: Native = Native::Key(VK_RSHIFT, 0x36);
pub(super) const RIGHT_WIN: Native = Native::Key(VK_RWIN, EXTENDED | 0x5C);

pub(super) const MODIFIERS: [Native; 8] =
    [LEFT_CTRL, LEFT_ALT, LEFT_SHIFT, LEFT_WIN, RIGHT_CTRL, RIGHT_ALT, RIGHT_SHIFT, RIGHT_WIN];

pub(super) const BUTTONS: [Native; 5] = [
    Native::Button(VK_LBUTTON),
    Native::Button(VK_RBUTTON),
    Native::Button(VK_MBUTTON),
    Native::Button(VK_XBUTTON1),
    Native::Button(VK_XBUTTON2),
];

const KEY: u8 = 0;
const UNIT: u8 = 1;
const BUTTON: u8 = 2;

/// Something that can be pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Native {
    /// A virtual key with its scan code.
    Key(VIRTUAL_KEY, u16),
    /// One UTF-16 unit of text, which no layout or lock key alters.
    Unit(u16),
    /// A physical mouse button, whether or not the user has swapped them.
    Button(VIRTUAL_KEY),
}

impl Native {
    pub(super) fn is_down(self) -> bool {
        let (Self::Key(key, _) | Self::Button(key)) = self else { return false };
        // SAFETY: takes no pointer.
        unsafe { GetAsyncKeyState(key.0.into()) }.is_negative()
    }

    pub(super) fn kind(self) -> HeldKind {
        match self {
            Self::Button(_) => HeldKind::Button,
            _ if MODIFIERS.contains(&self) => HeldKind::Modifier,
            _ => HeldKind::Key,
        }
    }
}

impl From<Native> for InputCode {
    fn from(native: Native) -> Self {
        let (tag, key, code) = match native {
            Native::Key(key, scan_code) => (KEY, key.0, scan_code),
            Native::Unit(unit) => (UNIT, 0, unit),
            Native::Button(button) => (BUTTON, button.0, 0),
        };
        Self(u32::from(tag) << 24 | u32::from(key) << 16 | u32::from(code))
    }
}

impl From<InputCode> for Native {
    fn from(code: InputCode) -> Self {
        let [tag, key, code @ ..] = code.0.to_be_bytes();
        let (key, code) = (VIRTUAL_KEY(key.into()), u16::from_be_bytes(code));
        match tag {
            KEY => Self::Key(key, code),
            UNIT => Self::Unit(code),
            _ => Self::Button(key),
        }
    }
}
