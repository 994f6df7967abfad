//! Converting between the X protocol's types and ours.

use controlfreak_core::backend::WindowHandle;
use controlfreak_core::geometry::Rect;
use x11rb::protocol::xproto::{GetGeometryReply, Rectangle, Window};

pub(crate) fn handle(window: Window) -> WindowHandle {
    WindowHandle(window.into())
}

/// The window behind a [`handle`]; any other handle names no window.
pub(crate) fn window(handle: WindowHandle) -> Window {
    Window::try_from(handle.0).unwrap_or(x11rb::NONE)
}

pub(crate) fn rect(Rectangle { x, y, width, height }: Rectangle) -> Rect {
    Rect::new(x.into(), y.into(), width.into(), height.into())
}

/// `rect` in the protocol's sixteen bits, which hold every place on a screen.
pub(crate) fn rectangle(rect: Rect) -> Rectangle {
    let length = |length| u16::try_from(length).unwrap_or(u16::MAX);
    let (x, y) = (coordinate(rect.left), coordinate(rect.top));
    Rectangle { x, y, width: length(rect.width), height: length(rect.height) }
}

pub(crate) fn coordinate(value: i32) -> i16 {
    i16::try_from(value).unwrap_or(if value < 0 { i16::MIN } else { i16::MAX })
}

/// A window with its border, as measured in its parent.
pub(crate) fn outer_rect(geometry: &GetGeometryReply) -> Rect {
    let GetGeometryReply { x, y, width, height, border_width, .. } = *geometry;
    let with_borders = |length| u32::from(length) + 2 * u32::from(border_width);
    Rect::new(x.into(), y.into(), with_borders(width), with_borders(height))
}
