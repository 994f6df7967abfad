//! The moves of a drag.

use std::time::Duration;

use super::aim::Aim;
use super::pointer::step_count;
use crate::geometry::Point;
use crate::input::events;
use crate::observe::Observer;
use crate::request::{Drag, PointSpec};
use crate::{Error, Result};

/// Drag and drop needs a few moves, and the time for two applications to agree.
pub(super) const FEWEST_STEPS: u32 = 8;

/// Toolkits keep only the last move of each frame, so the pointer rests this long for one to count.
pub(super) const REST: Duration = Duration::from_millis(20);

/// A drag ends with this many moves of one pixel. The thing to drop on may fetch the item at the
/// first moves over it and refuse a drop until then, as PCManFM does until the third.
const SLOW_MOVES: u32 = 3;

/// One move.
pub(super) struct Waypoint {
    pub point: Point,
    /// When it is due, counted from the first.
    pub due: Duration,
    /// Whether the application must see the pointer there.
    pub is_required: bool,
}

/// The moves from `start` through each of `via` to `end`.
pub(super) fn waypoints(
    start: Point,
    via: &[Point],
    end: Point,
    duration: Duration,
) -> Vec<Waypoint> {
    let last_corner = via.last().copied().unwrap_or(start);
    let pixels = distance(last_corner, end);
    let before_slow = pixels.saturating_sub(SLOW_MOVES + 1) as usize;
    let mut slow = events::path(last_corner, end, pixels).skip(before_slow);
    let corners = [via, &[slow.next().unwrap_or(end)]].concat();
    let duration = duration.saturating_sub(REST * SLOW_MOVES);
    let mut moves = at_even_speed(start, &corners, duration);
    moves.extend(slow.map(|point| Waypoint { point, due: duration, is_required: true }));
    moves
}

fn at_even_speed(start: Point, corners: &[Point], duration: Duration) -> Vec<Waypoint> {
    let starts = || [start].into_iter().chain(corners.iter().copied());
    // One more, so that a leg of no length has a share of the time too.
    let length = |(from, &to): (Point, &Point)| distance(from, to) + 1;
    let total: u32 = starts().zip(corners).map(length).sum();
    let fewest = FEWEST_STEPS.div_ceil(corners.len().try_into().unwrap_or(u32::MAX));
    let (mut moves, mut elapsed) = (Vec::new(), Duration::ZERO);
    for leg @ (from, &to) in starts().zip(corners) {
        let time = duration * length(leg) / total;
        let steps = step_count(time, fewest);
        moves.extend((1..).zip(events::path(from, to, steps)).map(|(step, point)| Waypoint {
            point,
            due: elapsed + time * step / steps,
            is_required: step == steps,
        }));
        elapsed += time;
    }
    moves
}

fn distance(from: Point, to: Point) -> u32 {
    from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))
}

/// The places on the virtual desktop that `drag` passes through after `start`.
pub(super) fn via_points(observer: &Observer<'_>, drag: &Drag, start: &Aim) -> Result<Vec<Point>> {
    let place = |point: Point| {
        let spec = match &drag.start {
            PointSpec::Image { observation_id, .. } => {
                let outside = |_| Error::invalid_arguments("The point is outside the image.");
                let [x, y] = [point.x, point.y].map(|it| it.try_into().map_err(outside));
                PointSpec::Image { observation_id: observation_id.clone(), x: x?, y: y? }
            }
            _ => PointSpec::Display { display_id: Some(start.position.display_id.clone()), point },
        };
        Ok(Aim::resolve(observer, &spec)?.point)
    };
    let numbered = |(index, &point)| place(point).map_err(|error: Error| error.with("via", index));
    drag.via.iter().enumerate().map(numbered).collect()
}
