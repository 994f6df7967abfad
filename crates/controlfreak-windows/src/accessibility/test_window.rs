//! A window of a system class, for tests.

use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, WINDOW_EX_STYLE, WINDOW_STYLE, WS_POPUP,
};
use windows::core::HSTRING;

use crate::window::Window;

/// Top-level and never shown.
pub(super) struct TestWindow(pub(super) Window);

impl TestWindow {
    pub(super) fn new(class: &str, style: i32) -> Self {
        let (class, plain) = (HSTRING::from(class), WINDOW_EX_STYLE(0));
        let style = WS_POPUP | WINDOW_STYLE(style.cast_unsigned());
        // SAFETY: the string outlives the call.
        let hwnd = unsafe {
            CreateWindowExW(plain, &class, None, style, 0, 0, 300, 200, None, None, None, None)
        };
        Self(Window::new(hwnd.unwrap()).unwrap())
    }
}

impl Drop for TestWindow {
    fn drop(&mut self) {
        // SAFETY: takes no pointer.
        drop(unsafe { DestroyWindow(self.0.hwnd()) });
    }
}
