//! Where a drag that ends early may let go.

use super::Gate;
use super::approval::drop_site;
use crate::Result;
use crate::backend::WindowFacts;
use crate::geometry::Point;
use crate::targets::is_part_of;

/// How far below a window's top edge its title bar is looked for.
const TITLE_BAR_DEPTH: i32 = 12;

/// Where a drag began.
pub(crate) struct DragOrigin {
    pub point: Point,
    /// The window there, as it was then.
    pub window: WindowFacts,
}

impl DragOrigin {
    /// The start, which moves with its window. If that is covered, or the window has been resized
    /// and may show something else there, it is the window's title bar, where nothing is dropped.
    pub(crate) fn place_to_let_go(&self, gate: &Gate<'_>) -> Result<Option<Point>> {
        let task = &gate.task;
        task.check_seat()?;
        let window = task.inspect(Some(self.window.handle))?;
        let Some(window) = window.filter(|it| it.process == self.window.process) else {
            return Ok(None);
        };
        let shows_at = |point| -> Result<bool> {
            Ok(drop_site(gate, &window, point)?.is_some_and(|hit| is_part_of(&hit, &window)))
        };
        let (then, now) = (self.window.bounds, window.bounds);
        let start = self.point.relative_to(then.origin()).offset_by(now.origin());
        if (then.width, then.height) == (now.width, now.height) && shows_at(start)? {
            return Ok(Some(start));
        }
        for x in [
            now.centre().x,
            now.left.midpoint(now.centre().x),
            now.centre().x.midpoint(now.right()),
        ] {
            let point = Point::new(x, now.top + TITLE_BAR_DEPTH);
            if shows_at(point)? && task.desktop.windows.is_frame_at(window.handle, point)? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }
}
