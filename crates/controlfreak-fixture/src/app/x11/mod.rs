//! The fixture on X11.

mod events;
mod keymap;
mod paint;
mod state;
mod windows;

use std::sync::Arc;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, WindowClass,
};

use self::state::X11;
use crate::script::Script;

pub(crate) fn run() -> Result<()> {
    let mut x11 = X11::connect()?;
    let connection = Arc::clone(&x11.connection);
    let wake_window = connection.generate_id()?;
    let (class, attributes) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
    connection.create_window(0, wake_window, x11.root, 0, 0, 1, 1, 0, class, 0, &attributes)?;

    // Going through the server puts each command behind the input that was sent before it.
    let wake = ClientMessageEvent::new(32, wake_window, x11.atoms.WM_PROTOCOLS, [0; 5]);
    let waker = Arc::clone(&connection);
    let mut script = Script::start(move || {
        let sent = waker.send_event(false, wake_window, EventMask::NO_EVENT, wake).map(drop);
        sent.and_then(|()| waker.flush()).expect("the display is there");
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
            Event::ClientMessage(message) if message.window == wake_window => {
                script.run_commands(&mut x11)?;
            }
            event => x11.handle(&event, &mut script)?,
        }
    }
}
