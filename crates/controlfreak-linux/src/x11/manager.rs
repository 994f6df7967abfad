//! The window manager and the compositor, either of which may be missing.

use controlfreak_core::Result;
use x11rb::protocol::xproto::{Atom, ClientMessageEvent, ConnectionExt as _, EventMask, Window};

use super::link::Link;
use super::reply::{Command, Query};

/// What puts windows on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compositor {
    /// The X server, which does not blend.
    Absent,
    /// A compositor that shows windows and nothing else.
    Plain,
    /// A compositor that also draws panels and menus which are no windows, as GNOME Shell does.
    Shell,
}

impl Link {
    /// The window by which a running EWMH window manager makes itself known.
    pub(crate) fn window_manager(&self) -> Result<Option<Window>> {
        let check = |window| self.property(window, self.atoms._NET_SUPPORTING_WM_CHECK).resource();
        let Some(claimed) = check(self.root)? else { return Ok(None) };
        // The root keeps the property after its window manager has died.
        Ok(check(claimed)?.filter(|&confirmed| confirmed == claimed))
    }

    /// Whether a running window manager takes `message`.
    pub(crate) fn manager_supports(&self, message: Atom) -> Result<bool> {
        let supported = self.property(self.root, self.atoms._NET_SUPPORTED);
        Ok(self.window_manager()?.is_some() && supported.words()?.contains(&message))
    }

    pub(crate) fn ask_manager(&self, window: Window, message: Atom, data: [u32; 5]) -> Result<()> {
        let audience = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let event = ClientMessageEvent::new(32, window, message, data);
        self.send_event(false, self.root, audience, event).confirm()
    }

    pub(crate) fn compositor(&self) -> Result<Compositor> {
        if self.get_selection_owner(self.compositor_selection).answer()?.owner == x11rb::NONE {
            return Ok(Compositor::Absent);
        }
        let Some(manager) = self.window_manager()? else { return Ok(Compositor::Plain) };
        let name = self.property(manager, self.atoms._NET_WM_NAME).text()?.unwrap_or_default();
        let is_shell = name.starts_with("GNOME Shell") || name.starts_with("Mutter");
        Ok(if is_shell { Compositor::Shell } else { Compositor::Plain })
    }
}
