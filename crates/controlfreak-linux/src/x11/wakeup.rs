//! Waking a thread that waits for the X server.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use controlfreak_core::{Error, Result};
use rustix::event::{EventfdFlags, eventfd};

/// Ends another thread's `Link::wait`: the one in progress, or else the next.
pub(crate) struct Wakeup(OwnedFd);

impl Wakeup {
    pub(crate) fn new() -> Result<Self> {
        eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
            .map(Self)
            .map_err(|cause| Error::platform("eventfd", cause))
    }

    pub(crate) fn set(&self) {
        // The write fails only if it is set already.
        rustix::io::write(&self.0, &1u64.to_ne_bytes()).ok();
    }

    pub(super) fn reset(&self) {
        // The read fails only if it is not set.
        rustix::io::read(&self.0, &mut [0; 8]).ok();
    }
}

impl AsFd for Wakeup {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
