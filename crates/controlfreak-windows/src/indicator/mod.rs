//! The glow, the bar and the watch for Esc, and keeping the first two out of captures.

mod bar;
mod escape;
mod glow;
mod lettering;
mod pane;
mod presence;
mod probe;
mod unveil;

use std::time::{Duration, Instant};

pub(crate) use self::bar::SessionBar;
pub(crate) use self::glow::EdgePainter;
pub(crate) use self::unveil::{capture_beneath, sample_around};

/// The class of every window of every ControlFreak server.
pub(crate) const CLASS_NAME: &str = "ControlFreakIndicator";

/// Spaces out the upkeep of what is on show: following the displays, and staying on top.
struct Upkeep {
    last: Instant,
}

impl Upkeep {
    const INTERVAL: Duration = Duration::from_millis(500);

    fn new() -> Self {
        Self { last: Instant::now() }
    }

    fn is_due(&mut self) -> bool {
        let due = self.remaining().is_zero();
        if due {
            self.last = Instant::now();
        }
        due
    }

    fn remaining(&self) -> Duration {
        Self::INTERVAL.saturating_sub(self.last.elapsed())
    }
}
