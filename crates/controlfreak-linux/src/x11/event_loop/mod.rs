//! A connection whose events a thread handles as they come. A caller can also catch up on them.

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use x11rb::protocol::Event;

use super::link::Link;
use super::wakeup::Wakeup;

/// The state that an [`EventLoop`] keeps.
pub(crate) trait Handler: Send + 'static {
    fn handle(&mut self, link: &Link, event: Event) -> Result<()>;

    /// Does whatever the events so far have left to do. Returns the time after which it wants to be
    /// called again, if it does.
    fn follow_up(&mut self, link: &Link) -> Result<Option<Duration>>;

    /// Starts afresh, since a failure may have lost events.
    fn recover(&mut self, link: &Link) -> Result<()>;

    /// The X server has closed the connection.
    fn close(&mut self) {}
}

/// Owns a connection and a thread, and ends both when it is dropped.
pub(crate) struct EventLoop<H>(Arc<Shared<H>>);

struct Shared<H> {
    link: Link,
    wakeup: Wakeup,
    /// The socket is read only under this lock, and the events read are handled before it is
    /// released. So none can lie in a buffer while the thread sleeps.
    state: Mutex<State<H>>,
    is_dropped: AtomicBool,
}

struct State<H> {
    handler: H,
    interrupted: bool,
}

impl<H: Handler> EventLoop<H> {
    pub(crate) fn start(name: &str, link: Link, handler: H) -> Result<Self> {
        let state = Mutex::new(State { handler, interrupted: false });
        let is_dropped = AtomicBool::new(false);
        let shared = Arc::new(Shared { link, wakeup: Wakeup::new()?, state, is_dropped });
        let this = Self(shared.clone());
        thread::Builder::new()
            .name(name.into())
            .spawn(move || shared.run())
            .map_err(|cause| Error::platform("Starting a thread", cause))?;
        Ok(this)
    }

    /// Runs `job` on this thread, and then handles the events that have arrived.
    pub(crate) fn with<T>(&self, job: impl FnOnce(&mut H, &Link) -> Result<T>) -> Result<T> {
        let state = &mut *self.0.state.lock();
        let outcome = job(&mut state.handler, &self.0.link);
        if state.drain(&self.0.link)?.is_some() {
            self.wake();
        }
        outcome
    }

    /// Reads the state once it reflects everything that happened before this call.
    pub(crate) fn current<T>(&self, read: impl FnOnce(&H) -> T) -> Result<T> {
        self.with(|_, link| link.sync())?;
        Ok(self.latest(read))
    }

    /// Reads the state as it is, without asking the X server.
    pub(crate) fn latest<T>(&self, read: impl FnOnce(&H) -> T) -> T {
        read(&self.0.state.lock().handler)
    }

    /// Has the thread call [`Handler::follow_up`]. Never blocks.
    pub(crate) fn wake(&self) {
        self.0.wakeup.set();
    }
}

impl<H> Drop for EventLoop<H> {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::SeqCst);
        self.0.link.stream().close();
    }
}

impl<H: Handler> Shared<H> {
    fn run(&self) {
        loop {
            // Esc and the answers to pings depend on this thread, so it survives a panic.
            let drain = AssertUnwindSafe(|| self.state.lock().drain(&self.link).ok());
            match catch_unwind(drain).ok().flatten() {
                None if self.link.stream().is_closed() => {
                    if !self.is_dropped.load(Ordering::SeqCst) {
                        self.state.lock().handler.close();
                    }
                    return;
                }
                // After a failure, the next event or caller starts the recovery.
                timeout => self.link.wait(&self.wakeup, timeout.flatten()),
            }
        }
    }
}

impl<H: Handler> State<H> {
    fn drain(&mut self, link: &Link) -> Result<Option<Duration>> {
        if std::mem::replace(&mut self.interrupted, true) {
            self.handler.recover(link)?;
        }
        loop {
            while let Some(event) = link.next_event()? {
                self.handler.handle(link, event)?;
            }
            let timeout = self.handler.follow_up(link)?;
            let Some(event) = link.next_event()? else {
                self.interrupted = false;
                return Ok(timeout);
            };
            self.handler.handle(link, event)?;
        }
    }
}
