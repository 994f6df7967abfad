//! Dragging, within a window or from one to another.

use std::sync::LazyLock;
use std::time::Duration;

use super::Executor;
use super::point::Aim;
use super::pointer::step_count;
use crate::backend::InputEvent;
use crate::engine::Call;
use crate::gate::Purpose;
use crate::geometry::Point;
use crate::input::events;
use crate::request::Drag;
use crate::targets::{Mismatch, Reference};
use crate::task::Task;
use crate::{Error, Result};

/// Drag and drop needs a few moves, and the time for two applications to agree.
const FEWEST_STEPS: u32 = 8;
const DEFAULT_DURATION: Duration = Duration::from_millis(200);

/// How long to wait for an application to follow the pointer. Some answer nothing during a drag.
const FOLLOW: Duration = Duration::from_millis(50);

/// How long taking an abandoned drag back to its start may take.
const RETURN_LIMIT: Duration = Duration::from_secs(1);

impl Executor<'_> {
    pub(super) fn drag(&mut self, drag: &Drag) -> Result<()> {
        let task = self.task;
        let (start, end) = (Aim::resolve(&task, &drag.start)?, Aim::resolve(&task, &drag.end)?);
        let drop = drag.end_target_ref.as_ref();
        let drop = drop.map(|id| task.state.references.lock().get(id, task.now())).transpose()?;
        let drop = drop.as_deref();
        let mut held = self.modifiers(&drag.modifiers)?;
        held.push(task.desktop.input.button(drag.button)?);

        self.clear(Purpose::Approach(start.point))?;
        self.check_not_frame(start.point)?;
        self.check_end(&end, drop)?;
        let press: Vec<_> =
            [InputEvent::Move(start.point)].into_iter().chain(events::press(&held)).collect();
        self.approach(&start, Duration::ZERO, &press)?;
        self.press_at(&start, &press)?;

        let release: Vec<_> =
            [InputEvent::Move(end.point)].into_iter().chain(events::release(&held)).collect();
        let duration = drag.duration.unwrap_or(DEFAULT_DURATION);
        let carried = self
            .carry(start.point, end.point, drop, duration)
            .and_then(|()| self.send(at_end(end.point, drop), &release));
        self.tally.position = Some(end.position);
        carried.map_err(|error| self.abandon(start, drop.is_some(), error))
    }

    /// Takes the pointer back before cleanup lets go, so that nothing is dropped on the way. Where
    /// that is not allowed, the result says where the drop was.
    fn abandon(&mut self, start: Aim, has_drop_window: bool, mut error: Error) -> Error {
        self.tally.position = None;
        if self.tally.is_uncertain || self.ledger.held().is_empty() {
            return error;
        }
        // A mismatch ends all input for the target, but may be the drop window's.
        let may_return = has_drop_window || Mismatch::of(&error).is_none();
        if may_return && self.return_to(start.point).is_ok() {
            self.tally.position = Some(start.position);
            return error;
        }
        let here = self.task.desktop.input.pointer().and_then(|it| Aim::at(&self.task, it));
        self.tally.position = here.ok().map(|here| here.position);
        error.message += " The drag let go at `position`, and may have dropped something there.";
        error
    }

    /// Goes ahead after a cancellation, the time limit or the user's modifier, but not after a stop.
    fn return_to(&mut self, start: Point) -> Result<()> {
        static UNCANCELLED: LazyLock<Call> = LazyLock::new(Call::new);
        let task = self.task;
        self.task = Task { call: &UNCANCELLED, deadline: task.now() + RETURN_LIMIT, ..task };
        let returned = self.send(Purpose::Hover(start), &[InputEvent::Move(start)]);
        self.task = task;
        returned?;
        self.await_followers(None).ok();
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
        self.clear(at_end(end.point, drop)).map_err(|mut error| {
            if drop.is_none() && Mismatch::of(&error) == Some(Mismatch::PointOutsideTarget) {
                error.message += " To drop on another window, pass its id as `end_target_ref`.";
            }
            error
        })?;
        end.check_grounds(&self.task, &drop.unwrap_or(&self.approval()?.named).window)
    }

    fn carry(
        &mut self,
        from: Point,
        to: Point,
        drop: Option<&Reference>,
        duration: Duration,
    ) -> Result<()> {
        self.await_followers(None)?;
        let (started, layout) = (self.task.now(), self.task.layout()?);
        let steps = step_count(duration, FEWEST_STEPS);
        let mut sent = 0;
        for (step, point) in (1..).zip(events::path(from, to, steps)) {
            let due = started + duration * step / steps;
            let may_skip = sent >= FEWEST_STEPS && self.task.now() > due;
            if step < steps && (may_skip || layout.at(point).is_none()) {
                continue;
            }
            self.task.sleep_until(due)?;
            self.send(
                drop.map_or(Purpose::Drag(point), Purpose::Carry),
                &[InputEvent::Move(point)],
            )?;
            sent += 1;
            if duration < DEFAULT_DURATION {
                self.await_followers(None)?;
            }
        }
        self.confirm_pointer(to)?;
        self.await_followers(drop)
    }

    /// Lets the source, and then the drop window and the source again, take in the last move.
    fn await_followers(&self, drop: Option<&Reference>) -> Result<()> {
        let source = self.approval()?.named.window.handle;
        let exchange = drop.into_iter().flat_map(|drop| [drop.window.handle, source]);
        for window in [source].into_iter().chain(exchange) {
            self.task.desktop.windows.ping(window, FOLLOW)?;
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
