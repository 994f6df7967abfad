//! Whether this server may send a window input at all.

use super::Gate;
use crate::backend::{Integrity, ShellPart, WindowFacts, WindowRole};
use crate::{Error, ErrorCode, Result};

impl Gate<'_> {
    /// Fails if the user has ruled `window` out, or if it has more rights than this server.
    pub(crate) fn check_rights(&self, window: &WindowFacts) -> Result<()> {
        self.targets.policy.check_usable(window)?;
        self.check_integrity(window)
    }

    /// Windows: while a more trusted window is in front, all input is discarded, wherever it is
    /// aimed, and every key reads as up.
    pub(crate) fn check_input_arrives(&self) -> Result<()> {
        if self.integrity == Integrity::NotApplicable {
            return Ok(());
        }
        let Some(front) = self.task.foreground()? else { return Ok(()) };
        // The bare background has no process whose rights could be read.
        let is_background = front.role == WindowRole::Shell(ShellPart::Desktop)
            && front.process.integrity == Integrity::Unreadable;
        if is_background {
            return Ok(());
        }
        self.check_integrity(&front).map_err(|error| {
            let message = "Windows discards all input while the window in front has more rights \
                           than this server. Ask the user to click another window.";
            Error::new(error.code, message)
        })
    }

    /// Windows drops input for a more trusted process and reports success, so this is asked first.
    pub(super) fn check_integrity(&self, window: &WindowFacts) -> Result<()> {
        window.processes().try_for_each(|process| match self.integrity.reaches(process.integrity) {
            Some(true) => Ok(()),
            Some(false) => Err(Error::new(
                ErrorCode::HigherIntegrityTarget,
                "That window runs with more rights than this server. Ask the user to do this step.",
            )),
            None => Err(Error::new(
                ErrorCode::TargetIntegrityUnavailable,
                "The rights of that window's process cannot be read. Ask the user to do this step.",
            )),
        })
    }
}
