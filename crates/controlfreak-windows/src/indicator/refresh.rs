//! When to check that the bar and the glow still fit the displays and are still on top.

use std::time::{Duration, Instant};

pub(super) struct RefreshTimer {
    last: Instant,
}

impl RefreshTimer {
    const INTERVAL: Duration = Duration::from_millis(500);

    pub(super) fn new() -> Self {
        Self { last: Instant::now() }
    }

    pub(super) fn is_due(&mut self) -> bool {
        let due = self.remaining().is_zero();
        if due {
            self.last = Instant::now();
        }
        due
    }

    pub(super) fn remaining(&self) -> Duration {
        Self::INTERVAL.saturating_sub(self.last.elapsed())
    }
}
