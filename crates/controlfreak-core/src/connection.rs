//! Reaching the desktop on first use.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::backend::{Desktop, Listener, Platform};
use crate::{Error, ErrorCode, Result};

/// X11 reuses display numbers, so a new server with the same number may not be the user's.
const LOST: &str = "The display server has gone, and its windows with it. One that starts in its \
                    place may be somebody else's desktop, so it is not used. Ask the user to \
                    restart ControlFreak.";

/// The desktop, once it has been reached, and why it was last found unusable.
pub(crate) struct Connection {
    pub platform: Arc<dyn Platform>,
    listener: Listener,
    desktop: OnceLock<Desktop>,
    connecting: Mutex<()>,
    fault: Mutex<Option<String>>,
    is_lost: AtomicBool,
}

impl Connection {
    pub(crate) fn new(platform: Arc<dyn Platform>, listener: Listener) -> Self {
        Self {
            platform,
            listener,
            desktop: OnceLock::new(),
            connecting: Mutex::default(),
            fault: Mutex::default(),
            is_lost: AtomicBool::new(false),
        }
    }

    pub(crate) fn current(&self) -> Option<&Desktop> {
        self.desktop.get()
    }

    /// Connects if need be. A failure is tried again next time, but a lost desktop is not replaced.
    pub(crate) fn desktop(&self) -> Result<&Desktop> {
        if self.is_lost() {
            return Err(Error::no_desktop(LOST));
        }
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

    pub(crate) fn fault(&self) -> Option<String> {
        if self.is_lost() { Some(LOST.into()) } else { self.fault.lock().clone() }
    }

    pub(crate) fn note_loss(&self) {
        self.is_lost.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::SeqCst)
    }
}
