//! Bitmaps, fonts and device contexts that free themselves.

use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};
use std::slice;

use controlfreak_core::{Error, Result};
use controlfreak_pixels::BYTES_PER_PIXEL;
use windows::Win32::Graphics::Gdi::{
    ANTIALIASED_QUALITY, BI_RGB, BITMAPINFO, BITMAPINFOHEADER, CreateCompatibleDC,
    CreateDIBSection, CreateFontIndirectW, DIB_RGB_COLORS, DeleteDC, FF_SWISS, FW_SEMIBOLD,
    GdiFlush, GetDC, HBITMAP, HDC, HFONT, LOGFONTW, ReleaseDC, SelectObject,
};
use windows::core::Owned;

use crate::sys::{failed, size_of_u32};

/// Most of GDI does not set the thread's last error.
pub(crate) fn refused(operation: &'static str) -> Error {
    Error::platform(operation, "GDI refused")
}

/// Pixels that both GDI and we can reach: blue, green, red and alpha, top row first.
pub(crate) struct Bitmap {
    handle: Owned<HBITMAP>,
    pixels: NonNull<u8>,
    width: u32,
    height: u32,
}

// SAFETY: a bitmap belongs to its process, and no device context holds it between calls.
unsafe impl Send for Bitmap {}
// SAFETY: a shared reference only reads the pixels.
unsafe impl Sync for Bitmap {}

impl Bitmap {
    pub(crate) fn new(width: u32, height: u32) -> Result<Self> {
        let info = BITMAPINFO {
            bmiHeader: BITMAPINFOHEADER {
                biSize: size_of_u32::<BITMAPINFOHEADER>(),
                biWidth: width.cast_signed(),
                biHeight: -height.cast_signed(),
                biPlanes: 1,
                biBitCount: 32,
                biCompression: BI_RGB.0,
                ..Default::default()
            },
            ..Default::default()
        };
        let mut pixels = ptr::null_mut();
        // SAFETY: reads `info` and writes one pointer. The bitmap is new, so nothing else owns it.
        let handle = unsafe {
            CreateDIBSection(None, &raw const info, DIB_RGB_COLORS, &raw mut pixels, None, 0)
                .map(|handle| Owned::new(handle))
        }
        .map_err(failed("CreateDIBSection"))?;
        let pixels = NonNull::new(pixels.cast()).ok_or_else(|| refused("CreateDIBSection"))?;
        Ok(Self { handle, pixels, width, height })
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    fn byte_count(&self) -> usize {
        self.width as usize * self.height as usize * BYTES_PER_PIXEL
    }

    /// Lends `work` a device context that holds this bitmap.
    pub(crate) fn with_context<T>(&mut self, work: impl FnOnce(HDC) -> Result<T>) -> Result<T> {
        // SAFETY: the context lives only within this block, and lets go of the bitmap before it ends.
        unsafe {
            let context = CreateCompatibleDC(None);
            if context.is_invalid() {
                return Err(refused("CreateCompatibleDC"));
            }
            let previous = SelectObject(context, (*self.handle).into());
            // Either failure would pass the bitmap's old pixels off as new ones.
            let outcome =
                if previous.is_invalid() { Err(refused("SelectObject")) } else { work(context) };
            let outcome = if GdiFlush().as_bool() { outcome } else { Err(refused("Drawing")) };
            SelectObject(context, previous);
            _ = DeleteDC(context);
            outcome
        }
    }
}

impl Deref for Bitmap {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the section has that length, and GDI touches it only during `with_context`.
        unsafe { slice::from_raw_parts(self.pixels.as_ptr(), self.byte_count()) }
    }
}

impl DerefMut for Bitmap {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`.
        unsafe { slice::from_raw_parts_mut(self.pixels.as_ptr(), self.byte_count()) }
    }
}

/// The typeface of the product's own windows, `height` pixels to the em.
pub(crate) fn font(height: u32) -> Result<Owned<HFONT>> {
    let mut description = LOGFONTW {
        lfHeight: -height.cast_signed(),
        lfWeight: FW_SEMIBOLD.0.cast_signed(),
        lfQuality: ANTIALIASED_QUALITY,
        lfPitchAndFamily: FF_SWISS.0,
        ..Default::default()
    };
    let name = description.lfFaceName.iter_mut();
    name.zip("Segoe UI".encode_utf16()).for_each(|(slot, unit)| *slot = unit);
    // SAFETY: reads the description. The font is new, so nothing else owns it.
    let font = unsafe { Owned::new(CreateFontIndirectW(&raw const description)) };
    if font.is_invalid() { Err(refused("CreateFontIndirect")) } else { Ok(font) }
}

/// The device context of all displays together. It stays on the thread that got it.
pub(crate) struct ScreenContext(pub(crate) HDC);

impl ScreenContext {
    pub(crate) fn get() -> Result<Self> {
        // SAFETY: takes no pointer.
        let context = unsafe { GetDC(None) };
        if context.is_invalid() { Err(refused("GetDC")) } else { Ok(Self(context)) }
    }
}

impl Drop for ScreenContext {
    fn drop(&mut self) {
        // SAFETY: the context came from `GetDC` on this thread.
        unsafe { ReleaseDC(None, self.0) };
    }
}
