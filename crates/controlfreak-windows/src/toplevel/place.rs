//! Moving, sizing, minimizing and maximizing, through the window's own queue.

use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{Placement, WindowState};
use controlfreak_core::geometry::Rect;
use controlfreak_core::time::wait_until;
use windows::Win32::UI::WindowsAndMessaging::{
    GetWindowPlacement, SW_MAXIMIZE, SW_MINIMIZE, SW_RESTORE, SWP_ASYNCWINDOWPOS, SWP_NOACTIVATE,
    SWP_NOOWNERZORDER, SWP_NOZORDER, SetWindowPos, WINDOW_EX_STYLE, WINDOWPLACEMENT,
    WS_EX_TOOLWINDOW,
};

use crate::monitors::Monitor;
use crate::sys::{self, failed, size_of_u32};
use crate::window::Window;

/// How long to wait for a step whose outcome the next step depends on.
const STEP_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) fn request(window: Window, placement: Placement) -> Result<()> {
    match placement {
        Placement::State(WindowState::Minimized) => window.request_show(SW_MINIMIZE),
        Placement::State(WindowState::Maximized) => window.request_show(SW_MAXIMIZE),
        Placement::State(WindowState::Normal) => restore(window),
        Placement::Bounds(bounds) => return move_to(window, bounds),
    }
    Ok(())
}

/// Roughly where a minimized window will return. Its real place is a sentinel, far off screen.
pub(super) fn restored_bounds(window: Window) -> Option<Rect> {
    let mut placement =
        WINDOWPLACEMENT { length: size_of_u32::<WINDOWPLACEMENT>(), ..Default::default() };
    // SAFETY: writes one structure, whose size it is told.
    unsafe { GetWindowPlacement(window.hwnd(), &raw mut placement) }.ok()?;
    let bounds = sys::rect(placement.rcNormalPosition);
    Some(from_workspace(bounds, window.extended_style(), Monitor::of(bounds).areas()))
}

/// Windows stores the restored position relative to the work area, except for tool windows.
fn from_workspace(bounds: Rect, style: WINDOW_EX_STYLE, areas: Option<(Rect, Rect)>) -> Rect {
    match areas.filter(|_| !style.contains(WS_EX_TOOLWINDOW)) {
        Some((whole, free)) => bounds.offset_by(free.origin().relative_to(whole.origin())),
        None => bounds,
    }
}

fn restore(window: Window) {
    let steps = match window.state() {
        WindowState::Normal => 0,
        WindowState::Maximized => 1,
        // It may first return to being maximized.
        WindowState::Minimized => 2,
    };
    for _ in 0..steps {
        window.request_show(SW_RESTORE);
    }
}

fn move_to(window: Window, bounds: Rect) -> Result<()> {
    // The invisible borders can be measured only in the normal state.
    if window.state() != WindowState::Normal {
        restore(window);
        await_step(window, || window.state() == WindowState::Normal);
    }
    let dpi_now = || window.outer_bounds().map(|outer| Monitor::of(outer).dpi());
    let dpi_there = Some(Monitor::of(bounds).dpi());
    // On a display with another scale the window resizes itself, and its borders change.
    if dpi_now() != dpi_there {
        set_visible_bounds(window, bounds)?;
        await_step(window, || dpi_now() == dpi_there);
    }
    set_visible_bounds(window, bounds)
}

fn await_step(window: Window, begun: impl FnMut() -> bool) {
    if wait_until(STEP_TIMEOUT, begun) {
        window.answers(STEP_TIMEOUT);
    }
}

fn set_visible_bounds(window: Window, bounds: Rect) -> Result<()> {
    let Rect { left, top, width, height } = match (window.outer_bounds(), window.visible_bounds()) {
        (Some(outer), Some(visible)) => with_borders(bounds, outer, visible),
        _ => bounds,
    };
    let (width, height) = (width.cast_signed(), height.cast_signed());
    let flags = SWP_ASYNCWINDOWPOS | SWP_NOACTIVATE | SWP_NOZORDER | SWP_NOOWNERZORDER;
    // SAFETY: takes no pointer.
    unsafe { SetWindowPos(window.hwnd(), None, left, top, width, height, flags) }
        .map_err(failed("SetWindowPos"))
}

/// `wanted`, grown by as much as `outer` exceeds `visible`.
fn with_borders(wanted: Rect, outer: Rect, visible: Rect) -> Rect {
    Rect::from_edges(
        wanted.left + (outer.left - visible.left),
        wanted.top + (outer.top - visible.top),
        wanted.right() + (outer.right() - visible.right()),
        wanted.bottom() + (outer.bottom() - visible.bottom()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minimized_windows_place_allows_for_a_taskbar_at_the_left_or_top() {
        let (display, stored) = (Rect::new(-1920, 0, 1920, 1080), Rect::new(-1900, 10, 400, 300));
        let place = |style, free| from_workspace(stored, style, Some((display, free)));
        let (plain, at_left) = (WINDOW_EX_STYLE(0), Rect::new(-1860, 0, 1860, 1080));
        assert_eq!(place(plain, at_left), Rect::new(-1840, 10, 400, 300));
        assert_eq!(place(plain, Rect::new(-1920, 40, 1920, 1040)), Rect::new(-1900, 50, 400, 300));
        assert_eq!(place(plain, Rect::new(-1920, 0, 1920, 1040)), stored);
        assert_eq!(place(WS_EX_TOOLWINDOW, at_left), stored);
    }

    #[test]
    fn invisible_borders_are_added_on_the_sides_that_have_them() {
        let (outer, visible) = (Rect::new(93, 100, 414, 307), Rect::new(100, 100, 400, 300));
        let wanted = Rect::new(-1920, 0, 960, 1040);
        assert_eq!(with_borders(wanted, outer, visible), Rect::new(-1927, 0, 974, 1047));
    }
}
