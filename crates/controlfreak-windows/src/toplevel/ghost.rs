//! Ghosts: the frozen copies that Windows shows in place of hung windows.
//!
//! A ghost belongs to the compositor but shows the application's title and pixels, so it is
//! reported as the window that it stands for. The two functions that pair them are exported but
//! not documented. Without them a ghost stays a window of the compositor, which takes no input
//! from us because its integrity is higher.

use std::sync::LazyLock;

use windows::Win32::Foundation::HWND;
use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows::core::{PCSTR, s, w};

use crate::window::Window;

type Pairing = unsafe extern "system" fn(HWND) -> HWND;

static HUNG_FROM_GHOST: LazyLock<Option<Pairing>> =
    LazyLock::new(|| export(s!("HungWindowFromGhostWindow")));
static GHOST_FROM_HUNG: LazyLock<Option<Pairing>> =
    LazyLock::new(|| export(s!("GhostWindowFromHungWindow")));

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

fn export(name: PCSTR) -> Option<Pairing> {
    // SAFETY: the names are literals, user32 stays loaded, and both exports have this signature.
    unsafe {
        let address = GetProcAddress(GetModuleHandleW(w!("user32.dll")).ok()?, name)?;
        Some(std::mem::transmute::<unsafe extern "system" fn() -> isize, Pairing>(address))
    }
}
