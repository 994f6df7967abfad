//! A backend call that does not return until the test lets it.

use std::sync::Arc;

use controlfreak_core::time::Signal;

use super::{Call, ScriptedDesktop};
use crate::PATIENCE;

/// Holds a call up until this is dropped.
pub struct Blockage {
    arrived: Arc<Signal>,
    cleared: Arc<Signal>,
}

impl ScriptedDesktop {
    /// Holds the next `call` up.
    pub fn block_at(&self, call: Call) -> Blockage {
        let blockage = Blockage { arrived: Arc::default(), cleared: Arc::default() };
        let (arrived, cleared) = (blockage.arrived.clone(), blockage.cleared.clone());
        self.at_nth(call, 1, move |_| {
            arrived.raise();
            cleared.wait(0, PATIENCE);
            None
        });
        blockage
    }
}

impl Blockage {
    /// Waits until the call is being held up.
    #[track_caller]
    pub fn await_arrival(&self) {
        assert!(self.arrived.wait(0, PATIENCE), "the call was never made");
    }
}

impl Drop for Blockage {
    fn drop(&mut self) {
        self.cleared.raise();
    }
}
