//! Ids for what has none but its place: `w`, a process and a window, then the way from that window.

use controlfreak_core::backend::{NodeId, WindowHandle};

use super::menu_bar::{self, BareMenuBar};
use super::msaa::Accessible;
use super::{Part, standard};
use crate::window::Window;

pub(super) fn id_of(window: Window) -> Option<NodeId> {
    Some(NodeId(format!("w{}:{}", window.creator()?.process, window.handle().0)))
}

pub(super) fn below(NodeId(parent): &NodeId, step: impl std::fmt::Display) -> NodeId {
    NodeId(format!("{parent}/{step}"))
}

pub(super) fn of_window(window: Window) -> Option<Box<dyn Part>> {
    resolve(&id_of(window)?)
}

pub(super) fn resolve(id: &NodeId) -> Option<Box<dyn Part>> {
    let mut steps = id.0.split('/');
    let start = steps.next()?;
    let (_, handle) = start.strip_prefix('w')?.split_once(':')?;
    let window = Window::from(WindowHandle(handle.parse().ok()?));
    let window_id = id_of(window).filter(|now| now.0 == start)?;
    if steps.clone().eq([menu_bar::STEP]) {
        return Some(Box::new(BareMenuBar::of(window)?));
    }
    match standard::Control::new(window, window_id.clone()) {
        Some(control) => match steps.next() {
            Some(index) => Some(Box::new(control.item(index.parse().ok()?)?)),
            None => Some(Box::new(control)),
        },
        None => Some(Box::new(
            steps.try_fold(Accessible::client(window, window_id)?, Accessible::step)?,
        )),
    }
}
