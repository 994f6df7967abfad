//! Reaching the desktop on first use.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::backend::{Desktop, Listener, Platform};
use crate::{Error, ErrorCode, Result};

/// The desktop, once it has been reached, and why it was last found unusable.
pub(crate) struct Connection {
    pub platform: Arc<dyn Platform>,
    listener: Listener,
    desktop: OnceLock<Desktop>,
    connecting: Mutex<()>,
    fault: Mutex<Option<String>>,
}

impl Connection {
    pub(super) fn new(platform: Arc<dyn Platform>, listener: Listener) -> Self {
        Self {
            platform,
            listener,
            desktop: OnceLock::new(),
            connecting: Mutex::default(),
            fault: Mutex::default(),
        }
    }

    pub(crate) fn current(&self) -> Option<&Desktop> {
        self.desktop.get()
    }

    /// Connects if need be. A failure is tried again next time.
    pub(super) fn desktop(&self) -> Result<&Desktop> {
        if let Some(desktop) = self.current() {
            return Ok(desktop);
        }
        let _connecting = self.connecting.lock();
        if let Some(desktop) = self.current() {
            return Ok(desktop);
        }
        let connected = self.platform.connect(Arc::clone(&self.listener));
        let connected = connected.map(|desktop| self.desktop.get_or_init(|| desktop));
        *self.fault.lock() = connected.as_ref().err().map(|error| error.message.clone());
        connected
    }

    /// Remembers whether a call found the desktop gone, locked or disconnected.
    pub(crate) fn note_outcome(&self, error: Option<&Error>) {
        match error {
            None => *self.fault.lock() = None,
            Some(error) if error.code == ErrorCode::ControlEnvironmentUnavailable => {
                *self.fault.lock() = Some(error.message.clone());
            }
            Some(_) => {}
        }
    }

    pub(super) fn fault(&self) -> Option<String> {
        self.fault.lock().clone()
    }
}
