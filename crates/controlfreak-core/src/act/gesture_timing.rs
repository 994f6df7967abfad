//! The pauses without which an application would take a gesture for another.

use std::time::Duration;

use super::Executor;
use super::aim::Aim;
use crate::Result;
use crate::backend::{InputCode, InputEvent};
use crate::gate::{Batch, Purpose};
use crate::geometry::Point;
use crate::input::{Presses, events};

/// A browser adds up the notches of one frame, and then scrolls by no more than the pane's size.
const NOTCH_INTERVAL: Duration = Duration::from_millis(20);

impl Executor<'_> {
    /// Runs `press`, which presses `button` `count` times at `point`, once that can no longer be
    /// taken together with the click or drag before it.
    pub(super) fn as_separate_gesture(
        &mut self,
        (button, point, count): (InputCode, Point, u8),
        press: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let last = *self.gate.last_presses.lock();
        if let Some(last) = last.filter(|last| last.button == button) {
            let system = self.task.desktop.input.double_click()?;
            let scale = self.task.displays()?.at(point).map_or(1.0, |display| display.scale);
            if let Some(until) = last.continued_until(point, system, scale) {
                self.task.sleep_until(until)?;
            }
        }
        let presses_before = self.ledger.presses();
        let outcome = press(self);
        if self.ledger.presses() > presses_before {
            let presses = Presses { button, point, count, at: self.task.now() };
            *self.gate.last_presses.lock() = Some(presses);
        }
        outcome
    }

    /// Brings the pointer to `aim` and sends the wheel's `turns`, with `modifiers` held: at once,
    /// or apart for a browser.
    pub(super) fn turn_wheel(
        &mut self,
        aim: &mut Aim,
        duration: Duration,
        modifiers: &[InputCode],
        turns: &[InputEvent],
    ) -> Result<()> {
        let (point, input) = (aim.point, &self.task.desktop.input);
        let window = &self.approval()?.named.window;
        let is_paced = turns.len() > 1 && input.miscounts_notches_at(window, point);
        let (first, rest) = turns.split_at(if is_paced { 1 } else { turns.len() });
        let press: Vec<_> = events::press(modifiers).collect();
        let release: Vec<_> = events::release(modifiers).collect();
        let release_if = |is_last| if is_last { &release[..] } else { &[] };
        let batch =
            [&[InputEvent::Move(point)], &press[..], first, release_if(rest.is_empty())].concat();
        self.approach(aim, duration, &batch)?;
        if input.prepares_wheel() {
            let checked = Batch { events: &batch, ours: self.ledger.held() };
            input.prepare_wheel(self.gate.authorize_wheel(
                self.approval()?,
                aim.point,
                checked,
            )?)?;
        }
        self.press_at(aim, &batch)?;
        // What was aimed at is now scrolling away, so only the window is checked.
        for (count, &turn) in (1..).zip(rest) {
            self.check_responding()?;
            self.task.sleep_until(self.task.now() + NOTCH_INTERVAL)?;
            let batch =
                [&[InputEvent::Move(point), turn], release_if(count == rest.len())].concat();
            self.send(Purpose::Press(point), &batch)?;
        }
        Ok(())
    }
}
