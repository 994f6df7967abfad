//! Waiting for an application to react to input, above all to the pointer's arrival.

use std::time::Duration;

use super::Executor;
use super::aim::{Aim, window_at};
use crate::Result;
use crate::backend::WindowFacts;
use crate::gate::Purpose;
use crate::geometry::Point;
use crate::observe::Content;

/// Toolkits lay out and paint at the display's next refresh, and browsers take the move in then.
const FRAME: Duration = Duration::from_millis(17);

/// How many frames a browser takes from the move to the picture of its effect.
const BROWSER_FRAMES: u32 = 3;

/// How long one hover waits for an application that keeps working, as a game does.
const WORK_LIMIT: Duration = Duration::from_millis(250);

/// How long a press waits for a browser that is still at work after that.
const BROWSER_WORK_LIMIT: Duration = Duration::from_secs(1);

/// A playing video leaves its browser idle more often than this.
const VIDEO_FRAME: Duration = Duration::from_millis(35);

const LOOK_INTERVAL: Duration = Duration::from_millis(2);

impl Executor<'_> {
    /// [`Aim::confirm`], once more if a browser turns out to be at work. On a busy machine its tree
    /// and its pixels are both behind its page.
    pub(super) fn confirm_at_rest(&self, aim: &mut Aim) -> Result<bool> {
        let is_on_it = aim.confirm(&self.observer)?;
        if !is_on_it || !aim.has_subject() {
            return Ok(is_on_it);
        }
        let (input, window) = (&self.task.desktop.input, window_at(&self.observer, aim.point)?);
        let rests_within = |limit| input.await_reaction(&window, Some(aim.point), limit);
        if !input.is_browser_at(&window, aim.point) || rests_within(VIDEO_FRAME) != Some(false) {
            return Ok(true);
        }
        rests_within(BROWSER_WORK_LIMIT);
        aim.confirm(&self.observer)
    }

    /// Qt ignores the move that enters a menu, so one pixel aside and back follows it.
    pub(super) fn move_again_in_menu(&mut self, to: Point) -> Result<()> {
        let task = self.task;
        let hit = task.inspect(task.desktop.windows.window_at(to)?)?;
        let Some(menu) = hit.filter(WindowFacts::is_menu) else { return Ok(()) };
        let aside = Point::new(if to.x > menu.bounds.left { to.x - 1 } else { to.x + 1 }, to.y);
        let displays = task.displays()?;
        for point in [aside, to] {
            // Moves that wait unread are merged into one.
            task.desktop.input.await_reaction(&menu, None, WORK_LIMIT);
            self.send_move(Purpose::Hover(point), point, &displays)?;
        }
        Ok(())
    }

    /// Returns once a control that the hover shows would be under the pointer.
    pub(super) fn await_hover(&self, aim: &Aim) -> Result<()> {
        if !aim.has_subject() {
            return Ok(());
        }
        let window = window_at(&self.observer, aim.point)?;
        self.await_painting(&window, Some(aim.point), || {
            let look = |it: &Content| it.is_repainted(&self.observer, &window, aim.point);
            aim.before_hover().map_or(Ok(false), look)
        })
    }

    /// Returns once `window` has had time to show the effect of input, at `point` or of keys.
    pub(super) fn await_painting(
        &self,
        window: &WindowFacts,
        point: Option<Point>,
        is_repainted: impl Fn() -> Result<bool>,
    ) -> Result<()> {
        let (task, input) = (self.task, &self.task.desktop.input);
        let arrived = task.now();
        self.responds(window.handle)?;
        // An application that was slow to answer will be slow to react.
        let frame = FRAME + task.now().saturating_sub(arrived);
        let mut work_left = WORK_LIMIT;
        let mut await_work = || {
            let started = task.now();
            input.await_reaction(window, point, work_left);
            work_left = work_left.saturating_sub(task.now().saturating_sub(started));
        };
        await_work();
        if input.is_browser_at(window, point.unwrap_or(window.bounds.centre())) {
            // Its tree is as late as its pixels, and nothing tells when that has caught up.
            let is_repainted = || Ok(is_repainted()?.then_some(()));
            for _ in 0..BROWSER_FRAMES {
                let has_painted = task.poll(frame, LOOK_INTERVAL, is_repainted)?.is_some();
                await_work();
                if has_painted {
                    break;
                }
            }
        }
        // A repaint proves nothing: it may have been under way before the move, as a fade is.
        task.sleep_until(task.now() + frame)?;
        await_work();
        // The answer comes behind whatever the application has drawn.
        self.responds(window.handle).map(drop)
    }
}
