//! Showing an overlay while its owner wants it and no capture needs it hidden.
//!
//! An overlay that would show in captures is marked with a window property. Any server may send it
//! a message to hide for a capture. It reappears when that server is done, or after a time limit.

use std::cell::Cell;
use std::time::Duration;

use controlfreak_core::Result;
use windows::Win32::Foundation::{HANDLE, LPARAM, WPARAM};
use windows::Win32::UI::WindowsAndMessaging::{
    ChangeWindowMessageFilterEx, GetPropW, KillTimer, MSGFLT_ALLOW, PostMessageW, RemovePropW,
    SWP_HIDEWINDOW, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE, SWP_NOZORDER, SWP_SHOWWINDOW, SetPropW,
    SetTimer, SetWindowPos, WM_APP, WM_DESTROY, WM_TIMER,
};
use windows::core::{PCWSTR, w};

use crate::sys::milliseconds;
use crate::window::Window;

/// The class of every window of every ControlFreak server.
pub(crate) const CLASS_NAME: &str = "ControlFreakIndicator";

const SHOWS_IN_CAPTURES: PCWSTR = w!("ControlFreak.SpoilsCaptures");
const HIDE_FOR_CAPTURE: u32 = WM_APP;
const CAPTURE_DONE: u32 = WM_APP + 1;

/// A timer's id and its delay.
type Timer = (usize, Duration);
/// The longest that an overlay stays hidden for a capture.
const HIDE_LIMIT: Timer = (1, Duration::from_secs(5));
/// How long a hidden overlay keeps its mark, since its pixels may still be on screen.
const UNMARK_DELAY: Timer = (2, Duration::from_millis(500));

/// The state that an overlay's own thread keeps.
#[derive(Default)]
pub(super) struct Visibility {
    wanted: Cell<bool>,
    captures: Cell<u32>,
}

impl Visibility {
    /// Lets an ordinary server's requests reach an elevated server's overlay.
    pub(super) fn allow_requests(overlay: Window) {
        for message in [HIDE_FOR_CAPTURE, CAPTURE_DONE] {
            // SAFETY: takes no pointer. If it fails, those requests fail, and their captures with them.
            _ = unsafe { ChangeWindowMessageFilterEx(overlay.hwnd(), message, MSGFLT_ALLOW, None) };
        }
    }

    pub(super) fn show(
        &self,
        overlay: Window,
        shows_in_captures: bool,
    ) -> windows::core::Result<()> {
        stop(overlay, UNMARK_DELAY);
        if shows_in_captures {
            let mark = HANDLE(std::ptr::without_provenance_mut(1));
            // SAFETY: the name is a literal, and the value is never used as a handle.
            unsafe { SetPropW(overlay.hwnd(), SHOWS_IN_CAPTURES, Some(mark)) }?;
        }
        self.wanted.set(true);
        self.apply(overlay)
    }

    pub(super) fn hide(&self, overlay: Window) {
        self.wanted.set(false);
        _ = self.apply(overlay);
        start(overlay, UNMARK_DELAY);
    }

    /// Says whether the message was one of ours.
    pub(super) fn handle(&self, overlay: Window, message: u32, timer: usize) -> bool {
        match message {
            HIDE_FOR_CAPTURE => {
                self.captures.update(|captures| captures.saturating_add(1));
                start(overlay, HIDE_LIMIT);
            }
            CAPTURE_DONE => self.captures.update(|captures| captures.saturating_sub(1)),
            WM_TIMER if timer == HIDE_LIMIT.0 => {
                stop(overlay, HIDE_LIMIT);
                self.captures.set(0);
            }
            WM_TIMER if timer == UNMARK_DELAY.0 => {
                stop(overlay, UNMARK_DELAY);
                if !self.wanted.get() {
                    unmark(overlay);
                }
            }
            // Windows requires a window's properties to be gone before the window is.
            WM_DESTROY => {
                unmark(overlay);
                return true;
            }
            _ => return false,
        }
        _ = self.apply(overlay);
        true
    }

    fn apply(&self, overlay: Window) -> windows::core::Result<()> {
        let shown = self.wanted.get() && self.captures.get() == 0;
        // Not `ShowWindow`: Windows makes a process's first call obey its start-up information, and
        // clients start servers hidden.
        let change = if shown { SWP_SHOWWINDOW } else { SWP_HIDEWINDOW };
        let flags = change | SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_NOACTIVATE;
        // SAFETY: takes no pointer, and the overlay is this thread's.
        unsafe { SetWindowPos(overlay.hwnd(), None, 0, 0, 0, 0, flags) }
    }
}

fn unmark(overlay: Window) {
    // SAFETY: the name is a literal.
    _ = unsafe { RemovePropW(overlay.hwnd(), SHOWS_IN_CAPTURES) };
}

fn start(overlay: Window, (id, time): Timer) {
    // SAFETY: takes no pointer.
    unsafe { SetTimer(Some(overlay.hwnd()), id, milliseconds(time), None) };
}

fn stop(overlay: Window, (id, _): Timer) {
    // SAFETY: takes no pointer.
    _ = unsafe { KillTimer(Some(overlay.hwnd()), id) };
}

/// The overlays of any server that a capture taken now might show.
pub(super) fn capturable_overlays() -> Result<Vec<Window>> {
    // SAFETY: the name is a literal.
    let is_marked =
        |overlay: Window| !unsafe { GetPropW(overlay.hwnd(), SHOWS_IN_CAPTURES) }.is_invalid();
    // `Window::all` is one snapshot. A search by class could miss an overlay that is raising
    // itself.
    let mut windows = Window::all()?;
    windows.retain(|&window| is_marked(window) && window.class_name() == CLASS_NAME);
    Ok(windows)
}

/// Keeps an overlay off the screen until it is dropped.
pub(super) struct HideRequest(pub(super) Window);

impl HideRequest {
    /// `None` if the overlay is there and does not answer.
    pub(super) fn send(overlay: Window) -> Option<Self> {
        // Created before asking, so that dropping it also withdraws a request that is answered
        // late.
        let request = Self(overlay);
        let answered = overlay.ask(HIDE_FOR_CAPTURE, (0, 0), HIDE_LIMIT.1).is_some();
        (answered || overlay.creator().is_none()).then_some(request)
    }
}

impl Drop for HideRequest {
    fn drop(&mut self) {
        // SAFETY: the parameters point to nothing.
        _ = unsafe { PostMessageW(Some(self.0.hwnd()), CAPTURE_DONE, WPARAM(0), LPARAM(0)) };
    }
}
