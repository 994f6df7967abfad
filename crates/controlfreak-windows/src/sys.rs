//! Conversions between Win32's types and ours.

use std::ffi::CStr;
use std::time::Duration;

use controlfreak_core::Error;
use controlfreak_core::geometry::{Point, Rect};
use windows::Win32::Foundation::{POINT, RECT};
use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows::core::{PCSTR, w};

/// The size of a structure, as Win32 wants it.
#[expect(clippy::cast_possible_truncation, reason = "Win32's structures are small")]
pub(crate) const fn size_of_u32<T>() -> u32 {
    size_of::<T>() as u32
}

/// A timeout for Win32: rounded up, and never `INFINITE`.
pub(crate) fn milliseconds(duration: Duration) -> u32 {
    u32::try_from(duration.as_micros().div_ceil(1000)).unwrap_or(u32::MAX).min(u32::MAX - 1)
}

/// The text in `buffer`, up to its first null.
pub(crate) fn text(buffer: &[u16]) -> String {
    String::from_utf16_lossy(buffer.split(|&unit| unit == 0).next().unwrap_or_default())
}

pub(crate) fn rect(RECT { left, top, right, bottom }: RECT) -> Rect {
    Rect::from_edges(left, top, right, bottom)
}

pub(crate) fn native_rect(rect: Rect) -> RECT {
    RECT { left: rect.left, top: rect.top, right: rect.right(), bottom: rect.bottom() }
}

pub(crate) fn native_point(Point { x, y }: Point) -> POINT {
    POINT { x, y }
}

/// For `map_err`: names the call that failed.
pub(crate) fn failed(operation: &'static str) -> impl Fn(windows::core::Error) -> Error {
    move |cause| Error::platform(operation, cause)
}

/// The failure of a call that has just set the thread's last error.
pub(crate) fn last_error(operation: &'static str) -> Error {
    Error::platform(operation, windows::core::Error::from_thread())
}

/// The address of a function, whatever its real signature.
pub(crate) type Export = unsafe extern "system" fn() -> isize;

/// Looks up an undocumented function of user32, which this version of Windows may lack.
pub(crate) fn user32_export(name: &CStr) -> Option<Export> {
    // SAFETY: both names are null-terminated, and user32 stays loaded.
    unsafe { GetProcAddress(GetModuleHandleW(w!("user32.dll")).ok()?, PCSTR(name.as_ptr().cast())) }
}
