//! Bringing a window to the front without synthetic input.
//!
//! Windows usually refuses a background process, however often it asks. So each attempt uses
//! stronger means: first ask directly, then from a new process, then from a new process that is
//! attached to the input queues of both windows. Attaching hangs if either window does, so it
//! happens in a helper.

use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{Activation, ActivationRequest, WindowHandle, WindowState};
use controlfreak_helper::{CallError, Helper, Role};
use serde::{Deserialize, Serialize};
use windows::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows::Win32::UI::WindowsAndMessaging::{SW_RESTORE, SetForegroundWindow};

use crate::launcher::launcher;
use crate::pump::dispatch_messages;
use crate::window::Window;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Request {
    window: WindowHandle,
    share_queues: bool,
}

pub(super) fn activate(
    ActivationRequest { window, dialog }: ActivationRequest,
    attempt: u32,
    budget: Duration,
    cancelled: &dyn Fn() -> bool,
) -> Result<Activation> {
    let window = Window::from(window);
    // Restore only once: a slow window would get a second request, which would unmaximize it.
    if attempt <= 1 && window.state() == WindowState::Minimized {
        window.request_show(SW_RESTORE);
    }
    // Windows would activate the disabled window itself, and leave its dialog without the keyboard.
    let request = Request { window: dialog.unwrap_or(window.handle()), share_queues: attempt > 2 };
    let accepted = if attempt <= 1 {
        take_foreground(request)
    } else {
        match Helper::new(launcher(), Role::Activation).call(&request, budget, cancelled) {
            Err(cut_short @ CallError::Cancelled) => return Err(cut_short.into()),
            answer => answer == Ok(true),
        }
    };
    Ok(if accepted { Activation::Accepted } else { Activation::Refused })
}

/// Asks for the foreground from this thread, and says whether Windows has granted it.
pub(crate) fn take_foreground(Request { window, share_queues }: Request) -> bool {
    let window = Window::from(window);
    let thread_of = |window: Option<Window>| window?.input_thread();
    let shared = if share_queues {
        // Only a thread that has looked for messages has a queue to share.
        dispatch_messages();
        [thread_of(Window::foreground()), thread_of(Some(window))]
    } else {
        [None; 2]
    };
    let share = |on: bool| {
        for thread in shared.into_iter().flatten() {
            // SAFETY: takes no pointer. Where it is refused, the request is merely weaker.
            _ = unsafe { AttachThreadInput(GetCurrentThreadId(), thread, on) };
        }
    };
    let before = Window::foreground();
    share(true);
    // SAFETY: takes no pointer.
    let granted = unsafe { SetForegroundWindow(window.hwnd()) }.as_bool();
    share(false);
    // Windows can report success and only flash the taskbar button. On a real success, the
    // foreground thread changes at once.
    let front = Window::foreground();
    granted && (front.is_none() || front != before || thread_of(front) == thread_of(Some(window)))
}

#[cfg(test)]
mod tests {
    use std::thread;

    use controlfreak_core::geometry::Rect;
    use controlfreak_core::time::wait_until;
    use windows::Win32::UI::WindowsAndMessaging::WINDOW_STYLE;

    use super::*;
    use crate::stand_in::{StandIn, WAIT_LIMIT, take_turn};

    #[test]
    fn the_last_resort_brings_a_window_to_the_front() {
        let _turn = take_turn();
        let [target, rival] =
            [0, 200].map(|left| StandIn::new(Rect::new(left, 0, 100, 100), WINDOW_STYLE(0)));
        rival.bring_to_front();
        let request = Request { window: target.window.handle(), share_queues: true };
        // The rival's own activation may still be under way, so ask again as the server does.
        let ask = || thread::spawn(move || take_foreground(request)).join().unwrap();
        assert!(wait_until(WAIT_LIMIT, || ask() && Window::foreground() == Some(target.window)));
    }
}
