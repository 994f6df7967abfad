//! Virtual desktops.

mod id;
mod manager;
mod registry;

use controlfreak_core::backend::{
    Clearance, DesktopList, Direction, Key, Modifier, NamedKey, SwitchMethod, VirtualDesktops,
    WindowHandle,
};
use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use windows::Win32::System::Com::{CLSCTX_ALL, CoCreateInstance};
use windows::Win32::UI::Shell::VirtualDesktopManager;
use windows::Win32::UI::WindowsAndMessaging::WS_VISIBLE;

use self::id::id_text;
use self::manager::Manager;
pub(crate) use self::registry::current;
use crate::pump::{Pump, PumpState};
use crate::sys::failed;
use crate::window::Window;

/// Explorer's desktops. Its manager is asked from a thread of its own, since Explorer can hang.
#[derive(Default)]
pub(crate) struct ExplorerDesktops {
    apartment: Mutex<Option<Pump<Apartment>>>,
}

struct Apartment;

impl PumpState for Apartment {}

impl ExplorerDesktops {
    /// `None` where there is no manager. It is made anew each time, since Explorer can restart.
    fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Manager) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let mut apartment = self.apartment.lock();
        let apartment = match &mut *apartment {
            Some(running) => running,
            none => none.insert(Pump::start("The virtual desktop manager", || {
                windows::core::init_mta().map(|()| Apartment).map_err(failed("Starting COM"))
            })?),
        };
        apartment.call(|Apartment| {
            // SAFETY: this thread is in the multithreaded apartment.
            let manager = unsafe { CoCreateInstance(&VirtualDesktopManager, None, CLSCTX_ALL) };
            manager.ok().map(|manager| question(&Manager(manager)))
        })
    }
}

impl VirtualDesktops for ExplorerDesktops {
    fn list(&self) -> Result<DesktopList> {
        let desktops = registry::desktops();
        if !desktops.is_empty() {
            return Ok(DesktopList {
                desktops,
                includes_empty_desktops: true,
                order_available: true,
            });
        }
        let mut windows = Window::all()?;
        windows.retain(|window| window.style().contains(WS_VISIBLE));
        let desktops = self.ask(move |manager| manager.desktops_holding(&windows))?;
        Ok(DesktopList { desktops: desktops.unwrap_or_default(), ..DesktopList::default() })
    }

    fn desktops_of(&self, windows: &[WindowHandle]) -> Result<Vec<Option<String>>> {
        let asked = windows.to_vec();
        let ids = self.ask(move |manager| {
            asked.into_iter().map(|window| manager.desktop_of(window.into()).map(id_text)).collect()
        })?;
        Ok(ids.unwrap_or_else(|| vec![None; windows.len()]))
    }

    fn switch_method(&self, direction: Direction) -> SwitchMethod {
        let arrow = match direction {
            Direction::Left => NamedKey::Left,
            Direction::Right => NamedKey::Right,
        };
        let held = [Modifier::Ctrl, Modifier::Win].map(Key::Modifier);
        SwitchMethod::Chord(held.into_iter().chain([Key::Named(arrow)]).collect())
    }

    fn request(&self, _: Clearance<'_, &str>) -> Result<()> {
        Err(Error::unsupported("Windows switches virtual desktops only by its keyboard shortcut."))
    }
}
