//! What is known of one application on the bus.

use std::cell::Cell;

use zbus::Connection;

use super::scale::Scale;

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
    /// Also true for Electron.
    pub(super) is_chromium: bool,
}

/// The toolkits that need workarounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    /// Chromium, Firefox, Swing and the rest. All get the workarounds for browsers.
    Other,
}
