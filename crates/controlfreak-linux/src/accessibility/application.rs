//! What is known of one application on the bus.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use controlfreak_core::backend::{NodeId, Toolkit, WindowHandle};
use zbus::Connection;

use super::call_connection::Keeper;
use super::gtk4_bounds::Level;
use super::gtk4_padding::Padding;
use super::once_per_request::OncePerRequest;
use super::scale::Scale;
use super::window_system::WindowSystem;

pub(super) struct Application {
    /// Its unique name on the bus.
    pub(super) name: String,
    pub(super) bus: Connection,
    /// The address of its own socket and a connection to that, which is faster than the bus.
    pub(super) peer: Option<(String, Connection)>,
    /// Screen pixels for each unit of its coordinates. `None` if those cannot be trusted.
    pub(super) scale: Cell<Option<Scale>>,
    pub(super) toolkit: Toolkit,
    /// LibreOffice counts as GTK 3, but draws and describes most of its window itself.
    pub(super) is_libreoffice: bool,
    /// Whether it is GTK 4.10 or later, which also answers a hit test from its positions alone.
    pub(super) omits_padding: bool,
    /// For GTK 4, what the places of its widgets are made from.
    pub(super) levels: OncePerRequest<Option<Level>>,
    pub(super) paddings: OncePerRequest<Option<Padding>>,
    /// The names that GTK 4's menu buttons had when they were last seen closed.
    pub(super) closed_names: RefCell<HashMap<NodeId, String>>,
    /// The window of each top-level object that has been matched with one.
    pub(super) windows: RefCell<HashMap<NodeId, WindowHandle>>,
    /// For Qt, the cells that have been listed of each tree, the latest first.
    pub(super) tree_cells: RefCell<HashMap<NodeId, Vec<NodeId>>>,
    /// The window that was last read.
    pub(super) latest_window: Cell<Option<WindowHandle>>,
    /// Whether its windows are Wayland's, whose places it does not know.
    pub(super) is_on_wayland: Cell<bool>,
    pub(super) keepers: RefCell<Vec<Keeper>>,
    pub(super) system: Option<Arc<WindowSystem>>,
}

impl Application {
    /// Keeps its elements up to date for a while, even if its window is covered.
    pub(super) fn keep_drawing(&self) {
        if let Some((system, window)) = self.system.as_ref().zip(self.latest_window.get()) {
            system.keep_drawing(window);
        }
    }

    /// A toolkit that is not known gets the workarounds for browsers, since it may be one.
    pub(super) fn may_be_browser(&self) -> bool {
        matches!(self.toolkit, Toolkit::Chromium | Toolkit::Firefox | Toolkit::Other)
    }
}
