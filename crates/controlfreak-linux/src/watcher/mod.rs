//! Follows the desktop's events on a connection of its own.

mod keyboard;
mod lockers;
mod pings;
mod registry;
mod repaints;

use std::sync::Arc;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{Listener, RepaintWatch};
use controlfreak_core::geometry::Rect;
use controlfreak_core::time::Signal;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::Window;

use self::keyboard::KeyboardWindow;
use self::lockers::Lockers;
pub(crate) use self::pings::Answer;
use self::pings::Pings;
pub(crate) use self::registry::{Origin, WindowRegistry};
use self::repaints::Repaints;
use crate::grabs::GrabProbe;
use crate::x11::{EventLoop, Handler, Link};

#[derive(Clone)]
pub(crate) struct Watcher(Arc<EventLoop<Watch>>);

struct Watch {
    registry: WindowRegistry,
    lockers: Lockers,
    keyboard: KeyboardWindow,
    pings: Pings,
    repaints: Repaints,
    keymap_changes: u64,
}

/// Ends a watch for repaints when it is dropped.
struct Subscription(Watcher, Arc<Signal>);

impl Watcher {
    pub(crate) fn start(listener: Listener, grabs: &GrabProbe) -> Result<Self> {
        let link = Link::open()?;
        link.follow_keymap(true)?;
        let registry = WindowRegistry::new(&link, listener)?;
        let lockers = Lockers::find(&link)?;
        let keyboard = KeyboardWindow::find(&link, grabs)?;
        let (pings, repaints) = Default::default();
        let watch = Watch { registry, lockers, keyboard, pings, repaints, keymap_changes: 0 };
        Ok(Self(Arc::new(EventLoop::start("x11-watcher", link, watch)?)))
    }

    /// Reads the registry once it reflects everything that happened before this call.
    pub(crate) fn current<T>(&self, read: impl FnOnce(&WindowRegistry) -> T) -> Result<T> {
        self.0.current(|watch| read(&watch.registry))
    }

    /// Reads the registry without a round trip.
    pub(crate) fn latest<T>(&self, read: impl FnOnce(&WindowRegistry) -> T) -> T {
        self.0.latest(|watch| read(&watch.registry))
    }

    /// Whether a locker holds the display; `None` if none is running. It counts every event that has
    /// arrived, and takes no round trip.
    pub(crate) fn is_locked(&self) -> Result<Option<bool>> {
        self.0.with(|_, _| Ok(()))?;
        Ok(self.0.latest(|watch| watch.lockers.is_locked()))
    }

    /// The top-level window that keys go to now, also during a grab, if that is known.
    pub(crate) fn keyboard_window(&self) -> Result<Option<Window>> {
        self.0.current(|watch| watch.keyboard.0)
    }

    /// A counter that grows whenever the active keymap may have changed. It takes no round trip.
    pub(crate) fn keymap_changes(&self) -> u64 {
        self.0.latest(|watch| watch.keymap_changes)
    }

    /// Whether `window` answers within `timeout`; `None` if it has no way to, or is destroyed.
    pub(crate) fn ping(&self, window: Window, timeout: Duration) -> Result<Option<bool>> {
        Ok(self.send_ping(window)?.and_then(|answer| answer.wait(timeout)))
    }

    /// `None` if `window` has no way to answer.
    pub(crate) fn send_ping(&self, window: Window) -> Result<Option<Arc<Answer>>> {
        self.0.with(|watch, link| watch.pings.send(link, window))
    }

    pub(crate) fn watch(&self, area: Rect, repainted: Arc<Signal>) -> Result<RepaintWatch> {
        let subscription = Subscription(self.clone(), repainted.clone());
        self.0
            .with(|watch, link| watch.repaints.subscribe(link, &watch.registry, area, repainted))?;
        Ok(Box::new(subscription))
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        // It fails only when the X server has gone, and its watches with it.
        drop(self.0.0.with(|watch, link| watch.repaints.unsubscribe(link, &self.1)));
    }
}

impl Handler for Watch {
    fn handle(&mut self, link: &Link, event: Event) -> Result<()> {
        if let Event::XkbMapNotify(_) | Event::XkbNewKeyboardNotify(_) = event {
            self.keymap_changes += 1;
        }
        self.registry.handle(link, &event)?;
        self.lockers.handle(link, &self.registry, &event)?;
        self.keyboard.handle(&event);
        self.pings.handle(link, &event);
        self.repaints.handle(link, &self.registry, &event)
    }

    fn follow_up(&mut self, link: &Link) -> Result<Option<Duration>> {
        self.repaints.announce(link)
    }

    fn recover(&mut self, link: &Link) -> Result<()> {
        self.repaints.mark_all_due();
        self.registry.rebuild(link)?;
        self.lockers = Lockers::find(link)?;
        self.keyboard = KeyboardWindow::default();
        Ok(())
    }

    /// Wakes every waiting call, so that it finds that the X server has gone.
    fn close(&mut self) {
        self.registry.close();
        self.repaints.wake_all();
    }
}
