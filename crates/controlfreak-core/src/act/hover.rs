//! Waiting for an application to react to the pointer's arrival.

use std::time::Duration;

use super::Executor;
use super::aim::{Aim, window_at};
use crate::Result;

/// Toolkits lay out and paint at the display's next refresh, and browsers take the move in then.
const FRAME: Duration = Duration::from_millis(17);

/// How long a browser takes from the move to the picture of its effect.
const BROWSER_PAINT: Duration = Duration::from_millis(60);

const LOOK_INTERVAL: Duration = Duration::from_millis(2);

impl Executor<'_> {
    /// Returns once a control that the hover shows would be under the pointer.
    pub(super) fn await_hover(&self, aim: &Aim) -> Result<()> {
        if !aim.has_subject() {
            return Ok(());
        }
        let (task, arrived) = (self.task, self.task.now());
        let window = window_at(&self.observer, aim.point)?;
        self.responds(window.handle)?;
        // An application that was slow to answer will be slow to react.
        let slack = task.now().saturating_sub(arrived) * 3;
        let Some(before) = aim.before_hover() else {
            return task.sleep_until(arrived + FRAME + slack);
        };
        let is_browser = task.desktop.input.is_browser_at(&window, aim.point);
        let limit = slack + if is_browser { BROWSER_PAINT } else { FRAME };
        let is_repainted =
            || Ok(before.is_repainted(&self.observer, &window, aim.point)?.then_some(()));
        if task.poll(limit, LOOK_INTERVAL, is_repainted)?.is_some() && is_browser {
            // That frame may have been under way before the move.
            task.sleep_until(task.now() + FRAME + slack)?;
        }
        self.responds(window.handle).map(drop)
    }
}
