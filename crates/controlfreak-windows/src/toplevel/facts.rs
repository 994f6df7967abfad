//! Gathering what Windows says about a top-level window.

use controlfreak_core::backend::{WindowFacts, WindowState};
use controlfreak_core::geometry::Rect;
use windows::Win32::Graphics::Dwm::DWM_CLOAKED_APP;
use windows::Win32::UI::WindowsAndMessaging::{
    GetWindowPlacement, WINDOWPLACEMENT, WS_DISABLED, WS_VISIBLE,
};
use windows::core::HSTRING;

use super::ghost;
use super::role::{self, CORE_WINDOW, Looks};
use crate::process::Processes;
use crate::sys::{self, size_of_u32};
use crate::window::{Window, state_of};

/// The class of the frame that the system draws around a UWP application.
const UWP_FRAME: &str = "ApplicationFrameWindow";

/// `None` if the window is destroyed.
pub(super) fn gather(window: Window, processes: &Processes) -> Option<WindowFacts> {
    let creator = window.creator()?;
    let ghost = ghost::of(window);
    let on_screen = ghost.unwrap_or(window);
    let (style, cloaking) = (on_screen.style(), on_screen.cloaking());
    let state = state_of(style);
    let (title, class_name) = (window.title(), window.class_name());
    let process = processes.describe(creator.process);
    let hosted_process = (class_name == UWP_FRAME)
        .then(|| hosted_by(window, state, &title))
        .flatten()
        .map(|id| processes.describe(id));
    let is_empty_uwp_shell =
        class_name == CORE_WINDOW || (class_name == UWP_FRAME && hosted_process.is_none());
    let looks = Looks {
        class: &class_name,
        executable: &process.name,
        style,
        extended_style: window.extended_style(),
    };
    let facts = WindowFacts {
        handle: window.handle(),
        role: role::of(window, &looks),
        bounds: match state {
            WindowState::Minimized => restored_bounds(window)?,
            _ => on_screen.visible_bounds()?,
        },
        owner: window.owner().map(Window::handle),
        is_shown: style.contains(WS_VISIBLE) && !is_put_away(cloaking, is_empty_uwp_shell),
        is_enabled: !style.contains(WS_DISABLED) && ghost.is_none(),
        on_current_desktop: cloaking.map(|reasons| reasons == 0),
        title,
        class_name,
        process,
        hosted_process,
        state,
    };
    // A window that died halfway would leave blanks that look like answers.
    (window.creator() == Some(creator)).then_some(facts)
}

/// The shell cloaks the windows of other virtual desktops, which count as shown, but also closed
/// launchers and suspended UWP applications, which do not.
fn is_put_away(cloaking: Option<u32>, is_empty_uwp_shell: bool) -> bool {
    cloaking.is_some_and(|reasons| {
        reasons & DWM_CLOAKED_APP != 0 || (reasons != 0 && is_empty_uwp_shell)
    })
}

/// The process of the application in a UWP frame. While minimized, its window leaves the frame.
fn hosted_by(frame: Window, state: WindowState, title: &str) -> Option<u32> {
    let class = HSTRING::from(CORE_WINDOW);
    let content = Window::of_class(Some(frame), &class).next().or_else(|| {
        Window::of_class(None, &class)
            .find(|detached| state == WindowState::Minimized && detached.title() == title)
    });
    Some(content?.creator()?.process)
}

/// Roughly where a minimized window will return. Its real place is a sentinel, far off screen.
fn restored_bounds(window: Window) -> Option<Rect> {
    let mut placement =
        WINDOWPLACEMENT { length: size_of_u32::<WINDOWPLACEMENT>(), ..Default::default() };
    // SAFETY: writes one structure, whose size it is told.
    unsafe { GetWindowPlacement(window.hwnd(), &raw mut placement) }.ok()?;
    Some(sys::rect(placement.rcNormalPosition))
}

#[cfg(test)]
mod tests {
    use windows::Win32::Graphics::Dwm::DWM_CLOAKED_SHELL;

    use super::*;

    #[test]
    fn a_window_on_another_desktop_is_shown_but_a_suspended_application_is_not() {
        assert!(!is_put_away(Some(DWM_CLOAKED_SHELL), false));
        assert!(is_put_away(Some(DWM_CLOAKED_SHELL), true));
        assert!(is_put_away(Some(DWM_CLOAKED_APP), false));
        assert!(!is_put_away(Some(0), true));
        assert!(!is_put_away(None, true));
    }
}
