//! Keeping an input method from composing our text into something else.

use std::time::Duration;

use controlfreak_core::backend::WindowHandle;
use controlfreak_core::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use windows::Win32::UI::WindowsAndMessaging::WM_IME_CONTROL;

use crate::window::Window;

const IMC_GETOPENSTATUS: usize = 5;
const IMC_SETOPENSTATUS: usize = 6;
const TIMEOUT: Duration = Duration::from_secs(1);

/// The input method of a thread, by the window through which other processes reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct InputMethod(WindowHandle);

impl InputMethod {
    /// The input method behind `focus`, if it is switched on.
    pub(super) fn open_for(focus: Window) -> Result<Option<Self>> {
        let Some(window) = focus.input_method() else {
            return Ok(None);
        };
        let method = Self(window.handle());
        Ok((method.code(IMC_GETOPENSTATUS, 0)? != 0).then_some(method))
    }

    pub(super) fn set_open(self, open: bool) -> Result<()> {
        self.code(IMC_SETOPENSTATUS, open.into()).map(drop)
    }

    fn code(self, command: usize, value: isize) -> Result<usize> {
        let window = Window::from(self.0);
        match window.ask(WM_IME_CONTROL, (command, value), TIMEOUT) {
            Some(answer) => Ok(answer),
            None if window.creator().is_none() => Ok(0),
            None => Err(Error::new(
                ErrorCode::TargetNotResponding,
                "The application's input method did not answer. Observe the window, and wait \
                 until it responds.",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicIsize, Ordering};

    use controlfreak_core::geometry::Rect;
    use windows::Win32::UI::WindowsAndMessaging::WINDOW_STYLE;

    use super::*;
    use crate::stand_in::{StandIn, take_turn};

    #[test]
    fn an_input_method_is_switched_by_message_and_one_that_is_gone_is_no_failure() {
        let _turn = take_turn();
        let window = StandIn::new(Rect::new(0, 0, 10, 10), WINDOW_STYLE(0));
        let open = Arc::new(AtomicIsize::new(1));
        let status = Arc::clone(&open);
        window.behave(move |message, command, value| {
            let is_switch = (message, command) == (WM_IME_CONTROL, IMC_SETOPENSTATUS);
            is_switch.then(|| status.store(value, Ordering::SeqCst)).map(|()| 0)
        });
        let method = InputMethod(window.window.handle());
        method.set_open(false).unwrap();
        assert_eq!(open.load(Ordering::SeqCst), 0);
        drop(window);
        assert_eq!(method.set_open(true), Ok(()));
    }
}
