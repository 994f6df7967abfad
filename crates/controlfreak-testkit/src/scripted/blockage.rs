//! A backend call that does not return until the test lets it.

use std::sync::Arc;

use controlfreak_core::time::Signal;

use super::{Call, ScriptedDesktop};
use crate::WAIT_LIMIT;

/// Holds a call up until this is dropped.
pub struct Blockage {
    arrived: Arc<Signal>,
    cleared: Arc<Signal>,
}

impl ScriptedDesktop {
    /// Holds the next `call` up.
    pub fn block_at(&self, call: Call) -> Blockage {
        self.block_at_nth(call, 1)
    }

    /// Holds the `nth` `call` from now up, counting from 1.
    pub fn block_at_nth(&self, call: Call, nth: usize) -> Blockage {
        let blockage = Blockage { arrived: Arc::default(), cleared: Arc::default() };
        let (arrived, cleared) = (blockage.arrived.clone(), blockage.cleared.clone());
        self.at_nth(call, nth, move |_| {
            arrived.raise();
            cleared.wait(0, WAIT_LIMIT);
            None
        });
        blockage
    }
}

impl Blockage {
    /// Waits until the call is being held up.
    #[track_caller]
    pub fn await_arrival(&self) {
        assert!(self.arrived.wait(0, WAIT_LIMIT), "the call was never made");
    }
}

impl Drop for Blockage {
    fn drop(&mut self) {
        self.cleared.raise();
    }
}
