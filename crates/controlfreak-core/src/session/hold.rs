//! How long a session stays open after an action.

use std::collections::VecDeque;
use std::time::Duration;

const AFTER_ONE_ACTION: Duration = Duration::from_secs(8);
const AFTER_TWO_ACTIONS: Duration = Duration::from_secs(20);
const SHORTEST_LONG_HOLD: Duration = Duration::from_secs(45);
const LONGEST_LONG_HOLD: Duration = Duration::from_mins(2);
const RECENT_GAPS: usize = 8;

/// The user's choices for the hold.
#[derive(Clone, Copy)]
pub(crate) struct HoldLimits {
    /// Replaces the default lengths.
    pub fixed: Option<Duration>,
    pub longest: Duration,
}

/// Learns a client's pace, so that its thinking time does not make the glow blink.
pub(super) struct Hold {
    limits: HoldLimits,
    is_explicit: bool,
    expected: Option<Duration>,
    last_action_ended: Option<Duration>,
    gaps: VecDeque<Duration>,
}

impl Hold {
    pub(super) fn new(limits: HoldLimits) -> Self {
        let gaps = VecDeque::new();
        Self { limits, is_explicit: false, expected: None, last_action_ended: None, gaps }
    }

    pub(super) fn begin(&mut self, expected: Option<Duration>) {
        (self.is_explicit, self.expected) = (true, expected);
    }

    pub(super) fn record_action(&mut self, started: Duration, ended: Duration) {
        if let Some(previous) = self.last_action_ended.replace(ended) {
            self.gaps.push_front(started.saturating_sub(previous));
            self.gaps.truncate(RECENT_GAPS);
        }
    }

    pub(super) fn length(&self) -> Duration {
        let default = || match self.gaps.len() {
            0 | 1 if self.is_explicit => SHORTEST_LONG_HOLD,
            0 => AFTER_ONE_ACTION,
            1 => AFTER_TWO_ACTIONS,
            _ => (self.median_gap() * 4).clamp(SHORTEST_LONG_HOLD, LONGEST_LONG_HOLD),
        };
        self.expected.or(self.limits.fixed).unwrap_or_else(default).min(self.limits.longest)
    }

    fn median_gap(&self) -> Duration {
        let mut gaps = Vec::from(self.gaps.clone());
        gaps.sort_unstable();
        (gaps[(gaps.len() - 1) / 2] + gaps[gaps.len() / 2]) / 2
    }
}
