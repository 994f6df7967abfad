//! One connection to the X server.

use std::collections::HashMap;
use std::ops::Deref;
use std::os::fd::AsFd;
use std::time::Duration;

use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{ConnectionExt as _, EventType, ID, MapPart, SelectEventsAux};
use x11rb::protocol::xproto::{ConnectionExt as _, CreateWindowAux, Screen, Window, WindowClass};
use x11rb::rust_connection::RustConnection;
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT};

use super::atoms::Atoms;
use super::extensions;
use super::reply::{Command, Query, failure};
use super::socket::{self, Socket};
use super::wakeup::Wakeup;

/// One connection to the X server.
pub(crate) struct Link {
    connection: RustConnection<Socket>,
    screen: usize,
    pub(crate) root: Window,
    pub(crate) atoms: Atoms,
    /// The selection that a compositor owns.
    pub(crate) compositor_selection: u32,
    /// The selection that the desktop's settings daemon owns.
    pub(crate) settings_selection: u32,
    /// An atom keeps its name for as long as the X server runs.
    atom_names: Mutex<HashMap<u32, String>>,
}

impl Link {
    /// Connects to the display that the environment names.
    pub(crate) fn open() -> Result<Self> {
        Self::open_display(None, None)
    }

    /// Connects to `display` with `cookie`. The environment gives whichever is absent.
    pub(crate) fn open_display(display: Option<&str>, cookie: Option<&[u8]>) -> Result<Self> {
        let (connection, screen) = socket::connect(display, cookie).map_err(|cause| {
            Error::no_desktop(format!(
                "There is no X11 desktop to connect to ({}). Give the server the DISPLAY and \
                 XAUTHORITY of a running desktop, or start it with --private-desktop.",
                cause.to_string().trim()
            ))
        })?;
        let atoms = Atoms::new(&connection).map_err(failure)?;
        let selection = connection.intern_atom(false, format!("_NET_WM_CM_S{screen}").as_bytes());
        let settings = connection.intern_atom(false, format!("_XSETTINGS_S{screen}").as_bytes());
        let (atoms, compositor_selection) =
            (atoms.reply().map_err(failure)?, selection.answer()?.atom);
        let settings_selection = settings.answer()?.atom;
        let root = connection.setup().roots[screen].root;
        let atom_names = Mutex::default();
        let link = Self {
            connection,
            screen,
            root,
            atoms,
            compositor_selection,
            settings_selection,
            atom_names,
        };
        extensions::negotiate(&link).map(|()| link)
    }

    pub(crate) fn screen(&self) -> &Screen {
        &self.setup().roots[self.screen]
    }

    pub(crate) fn has_extension(&self, name: &'static str) -> Result<bool> {
        Ok(self.extension_information(name).map_err(failure)?.is_some())
    }

    pub(crate) fn atom_name(&self, atom: u32) -> Result<String> {
        if let Some(name) = self.atom_names.lock().get(&atom) {
            return Ok(name.clone());
        }
        let name = String::from_utf8_lossy(&self.get_atom_name(atom).answer()?.name).into_owned();
        self.atom_names.lock().insert(atom, name.clone());
        Ok(name)
    }

    pub(crate) fn new_id(&self) -> Result<u32> {
        self.generate_id().map_err(failure)
    }

    /// Whether one client made both resources.
    pub(crate) fn same_client(&self, one: impl Into<Option<u32>>, other: u32) -> bool {
        one.into().is_some_and(|one| (one ^ other) & !self.setup().resource_id_mask == 0)
    }

    /// Whether this connection made `resource`.
    pub(crate) fn owns(&self, resource: u32) -> bool {
        self.same_client(self.setup().resource_id_base, resource)
    }

    /// A window that is never shown.
    pub(crate) fn create_hidden_window(&self) -> Result<Window> {
        let (window, class) = (self.new_id()?, WindowClass::INPUT_ONLY);
        let (depth, visual) = (COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT);
        let options = CreateWindowAux::new().override_redirect(1);
        self.create_window(depth, window, self.root, -1, -1, 1, 1, 0, class, visual, &options)
            .confirm()?;
        Ok(window)
    }

    /// Turns on or off the events for a changed keymap, and for a switch to another keyboard's.
    pub(crate) fn follow_keymap(&self, on: bool) -> Result<()> {
        let (events, none) =
            (EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY, EventType::default());
        let (clear, select, parts) =
            if on { (none, events, MapPart::KEY_SYMS) } else { (events, none, MapPart::default()) };
        let (keyboard, details) = (ID::USE_CORE_KBD.into(), SelectEventsAux::new());
        self.xkb_select_events(keyboard, clear, select, MapPart::KEY_SYMS, parts, &details).queue()
    }

    /// Returns once the X server has carried out every request so far.
    pub(crate) fn sync(&self) -> Result<()> {
        self.get_input_focus().answer().map(drop)
    }

    /// Sends the queued requests without waiting for the X server.
    pub(crate) fn dispatch(&self) -> Result<()> {
        self.flush().map_err(failure)
    }

    /// Runs `requests` while the X server serves no other client.
    pub(crate) fn exclusively<T>(&self, requests: impl FnOnce() -> Result<T>) -> Result<T> {
        self.grab_server().queue()?;
        let outcome = requests();
        self.ungrab_server().queue()?;
        self.sync()?;
        outcome
    }

    /// The next event that has arrived, if any.
    pub(crate) fn next_event(&self) -> Result<Option<Event>> {
        self.dispatch()?;
        self.poll_for_event().map_err(failure)
    }

    /// Blocks until the X server sends something, `wakeup` is set or `timeout` is over.
    pub(crate) fn wait(&self, wakeup: &Wakeup, timeout: Option<Duration>) {
        let sources = [self.stream().as_fd(), wakeup.as_fd()];
        // A failure only makes this return early, which every caller allows for.
        drop(socket::poll(
            &mut sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            timeout,
        ));
        wakeup.reset();
    }
}

impl Deref for Link {
    type Target = RustConnection<Socket>;

    fn deref(&self) -> &Self::Target {
        &self.connection
    }
}
