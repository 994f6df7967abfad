//! What decides how an application takes clicks and wheel turns.

use std::time::Duration;

use controlfreak_core::backend::DoubleClick;
use controlfreak_core::geometry::Point;
use windows::Win32::UI::Input::KeyboardAndMouse::GetDoubleClickTime;
use windows::Win32::UI::WindowsAndMessaging::{GetSystemMetrics, SM_CXDOUBLECLK, SM_CYDOUBLECLK};

use crate::window::Window;

/// How the classes of Chromium's and Firefox's windows start, also inside Electron and `WebView2`.
const BROWSER_CLASSES: [&str; 2] = ["Chrome_", "Mozilla"];

/// The metrics are the sides of a rectangle around the first press, but some toolkits allow a whole
/// side in each direction.
pub(super) fn double_click() -> DoubleClick {
    // SAFETY: these take no pointer.
    let (time, width, height) = unsafe {
        (GetDoubleClickTime(), GetSystemMetrics(SM_CXDOUBLECLK), GetSystemMetrics(SM_CYDOUBLECLK))
    };
    DoubleClick {
        time: Duration::from_millis(time.into()),
        distance: width.max(height).unsigned_abs(),
    }
}

pub(super) fn is_browser_at(point: Point) -> bool {
    let class = Window::at(point).map(Window::class_name).unwrap_or_default();
    BROWSER_CLASSES.iter().any(|start| class.starts_with(start))
}
