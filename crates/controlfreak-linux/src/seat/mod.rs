//! Whether the desktop is locked, or its login session is in the background.
//!
//! X11 has no notion of a lock, so there are three sources, and any one of them can say "locked":
//! logind, the screen savers on the session bus, and the lockers that the watcher sees on the display.
//! Each announces its changes, so a check makes no round trip.

mod logind;
mod screen_savers;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use controlfreak_core::Result;
use controlfreak_core::backend::{Seat, SeatConditions};

use self::logind::Logind;
use self::screen_savers::ScreenSavers;
use crate::watcher::Watcher;
use crate::x11::Link;

pub(crate) struct X11Seat {
    logind: Logind,
    screen_savers: ScreenSavers,
    watcher: Watcher,
    /// Lockers come and go. Once one has been seen, their absence means "unlocked", not "unknown".
    has_seen_locker: AtomicBool,
}

impl X11Seat {
    pub(crate) fn new(link: &Arc<Link>, watcher: Watcher) -> Result<Self> {
        let screen_savers = ScreenSavers::follow(link.clone())?;
        let logind = Logind::find(link)?;
        Ok(Self { logind, screen_savers, watcher, has_seen_locker: AtomicBool::new(false) })
    }
}

impl Seat for X11Seat {
    fn conditions(&self) -> Result<SeatConditions> {
        let mut conditions = self.logind.conditions()?;
        let lockers = [self.screen_savers.is_active(), self.watcher.is_locked()?];
        if lockers.iter().any(Option::is_some) {
            self.has_seen_locker.store(true, Ordering::Relaxed);
        }
        if lockers.contains(&Some(true)) {
            conditions.unlocked = Some(false);
        } else if self.has_seen_locker.load(Ordering::Relaxed) {
            conditions.unlocked.get_or_insert(true);
        }
        Ok(conditions)
    }
}
