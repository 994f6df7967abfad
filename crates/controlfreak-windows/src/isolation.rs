//! Noticing when Windows would discard our input or messages.
//!
//! While a more trusted window is in front, it discards all input, wherever it is aimed. `SendInput`
//! still reports success, and every key reads as up.

use controlfreak_core::backend::Integrity;
use controlfreak_core::{Error, ErrorCode, Result};

use crate::process::Processes;
use crate::window::Window;

pub(crate) struct Isolation {
    ours: Integrity,
    processes: Processes,
}

impl Isolation {
    pub(crate) fn new(ours: Integrity) -> Self {
        Self { ours, processes: Processes::default() }
    }

    pub(crate) fn require_passage(&self) -> Result<()> {
        let front = Window::foreground().filter(|&front| Some(front) != Window::desktop());
        if front.is_some_and(|front| !self.reaches(front)) {
            return Err(Error::new(
                ErrorCode::HigherIntegrityTarget,
                "Windows discards all input while the window in front has more rights than this \
                 server. Ask the user to click another window.",
            ));
        }
        Ok(())
    }

    /// Whether our input and messages get through to `window`.
    pub(crate) fn reaches(&self, window: Window) -> bool {
        let Some(creator) = window.creator() else { return true };
        let reaches = self.ours.reaches(self.processes.describe(creator.process).integrity);
        // A process that has just ended cannot be read either.
        reaches.unwrap_or_else(|| window.creator().is_none())
    }
}

#[cfg(test)]
mod tests {
    use controlfreak_core::backend::Input;
    use controlfreak_core::geometry::Rect;
    use windows::Win32::UI::WindowsAndMessaging::WINDOW_STYLE;

    use super::*;
    use crate::input::InjectedInput;
    use crate::process::privilege;
    use crate::stand_in::{StandIn, take_turn};

    #[test]
    fn a_release_is_not_confirmed_while_a_more_trusted_window_is_in_front() {
        let _turn = take_turn();
        let window = StandIn::new(Rect::new(0, 0, 50, 50), WINDOW_STYLE(0));
        window.bring_to_front();
        let release = |ours| InjectedInput::new(ours).release(&[]);
        assert_eq!(release(privilege().unwrap().integrity), Ok(()));
        let refusal = release(Integrity::Level(0)).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::HigherIntegrityTarget);
    }
}
