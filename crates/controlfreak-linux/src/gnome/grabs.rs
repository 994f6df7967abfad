//! Who has taken a device. Mutter knows that of the shell and of Wayland's clients, and only XWayland
//! knows it of X11's.

use std::sync::Arc;

use controlfreak_core::Result;
use controlfreak_core::backend::{Device, Grab, WindowHandle};
use parking_lot::Mutex;
use serde::Deserialize;

use super::Shell;
use crate::grabs::GrabProbe;

#[derive(Clone)]
pub(super) struct Grabs {
    shell: Arc<Shell>,
    /// It is made only for an X11 window, since connecting would start XWayland.
    probe: Arc<Mutex<Option<GrabProbe>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Grabber {
    Nobody,
    /// A part of the shell, or a window with an open menu.
    Foreground,
    Compositor,
    /// An X11 window has the focus.
    Unknown,
}

impl Grabs {
    pub(super) fn new(shell: Arc<Shell>) -> Self {
        Self { shell, probe: Arc::default() }
    }

    pub(super) fn of(&self, device: Device) -> Result<Grab> {
        let process_id = match self.shell.ask("grab")? {
            Grabber::Foreground => self.process_in_front()?,
            Grabber::Compositor => None,
            // If XWayland cannot be asked, any of its open menus may have it.
            Grabber::Unknown if self.is_taken_in_xwayland(device) != Some(false) => {
                self.holder_in_xwayland()?
            }
            Grabber::Nobody | Grabber::Unknown => return Ok(Grab::Free),
        };
        Ok(Grab::Held { process_id })
    }

    /// Whether another of X11's clients would keep the keyboard if `window` got the focus.
    pub(super) fn keep_keys_from(&self, window: WindowHandle) -> Result<bool> {
        let Some(window) = self.shell.window(window)? else { return Ok(false) };
        Ok(window.is_x11
            && self.is_taken_in_xwayland(Device::Keyboard) == Some(true)
            && self.holder_in_xwayland()? != window.process_id)
    }

    fn process_in_front(&self) -> Result<Option<u32>> {
        let window = self.shell.foreground()?.map(|it| self.shell.window(it)).transpose()?;
        Ok(window.flatten().and_then(|it| it.process_id))
    }

    /// X11 does not tell. With no menu's window to go by, the menu is drawn inside the one in front.
    fn holder_in_xwayland(&self) -> Result<Option<u32>> {
        let menu = self.shell.windows()?.into_iter().find(|it| it.is_x11 && it.is_menu());
        menu.map_or_else(|| self.process_in_front(), |menu| Ok(menu.process_id))
    }

    pub(super) fn is_button_down_in_xwayland(&self) -> bool {
        self.ask_xwayland(GrabProbe::is_button_down) == Some(true)
    }

    fn is_taken_in_xwayland(&self, device: Device) -> Option<bool> {
        self.ask_xwayland(|probe| probe.is_grabbed(device))
    }

    fn ask_xwayland(&self, question: impl Fn(&GrabProbe) -> Result<bool>) -> Option<bool> {
        let mut probe = self.probe.lock();
        let ask = |probe: GrabProbe| Some((question(&probe).ok()?, probe));
        // XWayland may have started anew since the last time.
        let answer = probe.take().and_then(ask).or_else(|| ask(self.connect()?));
        let reply;
        (reply, *probe) = answer.unzip();
        reply
    }

    fn connect(&self) -> Option<GrabProbe> {
        let link = self.shell.xwayland()?;
        Some(GrabProbe { hidden_window: link.create_hidden_window().ok()?, link: link.into() })
    }
}
