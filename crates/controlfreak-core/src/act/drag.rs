//! Dragging, within a window or from one to another.

use std::time::Duration;

use super::Executor;
use super::aim::Aim;
use super::stroke::{FEWEST_STEPS, REST, Waypoint, via_points, waypoints};
use crate::backend::{DRAG_RETURN_TIME, InputCode, InputEvent};
use crate::error::Mismatch;
use crate::gate::{DragOrigin, Purpose};
use crate::geometry::{Point, Rect};
use crate::input::events;
use crate::request::Drag;
use crate::targets::Reference;
use crate::{Error, Result};

const DEFAULT_DURATION: Duration = Duration::from_millis(200);

/// How long to wait for an application to follow the pointer. Some answer nothing during a drag.
const PING_LIMIT: Duration = Duration::from_millis(50);

/// How near the pointer comes before the thing to drop on may react to it.
const DROP_REACH: u32 = 60;

impl Executor<'_> {
    pub(super) fn drag(&mut self, drag: &Drag) -> Result<()> {
        let (task, observer) = (self.task, self.observer);
        let mut start = Aim::resolve(&observer, &drag.start)?;
        let mut end = Aim::resolve(&observer, &drag.end)?.at_side(&observer, drag.end_side)?;
        let via = via_points(&observer, drag, &start)?;
        let drop = drag.end_target_ref.as_ref();
        let drop = drop.map(|id| observer.targets.get(&task, id)).transpose()?;
        let drop = drop.as_deref();
        let mut held = self.modifiers(&drag.modifiers)?;
        let button = task.desktop.input.button(drag.button)?;
        held.push(button);

        self.check(Purpose::Approach(start.point))?;
        self.check_not_frame(start.point)?;
        self.check_end(&mut end, drop)?;
        for (index, &point) in via.iter().enumerate() {
            self.check(on_the_way(point, drop)).map_err(|error| error.with("via", index))?;
        }
        let press: Vec<_> =
            [InputEvent::Move(start.point)].into_iter().chain(events::press(&held)).collect();
        let origin = self.origin_at(start.point)?;
        self.as_separate_gesture((button, start.point, 1), |this| {
            this.approach(&mut start, Duration::ZERO, &press)?;
            this.press_at(&mut start, &press)
        })?;
        observer.images.note_edit(task.now());

        let release: Vec<_> =
            [InputEvent::Move(end.point)].into_iter().chain(events::release(&held)).collect();
        let duration = drag.duration.unwrap_or(DEFAULT_DURATION);
        let dropped = self.contain(|this| {
            if !drag.hold.is_zero() {
                this.prepare_crash_return(&origin)?;
                this.hold(drag.hold, Purpose::Drag(start.point))?;
            }
            this.move_to_end(&origin, &via, &end, drop, duration)?;
            this.send(at_end(end.point, drop), &release)
        });
        self.tally.position = Some(end.position);
        dropped.map_err(|error| self.abandon(&origin, button, error))?;
        // This fails only if no guardian is running, and then none moves the pointer.
        self.ledger.set_crash_return(&*task.desktop.input, None).ok();
        task.desktop.input.confirm_drag_ended(&origin.window)?;
        self.check_drop_accepted()
    }

    /// Its source may still act on a declined drop, as a browser opens a window for a tab.
    fn check_drop_accepted(&mut self) -> Result<()> {
        let declined = "the window there did not take the item";
        let outcome = match self.task.desktop.input.was_drop_declined() {
            Ok(true) => Err(Error::platform("Dropping", declined).with("reason", "drop_declined")),
            other => other.map(drop),
        };
        outcome.inspect_err(|_| self.tally.is_uncertain = true)
    }

    pub(super) fn origin_at(&self, point: Point) -> Result<DragOrigin> {
        let window = self.task.inspect(self.task.desktop.windows.window_at(point)?)?;
        Ok(DragOrigin { point, window: window.ok_or(Mismatch::PointOutsideTarget)? })
    }

    /// Takes the pointer back before cleanup lets go, so that nothing is dropped on the way. Where
    /// that cannot be done, the result says where the drop was.
    pub(super) fn abandon(
        &mut self,
        origin: &DragOrigin,
        button: InputCode,
        error: Error,
    ) -> Error {
        // With a modifier still down, letting go would copy or link the item where it is.
        self.ledger.release_last(button);
        let returned = self.return_to(origin, button).ok().flatten();
        let here = returned.or_else(|| self.task.desktop.input.pointer().ok());
        self.tally.position = here.and_then(|it| Some(Aim::at(&self.observer, it).ok()?.position));
        if returned.is_some() {
            return error;
        }
        error.adding("The button was let go at `position`, and may have dropped something there.")
    }

    /// This is cleanup: it goes ahead after a stop, and can only move the pointer, to one place.
    fn return_to(&self, origin: &DragOrigin, button: InputCode) -> Result<Option<Point>> {
        let desktop = self.task.desktop;
        if desktop.input.held(&[])?.iter().all(|held| held.code != button) {
            return Ok(None);
        }
        let Some(point) = origin.place_to_let_go(&self.gate)? else { return Ok(None) };
        desktop.input.return_pointer(point)?;
        desktop.windows.ping(origin.window.handle, PING_LIMIT).ok();
        self.task.clock.sleep(DRAG_RETURN_TIME);
        // The user's hand may be on the mouse.
        if desktop.input.pointer()? != point {
            desktop.input.return_pointer(point)?;
        }
        self.gate.user.note_sent(self.task.now(), Some(point));
        Ok(Some(point))
    }

    fn check_not_frame(&self, point: Point) -> Result<()> {
        let windows = &self.task.desktop.windows;
        if let Some(window) = windows.window_at(point)?
            && windows.is_frame_at(window, point)?
        {
            return Err(moves_window());
        }
        Ok(())
    }

    fn check_end(&self, end: &mut Aim, drop: Option<&Reference>) -> Result<()> {
        self.check(at_end(end.point, drop)).map_err(|error| match error.mismatch {
            Some(Mismatch::PointOutsideTarget) if drop.is_none() => {
                error.adding("To drop on another window, pass its id as `end_target_ref`.")
            }
            _ => error,
        })?;
        end.check_window(&self.observer, &drop.unwrap_or(&self.approval()?.named).window)?;
        end.confirm_before_moving(&self.observer)
    }

    fn move_to_end(
        &mut self,
        origin: &DragOrigin,
        via: &[Point],
        end: &Aim,
        drop: Option<&Reference>,
        duration: Duration,
    ) -> Result<()> {
        self.await_applications(None)?;
        let (started, displays) = (self.task.now(), self.task.displays()?);
        let moves = waypoints(origin.point, via, end.point, duration);
        let (to, mut sent) = (end.point, 0);
        let surroundings = Rect::new(to.x, to.y, 1, 1).grown(end.extent().max(DROP_REACH));
        let mut is_near = surroundings.contains(origin.point);
        for (count, &Waypoint { point, due, is_required }) in (1..).zip(&moves) {
            let due = started + due;
            let may_skip = sent >= FEWEST_STEPS && self.task.now() > due;
            if !is_required && (may_skip || displays.at(point).is_none()) {
                continue;
            }
            self.task.sleep_until(due)?;
            // The last look before the drag itself can have moved what it is to drop on.
            if !is_near && surroundings.contains(point) {
                is_near = true;
                end.confirm_drop(&self.observer, false)?;
            }
            self.prepare_crash_return(origin)?;
            self.send_move(on_the_way(point, drop), point, &displays)?;
            sent += 1;
            if is_required && count < moves.len() {
                self.rest_at(point, origin, drop)?;
            } else if duration < DEFAULT_DURATION {
                self.await_applications(None)?;
            }
        }
        self.confirm_pointer(to)?;
        self.await_applications(drop)?;
        end.confirm_drop(&self.observer, true)
    }

    /// The guardian looks at no window, so it is told at each step.
    fn prepare_crash_return(&mut self, origin: &DragOrigin) -> Result<()> {
        let place = origin.place_to_let_go(&self.gate)?;
        self.ledger.set_crash_return(&*self.task.desktop.input, place)
    }

    /// Waits until the applications have seen the pointer at `point`.
    fn rest_at(&self, point: Point, origin: &DragOrigin, drop: Option<&Reference>) -> Result<()> {
        self.await_applications(drop)?;
        self.task.sleep_until(self.task.now() + REST)?;
        self.task.desktop.input.await_reaction(&origin.window, Some(point), PING_LIMIT);
        Ok(())
    }

    /// Lets the source, and then the drop window and the source again, take in the last move.
    fn await_applications(&self, drop: Option<&Reference>) -> Result<()> {
        let source = self.approval()?.named.window.handle;
        let exchange = drop.into_iter().flat_map(|drop| [drop.window.handle, source]);
        for window in [source].into_iter().chain(exchange) {
            self.task.desktop.windows.ping(window, PING_LIMIT)?;
        }
        Ok(())
    }
}

pub(super) fn moves_window() -> Error {
    let message = "That drag would move or resize the window. Use `arrange_window`.";
    Error::invalid_arguments(message).with("reason", "window_frame")
}

fn on_the_way(point: Point, drop: Option<&Reference>) -> Purpose<'_> {
    drop.map_or(Purpose::Drag(point), Purpose::DragTowards)
}

fn at_end(point: Point, drop: Option<&Reference>) -> Purpose<'_> {
    drop.map_or(Purpose::Drag(point), |drop| Purpose::Drop(drop, point))
}
