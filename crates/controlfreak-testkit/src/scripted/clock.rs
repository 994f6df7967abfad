//! Virtual time: whoever waits moves it forward, and what was scheduled happens on the way.

use std::time::Duration;

use controlfreak_core::time::{Clock, Signal};

use super::ScriptedDesktop;

impl ScriptedDesktop {
    /// Lets `duration` pass.
    pub fn advance(&self, duration: Duration) {
        self.wait(&Signal::default(), 0, duration);
    }
}

impl Clock for ScriptedDesktop {
    fn now(&self) -> Duration {
        self.with(|world| world.now)
    }

    fn wait(&self, signal: &Signal, seen: u64, timeout: Duration) {
        let deadline = self.now().saturating_add(timeout);
        while signal.count() <= seen && self.with(|world| world.run_next_timer(deadline)) {}
    }

    fn sleep(&self, duration: Duration) {
        self.advance(duration);
    }
}
