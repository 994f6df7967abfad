//! Ids for elements that have none of their own: `wPROCESS:WINDOW`, then a path from that window.

use controlfreak_core::backend::{NodeId, WindowHandle};

use crate::window::Window;

pub(super) fn of_window(window: Window) -> Option<NodeId> {
    Some(NodeId(format!("w{}:{}", window.creator()?.process, window.handle().0)))
}

/// The window that an id starts from, unless another process has its handle now.
pub(super) fn window_of(id: &NodeId) -> Option<Window> {
    let start = id.0.split('/').next()?;
    let (_, handle) = start.strip_prefix('w')?.split_once(':')?;
    let window = Window::from(WindowHandle(handle.parse().ok()?));
    (of_window(window)?.0 == start).then_some(window)
}

pub(super) fn child(NodeId(parent): &NodeId, step: impl std::fmt::Display) -> NodeId {
    NodeId(format!("{parent}/{step}"))
}
