//! The fixture's connection and its open windows.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use controlfreak_fixture::Pane;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, CreateGCAux, EventMask, Window};
use x11rb::rust_connection::RustConnection;

use super::keymap::Keymap;
use crate::canvas::Canvas;

x11rb::atom_manager! {
    pub(super) Atoms: AtomsCookie {
        UTF8_STRING,
        WM_CHANGE_STATE,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _MOTIF_WM_HINTS,
        _NET_ACTIVE_WINDOW,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_NORMAL,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
    }
}

pub(super) struct X11 {
    pub(super) connection: Arc<RustConnection>,
    pub(super) atoms: Atoms,
    pub(super) root: Window,
    pub(super) depth: u8,
    pub(super) graphics_context: u32,
    pub(super) panes: BTreeMap<Pane, Shown>,
    pub(super) menu: Option<Window>,
    /// `None` once the server has announced a change.
    pub(super) keymap: Option<Keymap>,
}

/// An open window.
pub(super) struct Shown {
    pub(super) window: Window,
    pub(super) size: (u16, u16),
    pub(super) canvas: Canvas,
    pub(super) has_field: bool,
    pub(super) text: String,
    pub(super) needs_painting: bool,
}

impl X11 {
    pub(super) fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[screen];
        let (root, depth) = (screen.root, screen.root_depth);
        let atoms = Atoms::new(&connection)?.reply()?;
        let graphics_context = connection.generate_id()?;
        let colours = CreateGCAux::new().foreground(0).background(0xff_ffff);
        connection.create_gc(graphics_context, root, &colours)?;
        Keymap::watch(&connection)?;
        let keymap = Some(Keymap::fetch(&connection)?);
        let connection = Arc::new(connection);
        Ok(Self {
            connection,
            atoms,
            root,
            depth,
            graphics_context,
            panes: BTreeMap::new(),
            menu: None,
            keymap,
        })
    }

    pub(super) fn keymap(&mut self) -> Result<&Keymap> {
        let keymap = self.keymap.take().map_or_else(|| Keymap::fetch(&self.connection), Ok)?;
        Ok(self.keymap.insert(keymap))
    }

    pub(super) fn tell_window_manager(&self, message: ClientMessageEvent) -> Result<()> {
        let mask = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_REDIRECT;
        self.connection.send_event(false, self.root, mask, message)?;
        Ok(self.connection.flush()?)
    }
}
