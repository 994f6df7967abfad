//! Injected time, and waiting on events.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// The source of time for every rule.
pub trait Clock: Send + Sync {
    /// Time since a fixed moment. It never goes back, and it counts time spent suspended.
    fn now(&self) -> Duration;

    /// Blocks until `signal` has been raised past `seen`, or for `timeout`.
    ///
    /// A test clock moves its own time forward instead.
    fn wait(&self, signal: &Signal, seen: u64, timeout: Duration) {
        signal.wait(seen, timeout);
    }
}

/// Counts occurrences of something, and wakes those who wait for the next.
#[derive(Debug, Default)]
pub struct Signal {
    count: Mutex<u64>,
    raised: Condvar,
}

impl Signal {
    /// Records one occurrence.
    pub fn raise(&self) {
        *self.count.lock() += 1;
        self.raised.notify_all();
    }

    /// The number of occurrences so far.
    pub fn count(&self) -> u64 {
        *self.count.lock()
    }

    /// Blocks until the count is past `seen`, or for `timeout` of real time. Says whether it is.
    pub fn wait(&self, seen: u64, timeout: Duration) -> bool {
        let mut count = self.count.lock();
        self.raised.wait_while_for(&mut count, |count| *count <= seen, timeout);
        *count > seen
    }
}
