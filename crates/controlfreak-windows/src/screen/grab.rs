//! Copying the screen as it is.

use controlfreak_core::Result;
use controlfreak_core::geometry::Rect;
use controlfreak_pixels::Frame;
use parking_lot::Mutex;
use windows::Win32::Graphics::Gdi::{BitBlt, SRCCOPY};

use super::Monitor;
use crate::gdi::{Bitmap, ScreenContext};
use crate::sys::failed;

/// Keeps its last bitmap, since most captures have the size of the one before.
#[derive(Default)]
pub(crate) struct Grabber {
    spare: Mutex<Option<Bitmap>>,
}

impl Grabber {
    pub(crate) fn grab(&self, area: Rect) -> Result<Frame> {
        let spare = self.spare.lock().take();
        let mut bitmap = match spare.filter(|spare| spare.size() == (area.width, area.height)) {
            Some(spare) => spare,
            None => Bitmap::new(area.width, area.height)?,
        };
        // Where no display is, nothing is copied, and an earlier capture would show.
        if !Monitor::of(area).describe().is_some_and(|display| display.bounds.encloses(area)) {
            bitmap.bytes().fill(0);
        }
        let screen = ScreenContext::get()?;
        let (width, height) = (area.width.cast_signed(), area.height.cast_signed());
        bitmap.with_context(|copy| {
            // SAFETY: both contexts are live. The compositor includes layered windows without
            // `CAPTUREBLT`, which would make the pointer flicker.
            unsafe {
                BitBlt(copy, 0, 0, width, height, Some(screen.0), area.left, area.top, SRCCOPY)
            }
            .map_err(failed("BitBlt"))
        })?;
        let frame = bitmap.frame();
        *self.spare.lock() = Some(bitmap);
        frame
    }
}
