//! Dragging, within a window or from one to another.

use std::sync::LazyLock;
use std::time::Duration;

use super::Executor;
use super::aim::Aim;
use super::pointer::step_count;
use crate::backend::InputEvent;
use crate::call::Call;
use crate::error::Mismatch;
use crate::gate::Purpose;
use crate::geometry::Point;
use crate::input::events;
use crate::request::Drag;
use crate::targets::Reference;
use crate::task::Task;
use crate::{Error, Result};

/// Drag and drop needs a few moves, and the time for two applications to agree.
const FEWEST_STEPS: u32 = 8;
const DEFAULT_DURATION: Duration = Duration::from_millis(200);

/// How long to wait for an application to follow the pointer. Some answer nothing during a drag.
const PING_LIMIT: Duration = Duration::from_millis(50);

/// How long taking an abandoned drag back to its start may take.
const RETURN_LIMIT: Duration = Duration::from_secs(1);

impl Executor<'_> {
    pub(super) fn drag(&mut self, drag: &Drag) -> Result<()> {
        let (task, observer) = (self.task, self.observer);
        let mut start = Aim::resolve(&observer, &drag.start)?;
        let end = Aim::resolve(&observer, &drag.end)?;
        let drop = drag.end_target_ref.as_ref();
        let drop = drop.map(|id| observer.targets.get(&task, id)).transpose()?;
        let drop = drop.as_deref();
        let mut held = self.modifiers(&drag.modifiers)?;
        held.push(task.desktop.input.button(drag.button)?);

        self.check(Purpose::Approach(start.point))?;
        self.check_not_frame(start.point)?;
        self.check_end(&end, drop)?;
        let press: Vec<_> =
            [InputEvent::Move(start.point)].into_iter().chain(events::press(&held)).collect();
        self.approach(&start, Duration::ZERO, &press)?;
        self.press_at(&mut start, &press)?;

        let release: Vec<_> =
            [InputEvent::Move(end.point)].into_iter().chain(events::release(&held)).collect();
        let duration = drag.duration.unwrap_or(DEFAULT_DURATION);
        let dropped = self
            .move_to_end(start.point, end.point, drop, duration)
            .and_then(|()| self.send(at_end(end.point, drop), &release));
        self.tally.position = Some(end.position);
        dropped.map_err(|error| self.abandon(start, drop.is_some(), error))
    }

    /// Takes the pointer back before cleanup lets go, so that nothing is dropped on the way. Where
    /// that is not allowed, the result says where the drop was.
    fn abandon(&mut self, start: Aim, has_drop_window: bool, error: Error) -> Error {
        self.tally.position = None;
        if self.tally.is_uncertain || self.ledger.held().is_empty() {
            return error;
        }
        // A mismatch ends all input for the target, but may be the drop window's.
        let may_return = has_drop_window || error.mismatch.is_none();
        if may_return && self.return_to(start.point).is_ok() {
            self.tally.position = Some(start.position);
            return error;
        }
        let here = self.task.desktop.input.pointer().and_then(|it| Aim::at(&self.observer, it));
        self.tally.position = here.ok().map(|here| here.position);
        error.adding("The drag let go at `position`, and may have dropped something there.")
    }

    /// Goes ahead after a cancellation, the time limit or the user's modifier, but not after a stop.
    fn return_to(&mut self, start: Point) -> Result<()> {
        static UNCANCELLED: LazyLock<Call> = LazyLock::new(Call::new);
        let task = self.task;
        self.set_task(Task { call: &UNCANCELLED, deadline: task.now() + RETURN_LIMIT, ..task });
        self.gate.presses_at_start = None;
        self.pointer_path.clear();
        let returned = self.send(Purpose::Hover(start), &[InputEvent::Move(start)]);
        self.set_task(task);
        returned?;
        self.await_applications(None).ok();
        Ok(())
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

    fn check_end(&self, end: &Aim, drop: Option<&Reference>) -> Result<()> {
        self.check(at_end(end.point, drop)).map_err(|error| match error.mismatch {
            Some(Mismatch::PointOutsideTarget) if drop.is_none() => {
                error.adding("To drop on another window, pass its id as `end_target_ref`.")
            }
            _ => error,
        })?;
        end.check_window(&self.observer, &drop.unwrap_or(&self.approval()?.named).window)
    }

    fn move_to_end(
        &mut self,
        from: Point,
        to: Point,
        drop: Option<&Reference>,
        duration: Duration,
    ) -> Result<()> {
        self.await_applications(None)?;
        let (started, displays) = (self.task.now(), self.task.displays()?);
        let steps = step_count(duration, FEWEST_STEPS);
        let mut sent = 0;
        for (step, point) in (1..).zip(events::path(from, to, steps)) {
            let due = started + duration * step / steps;
            let may_skip = sent >= FEWEST_STEPS && self.task.now() > due;
            if step < steps && (may_skip || displays.at(point).is_none()) {
                continue;
            }
            self.task.sleep_until(due)?;
            self.send(
                drop.map_or(Purpose::Drag(point), Purpose::DragTowards),
                &[InputEvent::Move(point)],
            )?;
            sent += 1;
            if duration < DEFAULT_DURATION {
                self.await_applications(None)?;
            }
        }
        self.confirm_pointer(to)?;
        self.await_applications(drop)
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

fn at_end(point: Point, drop: Option<&Reference>) -> Purpose<'_> {
    drop.map_or(Purpose::Drag(point), |drop| Purpose::Drop(drop, point))
}
