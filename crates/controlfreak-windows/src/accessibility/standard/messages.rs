//! Talking to another process's controls. Windows copies the buffers of the messages used here.

use controlfreak_core::geometry::Rect;
use controlfreak_helper::Performed;
use windows::Win32::Foundation::{LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{ClientToScreen, MONITOR_DEFAULTTONEAREST, MonitorFromWindow};
use windows::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows::Win32::UI::Controls::EM_REPLACESEL;
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, GetDpiForWindow, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::Input::KeyboardAndMouse::{GetFocus, SetFocus};
use windows::Win32::UI::WindowsAndMessaging::{
    GET_WINDOW_CMD, GW_CHILD, GW_HWNDNEXT, GetDlgCtrlID, GetParent, GetWindow, IsWindowVisible,
    LB_GETITEMRECT, SendMessageW, WM_COMMAND, WM_GETTEXT, WM_GETTEXTLENGTH, WS_EX_LAYOUTRTL,
};
use windows::core::HSTRING;

pub(super) use super::trigger::trigger;
use crate::sys;
use crate::window::Window;

/// Bounds the search, which could loop for ever if the z-order changes meanwhile.
const MOST_CHILDREN: usize = 10_000;

/// Sends a message whose parameters point to nothing in this process.
pub(in super::super) fn send(window: Window, message: u32, first: usize, second: isize) -> isize {
    // SAFETY: the parameters are plain numbers here.
    unsafe { SendMessageW(window.hwnd(), message, Some(WPARAM(first)), Some(LPARAM(second))) }.0
}

/// Sends the parent the notification that the control sends after a user's change.
pub(super) fn notify_parent(control: Window, code: u32) -> Performed {
    let Some(parent) = parent(control) else { return Performed::Taken };
    // SAFETY: takes no pointer.
    let id = unsafe { GetDlgCtrlID(control.hwnd()) }.cast_unsigned() & 0xFFFF;
    trigger(parent, WM_COMMAND, (code << 16 | id) as usize, control.hwnd().0 as isize)
}

pub(super) fn text(window: Window, most_units: usize) -> String {
    let length = usize::try_from(send(window, WM_GETTEXTLENGTH, 0, 0)).unwrap_or(0);
    let mut buffer = vec![0u16; length.min(most_units) + 1];
    let (size, address) = (WPARAM(buffer.len()), LPARAM(buffer.as_mut_ptr() as isize));
    // SAFETY: writes within the buffer, whose size it is told.
    unsafe { SendMessageW(window.hwnd(), WM_GETTEXT, Some(size), Some(address)) };
    sys::text(&buffer)
}

/// An item of a list box or combo box, by its pair of messages for the length and the text.
pub(super) fn item_text(
    window: Window,
    (length, text): (u32, u32),
    index: usize,
) -> Option<String> {
    /// The second message takes no size, and the item may have been replaced since the first.
    const SLACK: usize = 1 << 15;
    let mut buffer = vec![0u16; usize::try_from(send(window, length, index, 0)).ok()? + SLACK];
    let address = LPARAM(buffer.as_mut_ptr() as isize);
    // SAFETY: writes the item, for which there is room unless it has just grown by `SLACK`.
    let copied = unsafe { SendMessageW(window.hwnd(), text, Some(WPARAM(index)), Some(address)) };
    (copied.0 >= 0).then(|| sys::text(&buffer))
}

pub(super) fn list_box_item_area(window: Window, index: usize) -> Option<RECT> {
    let mut area = RECT::default();
    let (index, address) = (WPARAM(index), LPARAM(&raw mut area as isize));
    // SAFETY: writes one `RECT`.
    let answer = unsafe { SendMessageW(window.hwnd(), LB_GETITEMRECT, Some(index), Some(address)) };
    (answer.0 >= 0).then_some(area)
}

pub(super) fn replace_selection(edit: Window, text: &str) {
    let (text, can_undo) = (HSTRING::from(text), WPARAM(1));
    let address = LPARAM(text.as_ptr() as isize);
    // SAFETY: reads a null-terminated string that outlives the call.
    unsafe { SendMessageW(edit.hwnd(), EM_REPLACESEL, Some(can_undo), Some(address)) };
}

/// Converts an area of the control's client area to screen pixels. A control that is not DPI-aware
/// reports unscaled pixels.
pub(super) fn on_screen(control: Window, area: RECT) -> Option<Rect> {
    let (mut origin, mut physical, mut unused) = (POINT::default(), 0, 0);
    // SAFETY: writes one point and two integers.
    let logical = unsafe {
        ClientToScreen(control.hwnd(), &raw mut origin).ok().ok()?;
        let display = MonitorFromWindow(control.hwnd(), MONITOR_DEFAULTTONEAREST);
        GetDpiForMonitor(display, MDT_EFFECTIVE_DPI, &raw mut physical, &raw mut unused).ok()?;
        GetDpiForWindow(control.hwnd())
    };
    let edge = |origin: i32, offset: i32| {
        let offset = (i64::from(offset) * i64::from(physical)).checked_div(logical.into())?;
        origin.checked_add(offset.try_into().ok()?)
    };
    // A right-to-left control measures leftwards, from its right edge.
    let is_mirrored = control.extended_style().contains(WS_EX_LAYOUTRTL);
    let (left, right) =
        if is_mirrored { (-area.right, -area.left) } else { (area.left, area.right) };
    let (left, right) = (edge(origin.x, left)?, edge(origin.x, right)?);
    Some(Rect::from_edges(left, edge(origin.y, area.top)?, right, edge(origin.y, area.bottom)?))
}

/// Only a thread that shares the control's input queue may move the focus to it.
pub(super) fn focus(control: Window) -> Performed {
    let thread = control.creator().map_or(0, |creator| creator.thread);
    // SAFETY: takes no pointer.
    let focused = unsafe {
        _ = AttachThreadInput(GetCurrentThreadId(), thread, true);
        drop(SetFocus(Some(control.hwnd())));
        let focused = Window::new(GetFocus());
        _ = AttachThreadInput(GetCurrentThreadId(), thread, false);
        focused
    };
    // A combo box passes the focus on to its edit control.
    if focused.is_some_and(|focused| focused == control || parent(focused) == Some(control)) {
        Performed::Taken
    } else {
        Performed::InDoubt("the control did not take the keyboard".into())
    }
}

/// The control that has the keyboard in this window's thread.
pub(in super::super) fn focus_of(window: Window) -> Option<Window> {
    Window::new(window.thread_state()?.hwndFocus)
}

pub(super) fn relative(window: Window, relation: GET_WINDOW_CMD) -> Option<Window> {
    // SAFETY: takes no pointer.
    Window::new(unsafe { GetWindow(window.hwnd(), relation) }.ok()?)
}

pub(in super::super) fn parent(window: Window) -> Option<Window> {
    // SAFETY: takes no pointer.
    Window::new(unsafe { GetParent(window.hwnd()) }.ok()?)
}

pub(super) fn is_shown(window: Window) -> bool {
    // SAFETY: takes no pointer.
    unsafe { IsWindowVisible(window.hwnd()) }.as_bool()
}

/// In tab order.
pub(in super::super) fn shown_children(window: Window) -> impl Iterator<Item = Window> {
    std::iter::successors(relative(window, GW_CHILD), |&child| relative(child, GW_HWNDNEXT))
        .take(MOST_CHILDREN)
        .filter(|&child| is_shown(child))
}
