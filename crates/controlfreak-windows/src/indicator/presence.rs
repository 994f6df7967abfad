//! Whether a pane is on screen: its owner wants it there, and no capture needs it gone.
//!
//! A pane that captures would show carries a property that says so. Any server may then ask it by
//! message to step aside. It comes back by itself if that server never says that it is done.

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

use super::CLASS_NAME;
use crate::sys::milliseconds;
use crate::window::Window;

const SPOILS_CAPTURES: PCWSTR = w!("ControlFreak.SpoilsCaptures");
const STEP_ASIDE: u32 = WM_APP;
const COME_BACK: u32 = WM_APP + 1;

/// A timer's id, and its time.
type Timer = (usize, Duration);
/// The longest that a pane stays away for a capture.
const ABSENCE: Timer = (1, Duration::from_secs(5));
/// How long the pixels of a hidden pane may outlast it.
const AFTERIMAGE: Timer = (2, Duration::from_millis(500));

/// The owner's side.
#[derive(Default)]
pub(super) struct Presence {
    wanted: Cell<bool>,
    captures: Cell<u32>,
}

impl Presence {
    /// Lets an ordinary server's requests reach an elevated server's pane.
    pub(super) fn admit_requests(pane: Window) {
        for message in [STEP_ASIDE, COME_BACK] {
            // SAFETY: takes no pointer. If it fails, those requests fail, and their captures with them.
            _ = unsafe { ChangeWindowMessageFilterEx(pane.hwnd(), message, MSGFLT_ALLOW, None) };
        }
    }

    pub(super) fn show(&self, pane: Window, spoils_captures: bool) -> windows::core::Result<()> {
        stop(pane, AFTERIMAGE);
        if spoils_captures {
            let mark = HANDLE(std::ptr::without_provenance_mut(1));
            // SAFETY: the name is a literal, and the value is never used as a handle.
            unsafe { SetPropW(pane.hwnd(), SPOILS_CAPTURES, Some(mark)) }?;
        }
        self.wanted.set(true);
        self.apply(pane)
    }

    pub(super) fn hide(&self, pane: Window) {
        self.wanted.set(false);
        _ = self.apply(pane);
        start(pane, AFTERIMAGE);
    }

    /// Says whether the message was one of ours.
    pub(super) fn handle(&self, pane: Window, message: u32, timer: usize) -> bool {
        match message {
            STEP_ASIDE => {
                self.captures.update(|captures| captures.saturating_add(1));
                start(pane, ABSENCE);
            }
            COME_BACK => self.captures.update(|captures| captures.saturating_sub(1)),
            WM_TIMER if timer == ABSENCE.0 => {
                stop(pane, ABSENCE);
                self.captures.set(0);
            }
            WM_TIMER if timer == AFTERIMAGE.0 => {
                stop(pane, AFTERIMAGE);
                if !self.wanted.get() {
                    unmark(pane);
                }
            }
            // Windows requires a window's properties to be gone before the window is.
            WM_DESTROY => {
                unmark(pane);
                return true;
            }
            _ => return false,
        }
        _ = self.apply(pane);
        true
    }

    fn apply(&self, pane: Window) -> windows::core::Result<()> {
        let shown = self.wanted.get() && self.captures.get() == 0;
        // A process's first `ShowWindow` obeys its launcher, and clients start servers hidden.
        let change = if shown { SWP_SHOWWINDOW } else { SWP_HIDEWINDOW };
        let flags = change | SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_NOACTIVATE;
        // SAFETY: takes no pointer, and the pane is this thread's.
        unsafe { SetWindowPos(pane.hwnd(), None, 0, 0, 0, 0, flags) }
    }
}

fn unmark(pane: Window) {
    // SAFETY: the name is a literal.
    _ = unsafe { RemovePropW(pane.hwnd(), SPOILS_CAPTURES) };
}

fn start(pane: Window, (id, time): Timer) {
    // SAFETY: takes no pointer.
    unsafe { SetTimer(Some(pane.hwnd()), id, milliseconds(time), None) };
}

fn stop(pane: Window, (id, _): Timer) {
    // SAFETY: takes no pointer.
    _ = unsafe { KillTimer(Some(pane.hwnd()), id) };
}

/// The panes of any server that a capture taken now might show.
pub(super) fn spoilers() -> Result<Vec<Window>> {
    // SAFETY: the name is a literal.
    let is_marked = |pane: Window| !unsafe { GetPropW(pane.hwnd(), SPOILS_CAPTURES) }.is_invalid();
    // A search by class could miss a pane that is raising itself; this list is made in one step.
    let mut windows = Window::all()?;
    windows.retain(|&window| is_marked(window) && window.class_name() == CLASS_NAME);
    Ok(windows)
}

/// Keeps a pane off the screen until it is dropped.
pub(super) struct Absence(pub(super) Window);

impl Absence {
    /// `None` if the pane is there and does not answer.
    pub(super) fn request(pane: Window) -> Option<Self> {
        // Made first, so that a request that is answered too late is withdrawn too.
        let absence = Self(pane);
        let answered = pane.ask(STEP_ASIDE, (0, 0), ABSENCE.1).is_some();
        (answered || pane.creator().is_none()).then_some(absence)
    }
}

impl Drop for Absence {
    fn drop(&mut self) {
        // SAFETY: the parameters point to nothing.
        _ = unsafe { PostMessageW(Some(self.0.hwnd()), COME_BACK, WPARAM(0), LPARAM(0)) };
    }
}
