//! Sending a message that runs the application's own code.

use std::cell::Cell;
use std::time::Duration;

use controlfreak_core::time::wait_until;
use controlfreak_helper::Performed;
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::UI::Input::KeyboardAndMouse::IsWindowEnabled;
use windows::Win32::UI::WindowsAndMessaging::{
    GA_ROOT, GetAncestor, MSG, PM_NOREMOVE, PeekMessageW, SendMessageCallbackW, WM_NULL,
};

use super::super::native::performed;
use super::messages::send;
use crate::window::Window;

/// Code that answers messages for this long without returning is showing a menu or a dialog. Code
/// that only waits for another thread answers them too, but briefly.
const MODAL_AFTER: Duration = Duration::from_millis(250);

thread_local! {
    /// The number of the latest message, and whether its code has returned.
    static LATEST: Cell<(usize, bool)> = const { Cell::new((0, false)) };
}

/// Returns once the code has finished, or has opened a menu or a modal dialog.
pub(super) fn trigger(window: Window, message: u32, first: usize, second: isize) -> Performed {
    let (number, first, second) = (LATEST.get().0 + 1, WPARAM(first), LPARAM(second));
    LATEST.set((number, false));
    // SAFETY: the parameters are plain numbers here.
    let sent = unsafe {
        SendMessageCallbackW(window.hwnd(), message, first, second, Some(on_return), number)
    };
    if sent.is_ok() {
        send(window, WM_NULL, 0, 0);
        wait_until(MODAL_AFTER, || {
            let is_over = has_returned() || is_behind_dialog(window);
            if !is_over {
                // This blocks for as long as the code does.
                send(window, WM_NULL, 0, 0);
            }
            is_over
        });
    }
    performed(sent)
}

extern "system" fn on_return(_: HWND, _: u32, number: usize, _: LRESULT) {
    if LATEST.get().0 == number {
        LATEST.set((number, true));
    }
}

fn has_returned() -> bool {
    let mut message = MSG::default();
    // SAFETY: writes one message. Windows calls `on_return` only from within such a call.
    _ = unsafe { PeekMessageW(&raw mut message, None, 0, 0, PM_NOREMOVE) };
    LATEST.get().1
}

fn is_behind_dialog(window: Window) -> bool {
    // SAFETY: takes no pointer.
    !unsafe { IsWindowEnabled(GetAncestor(window.hwnd(), GA_ROOT)) }.as_bool()
}
