//! Knowing when an application has read the keys that were sent to it.
//!
//! Windows does not tell, and a ping overtakes queued input. But a thread is given `WM_PAINT` only
//! when no input is left for it. So one pixel is marked for repainting, behind the keys: once the
//! mark is gone, they are read.

use std::thread;
use std::time::{Duration, Instant};

use windows::Win32::Foundation::RECT;
use windows::Win32::Graphics::Gdi::{GetUpdateRect, RDW_INVALIDATE, RDW_NOCHILDREN, RedrawWindow};

use crate::window::Window;

/// Long enough for a thread to go on from one ping to its next message.
const BETWEEN_PINGS: Duration = Duration::from_micros(500);

/// A press, its character and its release.
const MESSAGES_PER_KEY: usize = 3;

/// Keys that may still be in an application's queue.
#[derive(Default)]
pub(super) struct Backlog {
    messages: usize,
}

impl Backlog {
    pub(super) fn add(&mut self, keys: usize) {
        self.messages += keys * MESSAGES_PER_KEY;
    }

    /// Waits up to `timeout` for the thread of `focus` to read every key, and says whether it has.
    pub(super) fn drain(&mut self, focus: Window, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        // A control may repaint itself early, and its frame may have no pixel of its own.
        let marked = [focus, focus.top_level()];
        marked.into_iter().for_each(mark);
        // Some windows always want repainting. They read at least one message between two pings.
        while self.messages > 0 {
            if !focus.answers(deadline.saturating_duration_since(Instant::now())) {
                return focus.creator().is_none();
            }
            if !marked.into_iter().any(is_marked) {
                break;
            }
            self.messages -= 1;
            if Instant::now() >= deadline {
                return false;
            }
            thread::sleep(BETWEEN_PINGS);
        }
        self.messages = 0;
        true
    }
}

fn mark(window: Window) {
    let pixel = RECT { left: 0, top: 0, right: 1, bottom: 1 };
    let flags = RDW_INVALIDATE | RDW_NOCHILDREN;
    // SAFETY: reads one `RECT`. With these flags it sends no message, so it cannot hang.
    _ = unsafe { RedrawWindow(Some(window.hwnd()), Some(&raw const pixel), None, flags) };
}

fn is_marked(window: Window) -> bool {
    // SAFETY: takes no pointer. Without erasing it sends no message, so it cannot hang.
    unsafe { GetUpdateRect(window.hwnd(), None, false) }.as_bool()
}
