//! Ghosts: the frozen copies that Windows shows in place of hung windows.
//!
//! A ghost belongs to the compositor but shows the application's title and pixels, so it is
//! reported as the window that it stands for. The two functions that pair them are exported but
//! not documented. Without them a ghost stays a window of the compositor, which takes no input
//! from us because its integrity is higher.

use std::ffi::CStr;
use std::mem;
use std::sync::LazyLock;

use windows::Win32::Foundation::HWND;

use crate::sys::{self, Export};
use crate::window::Window;

type Pairing = unsafe extern "system" fn(HWND) -> HWND;

static HUNG_FROM_GHOST: LazyLock<Option<Pairing>> =
    LazyLock::new(|| export(c"HungWindowFromGhostWindow"));
static GHOST_FROM_HUNG: LazyLock<Option<Pairing>> =
    LazyLock::new(|| export(c"GhostWindowFromHungWindow"));

/// The hung window that `window` stands for, or else `window` itself.
pub(super) fn original(window: Window) -> Window {
    partner(*HUNG_FROM_GHOST, window).unwrap_or(window)
}

/// The ghost that stands for `window`.
pub(super) fn of(window: Window) -> Option<Window> {
    partner(*GHOST_FROM_HUNG, window)
}

fn partner(pairing: Option<Pairing>, window: Window) -> Option<Window> {
    // SAFETY: both functions take any window handle.
    Window::new(unsafe { pairing?(window.hwnd()) })
}

fn export(name: &CStr) -> Option<Pairing> {
    // SAFETY: both exports have this signature.
    sys::user32_export(name).map(|address| unsafe { mem::transmute::<Export, Pairing>(address) })
}
