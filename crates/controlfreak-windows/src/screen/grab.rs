//! Copying the screen as it is.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use controlfreak_core::geometry::Rect;
use controlfreak_core::{Error, Result};
use controlfreak_pixels::Frame;
use parking_lot::Mutex;
use windows::Win32::Graphics::Gdi::{BitBlt, SRCCOPY};

use super::Monitor;
use crate::gdi::{Bitmap, ScreenContext};
use crate::sys::failed;

/// Keeps the bitmap of the frame that was dropped last, since most captures have the size of the
/// one before.
#[derive(Default)]
pub(crate) struct Grabber {
    spare: Arc<Mutex<Option<Bitmap>>>,
}

/// A bitmap that serves as a frame's memory, and then becomes the spare.
struct Loan {
    bitmap: Option<Bitmap>,
    spare: Arc<Mutex<Option<Bitmap>>>,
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
            bitmap.fill(0);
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
        let loan = Loan { bitmap: Some(bitmap), spare: Arc::clone(&self.spare) };
        Frame::from_bgrx(area.width, area.height, loan)
            .ok_or_else(|| Error::platform("BitBlt", "the bitmap has an unexpected size"))
    }
}

impl Deref for Loan {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bitmap.as_deref().unwrap_or_default()
    }
}

impl DerefMut for Loan {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.bitmap.as_deref_mut().unwrap_or_default()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        *self.spare.lock() = self.bitmap.take();
    }
}
