//! Which desktop a window is on, from `IVirtualDesktopManager`.

use controlfreak_core::backend::VirtualDesktop;
use windows::Win32::UI::Shell::IVirtualDesktopManager;
use windows::core::GUID;

use super::id::id_text;
use crate::window::Window;

pub(super) struct Manager(pub(super) IVirtualDesktopManager);

impl Manager {
    /// `None` for a window that belongs to no desktop, such as a tool window.
    pub(super) fn desktop_of(&self, window: Window) -> Option<GUID> {
        // SAFETY: takes any window handle.
        unsafe { self.0.GetWindowDesktopId(window.hwnd()) }.ok().filter(|id| *id != GUID::zeroed())
    }

    /// The desktops that hold any of `windows`, in no particular order.
    pub(super) fn desktops_holding(&self, windows: &[Window]) -> Vec<VirtualDesktop> {
        let mut desktops = Vec::<VirtualDesktop>::new();
        for &window in windows {
            let Some(id) = self.desktop_of(window).map(id_text) else { continue };
            if desktops.iter().all(|known| known.id != id) {
                // SAFETY: takes any window handle.
                let answer = unsafe { self.0.IsWindowOnCurrentVirtualDesktop(window.hwnd()) };
                let is_current = answer.is_ok_and(Into::into);
                desktops.push(VirtualDesktop { id, name: None, is_current });
            }
        }
        desktops
    }
}

#[cfg(test)]
#[expect(clippy::inline_always, reason = "`implement` writes it")]
mod tests {
    use controlfreak_core::backend::WindowHandle;
    use windows::Win32::Foundation::{E_ACCESSDENIED, HWND, TYPE_E_ELEMENTNOTFOUND};
    use windows::Win32::UI::Shell::IVirtualDesktopManager_Impl;
    use windows::core::{BOOL, Result, implement};

    use super::*;

    /// Window 1 is on no desktop, 2 is unknown, 1x is on desktop 1 and 2x on the current desktop 2.
    #[implement(IVirtualDesktopManager)]
    struct Shell;

    impl IVirtualDesktopManager_Impl for Shell_Impl {
        fn IsWindowOnCurrentVirtualDesktop(&self, window: HWND) -> Result<BOOL> {
            Ok((window.0.addr() / 10 != 1).into())
        }

        fn GetWindowDesktopId(&self, window: HWND) -> Result<GUID> {
            match window.0.addr() {
                2 => Err(TYPE_E_ELEMENTNOTFOUND.into()),
                number => Ok(GUID::from_u128(number as u128 / 10)),
            }
        }

        fn MoveWindowToDesktop(&self, _: HWND, _: *const GUID) -> Result<()> {
            Err(E_ACCESSDENIED.into())
        }
    }

    #[test]
    fn each_desktop_with_a_window_is_found_once() {
        let windows = [1, 2, 10, 20, 11, 21].map(|number| WindowHandle(number).into());
        let found = Manager(Shell.into()).desktops_holding(&windows);
        let found: Vec<_> = found.iter().map(|found| (&*found.id, found.is_current)).collect();
        let expected = [
            ("00000000-0000-0000-0000-000000000001", false),
            ("00000000-0000-0000-0000-000000000002", true),
        ];
        assert_eq!(found, expected);
    }
}
