//! Finding out whether some client has grabbed a device.

use std::sync::Arc;

use controlfreak_core::Result;
use controlfreak_core::backend::Device;
use x11rb::protocol::xproto::{
    ConnectionExt as _, EventMask, GrabMode, GrabStatus, KeyButMask, Window,
};
use x11rb::{CURRENT_TIME, NONE};

use crate::x11::{Link, Query};

/// Tries to grab for a hidden window. That always fails, so it disturbs nobody, and the error tells
/// whether another client holds a grab: the X server checks for that first.
#[derive(Clone)]
pub(crate) struct GrabProbe {
    pub(crate) link: Arc<Link>,
    pub(crate) hidden_window: Window,
}

impl GrabProbe {
    pub(crate) fn is_grabbed(&self, device: Device) -> Result<bool> {
        Ok(self.try_grab(device)? != GrabStatus::NOT_VIEWABLE)
    }

    /// Whether the keyboard itself is grabbed, and not only frozen by a grab of the pointer.
    pub(crate) fn is_keyboard_taken(&self) -> Result<bool> {
        Ok(self.try_grab(Device::Keyboard)? == GrabStatus::ALREADY_GRABBED)
    }

    pub(crate) fn is_button_down(&self) -> Result<bool> {
        let mask = self.link.query_pointer(self.link.root).answer()?.mask;
        Ok(mask.intersects(KeyButMask::BUTTON1 | KeyButMask::BUTTON2 | KeyButMask::BUTTON3))
    }

    fn try_grab(&self, device: Device) -> Result<GrabStatus> {
        let (link, window, mode) = (&self.link, self.hidden_window, GrabMode::ASYNC);
        Ok(match device {
            Device::Keyboard => {
                link.grab_keyboard(false, window, CURRENT_TIME, mode, mode).answer()?.status
            }
            Device::Pointer => {
                let events = EventMask::NO_EVENT;
                link.grab_pointer(false, window, events, mode, mode, NONE, NONE, CURRENT_TIME)
                    .answer()?
                    .status
            }
        })
    }
}
