//! The pointer's position, always read on the same thread.
//!
//! This is for Wine, where a thread's first `GetCursorPos` opens an X connection and an input
//! method for that thread, and its exit closes them. Xlib corrupts the heap or hangs when two
//! threads do that at once, as the short-lived threads that serve captures would. On Windows any
//! thread gives the same answer.

use std::sync::LazyLock;

use controlfreak_core::geometry::Point;
use controlfreak_core::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use windows::Win32::Foundation::POINT;
use windows::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_VSC, MapVirtualKeyW};
use windows::Win32::UI::WindowsAndMessaging::GetCursorPos;

use crate::sys::failed;

static READER: LazyLock<Result<ThreadPool>> = LazyLock::new(|| {
    let reader = ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "pointer".into()).build();
    reader.map_err(|cause| Error::platform("Starting the thread that reads the pointer", cause))
});

/// Starts the thread, and has Wine connect it now, before another thread can be doing the same.
pub(crate) fn start_reader() -> Result<()> {
    // Wine always connects for this call, but not for `GetCursorPos` just after a move.
    // SAFETY: takes no pointer.
    on_reader(|| _ = unsafe { MapVirtualKeyW(0, MAPVK_VK_TO_VSC) })
}

pub(crate) fn position() -> Result<Point> {
    on_reader(|| {
        let mut point = POINT::default();
        // SAFETY: writes one `POINT`.
        unsafe { GetCursorPos(&raw mut point) }.map_err(failed("GetCursorPos"))?;
        Ok(Point::new(point.x, point.y))
    })?
}

fn on_reader<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(READER.as_ref().map_err(Error::clone)?.install(work))
}
