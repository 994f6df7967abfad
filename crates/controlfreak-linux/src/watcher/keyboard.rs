//! Following which top-level window keys go to, through grabs as well.
//!
//! X11 does not say who has grabbed the keyboard, but it reports a grab as a move of the focus.

use controlfreak_core::Result;
use controlfreak_core::backend::Device;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{FocusInEvent, NotifyDetail, NotifyMode, Window};

use super::registry::SYNTHETIC;
use crate::grabs::GrabProbe;
use crate::window_tree;
use crate::x11::Link;

/// `None` where it is not known, or is no top-level window.
#[derive(Default)]
pub(super) struct KeyboardWindow(pub(super) Option<Window>);

impl KeyboardWindow {
    /// The registry has already asked for the windows' events.
    pub(super) fn find(link: &Link, grabs: &GrabProbe) -> Result<Self> {
        let focused = window_tree::focused(link, link.root)()?.filter(|&it| it != link.root);
        Ok(Self(if grabs.is_grabbed(Device::Keyboard)? { None } else { focused }))
    }

    pub(super) fn handle(&mut self, event: &Event) {
        match event {
            Event::FocusIn(change) if moves_keys(change) => self.0 = Some(change.event),
            Event::FocusOut(change)
                if moves_keys(change) && change.detail != NotifyDetail::INFERIOR =>
            {
                self.0 = None;
            }
            _ => {}
        }
    }
}

fn moves_keys(change: &FocusInEvent) -> bool {
    change.response_type & SYNTHETIC == 0
        && change.mode != NotifyMode::WHILE_GRABBED
        && change.detail != NotifyDetail::POINTER
}
