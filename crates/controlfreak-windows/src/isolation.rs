//! Whether Windows lets our messages through to a window. It discards those for a more trusted one.

use controlfreak_core::backend::Integrity;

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

    /// Whether our messages get through to `window`.
    pub(crate) fn reaches(&self, window: Window) -> bool {
        let Some(creator) = window.creator() else { return true };
        let reaches = self.ours.reaches(self.processes.describe(creator.process).integrity);
        // A process that has just ended cannot be read either.
        reaches.unwrap_or_else(|| window.creator().is_none())
    }
}
