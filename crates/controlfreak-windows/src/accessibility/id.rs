//! Ids for elements that have none of their own: `wPROCESS:WINDOW`, then a path from that window.

use controlfreak_core::backend::NodeId;

use crate::window::Window;

pub(super) fn of_window(window: Window) -> Option<NodeId> {
    Some(NodeId(format!("w{}:{}", window.creator()?.process, window.handle().0)))
}

pub(super) fn child(NodeId(parent): &NodeId, step: impl std::fmt::Display) -> NodeId {
    NodeId(format!("{parent}/{step}"))
}
