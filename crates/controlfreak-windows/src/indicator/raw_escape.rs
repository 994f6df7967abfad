//! Hearing Esc through raw input, which Windows never takes away.

use std::cell::Cell;

use controlfreak_core::Result;
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::UI::Input::KeyboardAndMouse::VK_ESCAPE;
use windows::Win32::UI::Input::{
    GetRawInputData, HRAWINPUT, RAWINPUT, RAWINPUTDEVICE, RAWINPUTDEVICE_FLAGS, RAWINPUTHEADER,
    RID_INPUT, RIDEV_INPUTSINK, RIDEV_REMOVE, RIM_TYPEKEYBOARD, RegisterRawInputDevices,
};
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DestroyWindow, GWLP_WNDPROC, HWND_MESSAGE, RI_KEY_BREAK,
    SetWindowLongPtrW, WINDOW_EX_STYLE, WINDOW_STYLE, WM_INPUT,
};
use windows::core::w;

use crate::input::SIGNATURE;
use crate::sys::{failed, size_of_u32};

thread_local! {
    static ON_ESCAPE: Cell<fn()> = const { Cell::new(|| {}) };
}

/// Listens until it is dropped. It stays on the thread that made it, which has to dispatch messages.
pub(super) struct RawEscape(HWND);

impl RawEscape {
    pub(super) fn listen(on_escape: fn()) -> Result<Self> {
        ON_ESCAPE.set(on_escape);
        let (extended, style, parent) = (WINDOW_EX_STYLE(0), WINDOW_STYLE(0), Some(HWND_MESSAGE));
        let class = w!("Static");
        // SAFETY: the class is the system's, and `procedure` has a window procedure's signature.
        let sink = unsafe {
            let sink =
                CreateWindowExW(extended, class, None, style, 0, 0, 0, 0, parent, None, None, None)
                    .map_err(failed("CreateWindowEx"))?;
            SetWindowLongPtrW(sink, GWLP_WNDPROC, procedure as *const () as isize);
            Self(sink)
        };
        register(RIDEV_INPUTSINK, sink.0)?;
        Ok(sink)
    }
}

impl Drop for RawEscape {
    fn drop(&mut self) {
        _ = register(RIDEV_REMOVE, HWND::default());
        // SAFETY: the window is this thread's.
        _ = unsafe { DestroyWindow(self.0) };
    }
}

fn register(flags: RAWINPUTDEVICE_FLAGS, sink: HWND) -> Result<()> {
    let keyboards = RAWINPUTDEVICE { usUsagePage: 1, usUsage: 6, dwFlags: flags, hwndTarget: sink };
    // SAFETY: reads the slice, whose element size it is told.
    unsafe { RegisterRawInputDevices(&[keyboards], size_of_u32::<RAWINPUTDEVICE>()) }
        .map_err(failed("RegisterRawInputDevices"))
}

extern "system" fn procedure(hwnd: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    if message == WM_INPUT && is_physical_escape(HRAWINPUT(second.0 as *mut _)) {
        ON_ESCAPE.get()();
    }
    // SAFETY: passes the message on as it came, which also frees the input.
    unsafe { DefWindowProcW(hwnd, message, first, second) }
}

fn is_physical_escape(handle: HRAWINPUT) -> bool {
    let (mut input, mut size) = (RAWINPUT::default(), size_of_u32::<RAWINPUT>());
    let (buffer, header) = (Some((&raw mut input).cast()), size_of_u32::<RAWINPUTHEADER>());
    // SAFETY: writes at most `size` bytes, and every member of the union is plain integers.
    let (read, key) = unsafe {
        (GetRawInputData(handle, RID_INPUT, buffer, &raw mut size, header), input.data.keyboard)
    };
    // Injected keys come from no device.
    read != u32::MAX
        && input.header.dwType == RIM_TYPEKEYBOARD.0
        && !input.header.hDevice.is_invalid()
        && key.VKey == VK_ESCAPE.0
        && u32::from(key.Flags) & RI_KEY_BREAK == 0
        && key.ExtraInformation != SIGNATURE
}
