//! Finding the child window that a click would reach, where UI Automation lists nothing.

use std::iter::successors;

use controlfreak_core::backend::{HitTest, NodeId, Role};
use controlfreak_core::geometry::Point;
use windows::Win32::UI::WindowsAndMessaging::{HTTRANSPARENT, WM_NCHITTEST, WS_DISABLED};

use super::id;
use super::standard::{Control, parent, send, shown_children};
use crate::window::Window;

/// `None` unless `node` is a standard control or one of its items. What else is drawn inside one
/// window cannot be told from outside it.
pub(super) fn of_control(node: &NodeId, point: Point) -> Option<HitTest> {
    let window = id::window_of(node)?;
    Control::new(window, id::of_window(window)?)?;
    // The items of a drop-down are in a window of their own.
    window.outer_bounds().filter(|bounds| bounds.contains(point))?;
    let top = window.top_level();
    let mut line = successors(Some(window), |&it| parent(it).filter(|_| it != top));
    let cover = line.find_map(|child| {
        let siblings = shown_children(parent(child).filter(|_| child != top)?);
        // Child windows are listed from the topmost down.
        siblings.take_while(|&it| it != child).find(|&it| takes_click(it, point))
    });
    let own = vec![(node.clone(), Role::Group)];
    let hit = match cover {
        Some(cover) => vec![(id::of_window(cover)?, Role::Group)],
        None => own.clone(),
    };
    Some(HitTest { hit, own, may_lag: false, is_estimate: false, is_behind_popover: false })
}

/// Group boxes and labels lie over controls, and let clicks through to them.
fn takes_click(window: Window, point: Point) -> bool {
    let [x, y] = [point.x, point.y].map(|it| it & 0xFFFF);
    !window.style().contains(WS_DISABLED)
        && window.outer_bounds().is_some_and(|bounds| bounds.contains(point))
        && send(window, WM_NCHITTEST, 0, (y << 16 | x) as isize) != HTTRANSPARENT as isize
}
