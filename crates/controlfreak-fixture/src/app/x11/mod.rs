//! The fixture on X11.

mod events;
mod keymap;
mod paint;
mod windows;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use controlfreak_fixture::Pane;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateGCAux, CreateWindowAux, EventMask, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use self::keymap::Keymap;
use crate::canvas::Canvas;
use crate::script::Script;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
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

struct X11 {
    connection: Arc<RustConnection>,
    atoms: Atoms,
    root: Window,
    depth: u8,
    pen: u32,
    panes: BTreeMap<Pane, Shown>,
    menu: Option<Window>,
    /// `None` once the server has announced a change.
    keymap: Option<Keymap>,
}

/// An open window.
struct Shown {
    window: Window,
    size: (u16, u16),
    canvas: Canvas,
    has_field: bool,
    text: String,
    needs_painting: bool,
}

pub(crate) fn run() -> Result<()> {
    let mut x11 = X11::connect()?;
    let connection = Arc::clone(&x11.connection);
    let doorbell = connection.generate_id()?;
    let (class, attributes) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
    connection.create_window(0, doorbell, x11.root, 0, 0, 1, 1, 0, class, 0, &attributes)?;

    // Going through the server puts each command behind the input that was sent before it.
    let ring = ClientMessageEvent::new(32, doorbell, x11.atoms.WM_PROTOCOLS, [0; 5]);
    let ringer = Arc::clone(&connection);
    let mut script = Script::start(move || {
        let sent = ringer.send_event(false, doorbell, EventMask::NO_EVENT, ring).map(drop);
        sent.and_then(|()| ringer.flush()).expect("the display is there");
    });
    loop {
        let event = if let Some(event) = connection.poll_for_event()? {
            event
        } else {
            x11.paint()?;
            connection.flush()?;
            connection.wait_for_event()?
        };
        match event {
            Event::ClientMessage(message) if message.window == doorbell => {
                script.take_orders(&mut x11)?;
            }
            event => x11.handle(&event, &mut script)?,
        }
    }
}

impl X11 {
    fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[screen];
        let (root, depth) = (screen.root, screen.root_depth);
        let atoms = Atoms::new(&connection)?.reply()?;
        let pen = connection.generate_id()?;
        let colours = CreateGCAux::new().foreground(0).background(0xff_ffff);
        connection.create_gc(pen, root, &colours)?;
        Keymap::watch(&connection)?;
        let keymap = Some(Keymap::fetch(&connection)?);
        let connection = Arc::new(connection);
        Ok(Self { connection, atoms, root, depth, pen, panes: BTreeMap::new(), menu: None, keymap })
    }

    fn keymap(&mut self) -> Result<&Keymap> {
        let keymap = self.keymap.take().map_or_else(|| Keymap::fetch(&self.connection), Ok)?;
        Ok(self.keymap.insert(keymap))
    }

    fn tell_window_manager(&self, message: ClientMessageEvent) -> Result<()> {
        let mask = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_REDIRECT;
        self.connection.send_event(false, self.root, mask, message)?;
        Ok(self.connection.flush()?)
    }
}
