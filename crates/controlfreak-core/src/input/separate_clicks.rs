//! Keeping a press from being taken for the next of a double or triple click.

use std::time::Duration;

use crate::backend::{DoubleClick, InputCode};
use crate::geometry::Point;

/// Chromium on X11 and Tk ignore the system's setting, and use this.
const FIXED_TIME: Duration = Duration::from_millis(500);

/// The default of GTK and Qt. GTK allows a triple click twice as long.
const DEFAULT_TIME: Duration = Duration::from_millis(400);

/// The distance of GTK, Qt and Tk, in logical pixels.
const FIXED_DISTANCE: f64 = 5.0;

/// An application may scale itself by this much, whatever the display's scale.
const OWN_SCALE: f64 = 2.0;

/// Windows: the times of events come from a clock that ticks every 16 ms.
const MARGIN: Duration = Duration::from_millis(20);

/// The presses of one click or drag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Presses {
    pub button: InputCode,
    pub point: Point,
    pub count: u8,
    /// No earlier than the last of them.
    pub at: Duration,
}

impl Presses {
    /// Until when a press of the same button at `point` would continue these, if it could at all.
    pub(crate) fn continued_until(
        &self,
        point: Point,
        system: DoubleClick,
        scale: f64,
    ) -> Option<Duration> {
        let reach = f64::from(system.distance).max(FIXED_DISTANCE * scale.max(OWN_SCALE));
        let distance = point.x.abs_diff(self.point.x).max(point.y.abs_diff(self.point.y));
        let time = match self.count {
            2 => 2 * system.time.max(DEFAULT_TIME),
            _ => system.time.max(FIXED_TIME),
        };
        (f64::from(distance) <= reach.ceil()).then(|| self.at + time + MARGIN)
    }
}
