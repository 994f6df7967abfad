//! Talking to the X server.

mod atoms;
mod compound_text;
mod event_loop;
mod extensions;
mod manager;
mod property;
mod reply;
mod socket;

use std::collections::HashMap;
use std::ops::Deref;
use std::os::fd::AsFd;
use std::time::Duration;

use controlfreak_core::backend::WindowHandle;
use controlfreak_core::geometry::Rect;
use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{ConnectionExt as _, EventType, ID, MapPart, SelectEventsAux};
use x11rb::protocol::xproto::{
    ConnectionExt as _, CreateWindowAux, GetGeometryReply, Rectangle, Screen, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT};

use self::atoms::Atoms;
pub(crate) use self::event_loop::{Bell, EventLoop, Handler};
pub(crate) use self::manager::Compositor;
pub(crate) use self::property::Property;
pub(crate) use self::reply::{Command, Query, failure};
pub(crate) use self::socket::{COOKIE_PROTOCOL, Socket};

/// A request whose reply has not been read yet. Asking for many before reading any makes them all
/// cost one round trip.
pub(crate) type Pending<'a, Reply> = Result<
    x11rb::cookie::Cookie<'a, RustConnection<Socket>, Reply>,
    x11rb::errors::ConnectionError,
>;

/// One connection to the X server.
pub(crate) struct Link {
    connection: RustConnection<Socket>,
    screen: usize,
    pub(crate) root: Window,
    pub(crate) atoms: Atoms,
    /// The selection that a compositor owns.
    pub(crate) compositor_selection: u32,
    /// An atom keeps its name for as long as the server runs.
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
        let (atoms, compositor_selection) =
            (atoms.reply().map_err(failure)?, selection.answer()?.atom);
        let root = connection.setup().roots[screen].root;
        let atom_names = Mutex::default();
        let link = Self { connection, screen, root, atoms, compositor_selection, atom_names };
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

    /// Asks to hear, or no longer, when the keymap is changed or another keyboard's takes its turn.
    pub(crate) fn follow_keymap(&self, on: bool) -> Result<()> {
        let (events, none) =
            (EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY, EventType::default());
        let (clear, select, parts) =
            if on { (none, events, MapPart::KEY_SYMS) } else { (events, none, MapPart::default()) };
        let (keyboard, details) = (ID::USE_CORE_KBD.into(), SelectEventsAux::new());
        self.xkb_select_events(keyboard, clear, select, MapPart::KEY_SYMS, parts, &details).queue()
    }

    /// Returns once the server has carried out every request so far.
    pub(crate) fn sync(&self) -> Result<()> {
        self.get_input_focus().answer().map(drop)
    }

    /// Sends the queued requests without waiting for the server.
    pub(crate) fn dispatch(&self) -> Result<()> {
        self.flush().map_err(failure)
    }

    /// Runs `requests` while the server serves no other client.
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

    /// Blocks until the server sends something, `bell` is rung or `timeout` is over.
    pub(crate) fn wait(&self, bell: &Bell, timeout: Option<Duration>) {
        let sources = [self.stream().as_fd(), bell.as_fd()];
        // An interruption is an early return, which every caller allows for.
        drop(socket::poll(
            &mut sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            timeout,
        ));
        bell.silence();
    }
}

impl Deref for Link {
    type Target = RustConnection<Socket>;

    fn deref(&self) -> &Self::Target {
        &self.connection
    }
}

pub(crate) fn handle(window: Window) -> WindowHandle {
    WindowHandle(window.into())
}

/// The window behind a [`handle`]; any other handle names no window.
pub(crate) fn window(handle: WindowHandle) -> Window {
    Window::try_from(handle.0).unwrap_or(x11rb::NONE)
}

pub(crate) fn rect(Rectangle { x, y, width, height }: Rectangle) -> Rect {
    Rect::new(x.into(), y.into(), width.into(), height.into())
}

/// `rect` in the protocol's sixteen bits, which hold every place on a screen.
pub(crate) fn rectangle(rect: Rect) -> Rectangle {
    let length = |length| u16::try_from(length).unwrap_or(u16::MAX);
    let (x, y) = (coordinate(rect.left), coordinate(rect.top));
    Rectangle { x, y, width: length(rect.width), height: length(rect.height) }
}

pub(crate) fn coordinate(value: i32) -> i16 {
    i16::try_from(value).unwrap_or(if value < 0 { i16::MIN } else { i16::MAX })
}

/// A window with its border, as measured in its parent.
pub(crate) fn outer_rect(geometry: &GetGeometryReply) -> Rect {
    let GetGeometryReply { x, y, width, height, border_width, .. } = *geometry;
    let with_borders = |length| u32::from(length) + 2 * u32::from(border_width);
    Rect::new(x.into(), y.into(), with_borders(width), with_borders(height))
}

/// The number of `display`, or of the environment's, if that is on this machine.
pub(crate) fn display_number(display: Option<&str>) -> Option<u16> {
    let display = x11rb::reexports::x11rb_protocol::parse_display::parse_display(display).ok()?;
    display.host.is_empty().then_some(display.display)
}
