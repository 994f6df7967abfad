//! Finding the element that an [id](super::id) names, among the standard controls or through MSAA.

use controlfreak_core::backend::{Node, NodeId, WindowHandle};

use super::menu_bar::{self, UndescribedMenuBar};
use super::msaa::Accessible;
use super::native::{LISTED, NativeElement};
use super::standard::{Item, TreeItem};
use super::{id, standard};
use crate::window::Window;

pub(super) fn describe_window(window: Window) -> Option<Node> {
    element(&id::of_window(window)?)?.node(LISTED)
}

pub(super) fn element(id: &NodeId) -> Option<Box<dyn NativeElement>> {
    let mut steps = id.0.split('/');
    let start = steps.next()?;
    let (_, handle) = start.strip_prefix('w')?.split_once(':')?;
    let window = Window::from(WindowHandle(handle.parse().ok()?));
    let window_id = id::of_window(window).filter(|now| now.0 == start)?;
    if steps.clone().eq([menu_bar::STEP]) {
        return Some(Box::new(UndescribedMenuBar::of(window)?));
    }
    match standard::Control::new(window, window_id.clone()) {
        Some(control) => match steps.next() {
            Some(index) if control.is_tree() => Some(Box::new(
                steps.try_fold(TreeItem::root_of(&control).step(index)?, TreeItem::step)?,
            )),
            Some(index) => {
                Some(Box::new(steps.try_fold(control.item(index.parse().ok()?)?, Item::step)?))
            }
            None => Some(Box::new(control)),
        },
        None => Some(Box::new(
            steps.try_fold(Accessible::client(window, window_id)?, Accessible::step)?,
        )),
    }
}
