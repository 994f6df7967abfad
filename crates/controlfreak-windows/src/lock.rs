//! One server at a time: a named mutex in the login session.

use controlfreak_core::Result;
use controlfreak_core::backend::{DesktopLock, Ownership};
use windows::Win32::Foundation::{
    E_ACCESSDENIED, HANDLE, WAIT_ABANDONED, WAIT_OBJECT_0, WAIT_TIMEOUT,
};
use windows::Win32::System::Threading::{CreateMutexW, ReleaseMutex, WaitForSingleObject};
use windows::core::{Owned, w};

use crate::sys::{failed, last_error};

pub(crate) struct DesktopMutex;

/// The mutex belongs to the thread that took it, and a raw handle keeps this from being `Send`.
struct Held(Owned<HANDLE>);

impl DesktopLock for DesktopMutex {
    fn try_acquire(&self) -> Result<Option<Box<dyn Ownership>>> {
        // SAFETY: the name is a literal, and the handle is new, so nothing else owns it.
        let opened = unsafe {
            CreateMutexW(None, false, w!(r"Local\ControlFreakDesktopControl"))
                .map(|mutex| Owned::new(mutex))
        };
        let mutex = match opened {
            // An elevated server made it, and it exists only while that server holds it.
            Err(error) if error.code() == E_ACCESSDENIED => return Ok(None),
            opened => opened.map_err(failed("CreateMutex"))?,
        };
        // SAFETY: `mutex` is open.
        match unsafe { WaitForSingleObject(*mutex, 0) } {
            // Abandoned means that the owner died. Its guardian releases any held input, and the
            // gate refuses until then.
            WAIT_OBJECT_0 | WAIT_ABANDONED => Ok(Some(Box::new(Held(mutex)))),
            WAIT_TIMEOUT => Ok(None),
            _ => Err(last_error("Taking the desktop's mutex")),
        }
    }
}

impl Ownership for Held {}

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: the mutex is open, and this thread owns it.
        _ = unsafe { ReleaseMutex(*self.0) };
    }
}
