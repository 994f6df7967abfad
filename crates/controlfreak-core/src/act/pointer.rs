//! Moving, clicking and scrolling.

use std::time::Duration;

use super::Executor;
use super::aim::Aim;
use crate::backend::{Axis, InputCode, InputEvent, Key, Modifier};
use crate::displays::Displays;
use crate::gate::{DragOrigin, Purpose, check_pointer};
use crate::geometry::Point;
use crate::input::{events, pressed_by};
use crate::request::{Click, PointSpec, Scroll};
use crate::task::POLL;
use crate::{Error, Result, elements};

/// How many points of an element are tried, if a hover keeps putting something else there.
const MOST_POINTS: u32 = 4;

impl Executor<'_> {
    pub(super) fn move_pointer(&mut self, to: &PointSpec, duration: Duration) -> Result<()> {
        let mut aim = Aim::resolve(&self.observer, to)?;
        let purpose = Purpose::Hover(aim.point);
        self.check_aim(&mut aim, purpose, &[])?;
        self.travel(&aim, duration, purpose)?;
        self.move_again_in_menu(aim.point)
    }

    pub(super) fn click(&mut self, at: &PointSpec, click: &Click) -> Result<()> {
        self.click_at(Aim::resolve(&self.observer, at)?, click)
    }

    pub(super) fn click_at(&mut self, mut aim: Aim, click: &Click) -> Result<()> {
        if self.open_menu_by_hover(&mut aim, click)? {
            return Ok(());
        }
        let button = self.task.desktop.input.button(click.button)?;
        let modifiers = self.modifiers(&click.modifiers)?;
        let batch = events::click(aim.point, button, click.count, &modifiers);
        // A long press keeps back the releases that end the batch.
        let kept_back = if click.hold.is_zero() { 0 } else { modifiers.len() + 1 };
        let (batch, release) = batch.split_at(batch.len() - kept_back);
        self.as_separate_gesture((button, aim.point, click.count), |this| {
            this.approach(&mut aim, click.duration, batch)?;
            this.note_click(aim.point);
            if release.is_empty() {
                return this.press_at(&mut aim, batch);
            }
            let origin = this.origin_at(aim.point)?;
            this.press_at(&mut aim, batch)?;
            let (point, purpose) = (aim.point, Purpose::Drag(aim.point));
            let released = this.contain(|this| {
                this.hold(click.hold, purpose)?;
                this.send(purpose, &[&[InputEvent::Move(point)], release].concat())
            });
            // Letting go where the user has taken the pointer would make it a drag.
            released.map_err(|error| this.abandon(&DragOrigin { point, ..origin }, button, error))
        })
    }

    pub(super) fn scroll(&mut self, scroll: &Scroll) -> Result<()> {
        let Scroll { ref at, delta_x, delta_y, ref modifiers, duration } = *scroll;
        let modifiers = self.modifiers(modifiers)?;
        let mut aim = Aim::resolve(&self.observer, at)?.for_wheel();
        let resolution = self.task.desktop.input.wheel_resolution();
        let [x, y] = [delta_x, delta_y].map(|delta| events::round_wheel(delta, resolution));
        (self.tally.detail.delta_x, self.tally.detail.delta_y) = (Some(x), Some(y));
        let turns = events::wheel(Axis::Vertical, y).chain(events::wheel(Axis::Horizontal, x));
        self.turn_wheel(&mut aim, duration, &modifiers, &turns.collect::<Vec<_>>())
            .inspect(|()| aim.note_wheel())
    }

    /// Brings the pointer to where `batch` will be sent, unless that would be refused anyway.
    pub(super) fn approach(
        &mut self,
        aim: &mut Aim,
        duration: Duration,
        batch: &[InputEvent],
    ) -> Result<()> {
        let purpose = Purpose::Approach(aim.point);
        self.watch_reaction_at(aim.point, batch)?;
        // A popup lists its items before it has painted them, which would count as a change.
        if aim.is_in_popup_by_pixels() {
            self.with_gates_reason(aim.point, batch, self.await_hover(aim))?;
        }
        self.check_aim(aim, purpose, batch)?;
        self.with_gates_reason(aim.point, batch, self.check_no_menu_in_the_way(aim))?;
        if self.task.desktop.input.pointer()? != aim.point {
            self.travel(aim, duration, purpose)?;
            self.await_hover(aim)?;
        }
        Ok(())
    }

    /// Sends `batch` once the aim has confirmed that the pointer is on the thing that was meant. The
    /// batch's moves go to wherever on that thing the aim has settled.
    pub(super) fn press_at(&mut self, aim: &mut Aim, batch: &[InputEvent]) -> Result<()> {
        let mut attempts = 1;
        while !self.with_gates_reason(aim.point, batch, self.confirm_at_rest(aim))? {
            if attempts == MOST_POINTS {
                return Err(elements::covered());
            }
            attempts += 1;
            self.approach(aim, Duration::ZERO, batch)?;
        }
        let at_point = |&event| match event {
            InputEvent::Move(_) => InputEvent::Move(aim.point),
            other => other,
        };
        let batch: Vec<_> = batch.iter().map(at_point).collect();
        let is_on_window = aim.check_window(&self.observer, &self.approval()?.named.window);
        self.with_gates_reason(aim.point, &batch, is_on_window)?;
        self.send(Purpose::Press(aim.point), &batch)?;
        self.tally.position = Some(aim.position.clone());
        if !pressed_by(&batch).is_empty() {
            self.observer.images.note_press(aim.point);
        }
        Ok(())
    }

    /// The codes for `modifiers` in the target's layout.
    pub(super) fn modifiers(&self, modifiers: &[Modifier]) -> Result<Vec<InputCode>> {
        if modifiers.is_empty() {
            return Ok(Vec::new());
        }
        let keys: Vec<_> = modifiers.iter().copied().map(Key::Modifier).collect();
        let window = &self.approval()?.named.window;
        let keystrokes = self.task.desktop.input.find_keys(window, &keys)?;
        let keystrokes = keystrokes.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| {
            Error::invalid_arguments("The active keyboard layout lacks one of these modifiers.")
        })?;
        Ok(events::codes_of(&keystrokes))
    }

    /// Sends one move. Windows can miss on the first move to another display, so that is sent again.
    pub(super) fn send_move(
        &mut self,
        purpose: Purpose<'_>,
        to: Point,
        displays: &Displays,
    ) -> Result<()> {
        let (input, batch) = (&self.task.desktop.input, [InputEvent::Move(to)]);
        let changes_display =
            displays.all().len() > 1 && displays.at(input.pointer()?) != displays.at(to);
        self.send(purpose, &batch)?;
        let landed = if changes_display { input.pointer()? } else { to };
        if landed == to {
            return Ok(());
        }
        self.pointer_path.push(landed);
        let corrected = self.send(purpose, &batch);
        // A pointer that stays there is not ours.
        self.pointer_path.retain(|&place| place != landed);
        corrected
    }

    /// Fails unless the pointer is on `point`, apart from the jitter of a mouse.
    pub(super) fn confirm_pointer(&self, point: Point) -> Result<()> {
        if self.await_pointer(point)? {
            return Ok(());
        }
        check_pointer(&self.task, &[point])
    }

    /// Fails, before the pointer moves, unless the aim still means what it meant.
    pub(super) fn check_aim(
        &self,
        aim: &mut Aim,
        purpose: Purpose<'_>,
        batch: &[InputEvent],
    ) -> Result<()> {
        let checked = aim.check_window(&self.observer, &self.approval()?.named.window);
        let checked = checked.and_then(|()| aim.confirm_before_moving(&self.observer));
        checked.or_else(|error| self.check_events(purpose, batch).and(Err(error)))
    }

    /// Where the gate would refuse a press too, its reason is the more useful one.
    fn with_gates_reason<T>(
        &self,
        at: Point,
        batch: &[InputEvent],
        outcome: Result<T>,
    ) -> Result<T> {
        outcome.or_else(|error| self.check_events(Purpose::Press(at), batch).and(Err(error)))
    }

    pub(super) fn travel(
        &mut self,
        aim: &Aim,
        duration: Duration,
        purpose: Purpose<'_>,
    ) -> Result<()> {
        let (from, started) = (self.task.desktop.input.pointer()?, self.task.now());
        let (steps, displays) = (step_count(duration, 1), self.task.displays()?);
        for (step, point) in (1..).zip(events::path(from, aim.point, steps)) {
            let (due, is_last) = (started + duration * step / steps, step == steps);
            // A straight line between two displays may leave both; a slow system skips ahead.
            if is_last || (displays.at(point).is_some() && self.task.now() <= due) {
                self.task.sleep_until(due)?;
                self.send_move(purpose, point, &displays)?;
            }
        }
        self.confirm_pointer(aim.point)?;
        // Wine cannot move X's pointer while a menu holds it, and soon reports the old place again.
        self.pointer_path.push(from);
        self.tally.position = Some(aim.position.clone());
        Ok(())
    }
}

/// How many moves make a smooth movement of this length.
pub(super) fn step_count(duration: Duration, at_least: u32) -> u32 {
    u32::try_from(duration.as_millis() / POLL.as_millis()).unwrap_or(u32::MAX).max(at_least)
}
