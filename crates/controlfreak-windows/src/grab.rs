//! Copying the screen as it is.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use controlfreak_core::geometry::Rect;
use controlfreak_core::{Error, Result};
use controlfreak_pixels::Frame;
use parking_lot::Mutex;
use windows::Win32::Graphics::Gdi::{BitBlt, SRCCOPY};

use crate::gdi::{Bitmap, ScreenContext};
use crate::monitors::Monitor;
use crate::sys::failed;

/// Reuses the bitmap of the frame that was dropped last, since most captures have the same size as
/// the one before.
#[derive(Default)]
pub(crate) struct Grabber {
    spare: Arc<Mutex<Option<Bitmap>>>,
}

/// A frame's memory. When the frame is dropped, the bitmap goes back to its [`Grabber`].
struct PooledBitmap {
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
        // `BitBlt` skips the parts that are on no display, which would keep an earlier capture's
        // pixels.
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
        let pooled = PooledBitmap { bitmap: Some(bitmap), spare: Arc::clone(&self.spare) };
        Frame::from_bgrx(area.width, area.height, pooled)
            .ok_or_else(|| Error::platform("BitBlt", "the bitmap has an unexpected size"))
    }
}

impl Deref for PooledBitmap {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bitmap.as_deref().unwrap_or_default()
    }
}

impl DerefMut for PooledBitmap {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.bitmap.as_deref_mut().unwrap_or_default()
    }
}

impl Drop for PooledBitmap {
    fn drop(&mut self) {
        *self.spare.lock() = self.bitmap.take();
    }
}
