//! Knowing when an application has read the input that was sent to it.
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
const BETWEEN_PINGS: Duration = Duration::from_millis(1);

/// A press, its character and its release.
const MESSAGES_PER_KEY: usize = 3;

/// The move, the leaving of another control, and what the application posts to itself for them.
const MESSAGES_PER_MOVE: usize = 10;

/// Input that may still be in an application's queue.
pub(super) struct Backlog {
    messages: usize,
}

impl Backlog {
    pub(super) fn of(keys: usize) -> Self {
        Self { messages: keys * MESSAGES_PER_KEY }
    }

    pub(super) fn of_move() -> Self {
        Self { messages: MESSAGES_PER_MOVE }
    }

    /// Waits up to `timeout` for the thread of `focus` to read it all, and says whether it has.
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use controlfreak_core::backend::{Delivery, InputEvent};
    use controlfreak_core::geometry::Rect;
    use windows::Win32::UI::WindowsAndMessaging::{WINDOW_STYLE, WM_KEYUP, WM_PAINT};

    use super::super::code::Native;
    use super::super::inject;
    use super::*;
    use crate::stand_in::{StandIn, WAIT_LIMIT, take_turn};

    const KEYS: usize = 20;

    /// A window in front that is slow over each key, and the number that it has read.
    fn slow_reader(ever_repaints: bool) -> (StandIn, Arc<AtomicUsize>) {
        let reader = StandIn::new(Rect::new(100, 100, 200, 100), WINDOW_STYLE(0));
        let read = Arc::<AtomicUsize>::default();
        let count = Arc::clone(&read);
        reader.bring_to_front();
        reader.behave(move |message, _, _| match message {
            WM_KEYUP => {
                thread::sleep(Duration::from_millis(3));
                count.fetch_add(1, Ordering::SeqCst);
                Some(0)
            }
            WM_PAINT if !ever_repaints && count.load(Ordering::SeqCst) < 2 * KEYS => Some(0),
            _ => None,
        });
        (reader, read)
    }

    fn send_keys() -> Backlog {
        let key = Native::Unit(0xE9).into();
        let events = [InputEvent::Press(key), InputEvent::Release(key)].repeat(KEYS);
        assert_eq!(inject::send(&events), Delivery::Complete);
        Backlog::of(KEYS)
    }

    #[test]
    fn keys_count_as_read_only_once_a_slow_window_has_read_them() {
        let _turn = take_turn();
        let (reader, read) = slow_reader(true);
        let hang = reader.hang();
        let mut backlog = send_keys();
        assert!(!backlog.drain(reader.window, Duration::from_millis(20)));
        drop(hang);
        assert!(backlog.drain(reader.window, WAIT_LIMIT));
        assert_eq!(read.load(Ordering::SeqCst), KEYS);
    }

    #[test]
    fn a_window_that_never_finishes_repainting_still_gets_all_its_keys() {
        let _turn = take_turn();
        let (reader, read) = slow_reader(false);
        // The second round lets the window repaint at last.
        for round in 1..=2 {
            assert!(send_keys().drain(reader.window, WAIT_LIMIT));
            assert_eq!(read.load(Ordering::SeqCst), round * KEYS);
        }
    }
}
