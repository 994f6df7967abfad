//! What works on this machine, found by trying it without touching anything.

use controlfreak_pixels::Frame;

use super::shared::AfterStop;
use super::{Call, Engine};
use crate::report::{Capabilities, Capability, CapabilityState};
use crate::task::Task;
use crate::{Error, Result};

const TO_SEE: &[&str] = &["an unlocked interactive desktop"];
const TO_ACT: &[&str] = &[
    "an unlocked interactive desktop",
    "an approved window that has no more rights than the server",
    "the glow and the bar on screen",
];
const TO_READ: &[&str] =
    &["an unlocked interactive desktop", "a Windows OCR language pack, or the portable models"];

impl Engine {
    /// Each capability's state. This connects to the desktop and its accessibility service, and
    /// loads the OCR engine.
    pub fn capabilities(&self) -> Capabilities {
        let probe = |look: &dyn Fn(&Task<'_>) -> Result<()>| {
            self.shared.perform(&Call::new(), self.shared.clock.now(), AfterStop::Allowed, look)
        };
        let screen = probe(&|task| task.check_seat().and_then(|()| task.displays().map(drop)));
        let windows = screen.clone().and_then(|()| probe(&|task| task.desktop.windows.catch_up()));
        let desktops = probe(&|task| {
            if task.desktop.desktops.list()?.desktops.is_empty() {
                return Err(Error::unsupported("This system reports no virtual desktops."));
            }
            Ok(())
        });
        let blank = Frame::filled(64, 64, [u8::MAX; 3]);
        let ocr = self.shared.recognizer.recognize(&blank, None, &|| false).map(drop);
        let capabilities = [
            ("screen_capture", &screen, TO_SEE),
            ("window_listing", &windows, TO_SEE),
            ("window_control", &windows, TO_ACT),
            ("pointer_input", &windows, TO_ACT),
            ("keyboard_input", &windows, TO_ACT),
            ("virtual_desktops", &desktops, TO_ACT),
            ("ocr", &screen.clone().and(ocr), TO_READ),
            ("elements", &windows.clone().and_then(|()| self.shared.elements.probe()), TO_ACT),
        ];
        let capabilities = capabilities.map(|(name, outcome, required_permissions)| Capability {
            name,
            state: match outcome {
                Ok(()) => CapabilityState::Available,
                Err(_) => CapabilityState::Unavailable,
            },
            reason: outcome.as_ref().err().map(|error| error.message.clone()),
            required_permissions,
        });
        Capabilities {
            backend: self.shared.connection.platform.name(),
            capabilities: capabilities.into(),
            privilege: self.shared.privilege_report(),
        }
    }
}
