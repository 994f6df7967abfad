//! Virtual desktops, by EWMH. A desktop's id is its number, counted from 0.

use std::sync::Arc;

use controlfreak_core::backend::{
    Clearance, DesktopList, Direction, SwitchMethod, VirtualDesktop, VirtualDesktops, WindowHandle,
};
use controlfreak_core::{Error, Result};

use crate::x11::{self, Link, Property};

/// Any client can write the count, so it is not trusted further than this.
const MAX_DESKTOPS: u32 = 1024;

pub(crate) struct EwmhDesktops(pub(crate) Arc<Link>);

/// Reads a `_NET_WM_DESKTOP`: `None` for a window that is on all desktops.
pub(crate) fn desktop_of(property: Property<'_>) -> Result<Option<u32>> {
    Ok(property.word()?.filter(|&desktop| desktop != u32::MAX))
}

impl VirtualDesktops for EwmhDesktops {
    fn list(&self) -> Result<DesktopList> {
        let (link, atoms) = (&self.0, &self.0.atoms);
        let [count, current, names] =
            [atoms._NET_NUMBER_OF_DESKTOPS, atoms._NET_CURRENT_DESKTOP, atoms._NET_DESKTOP_NAMES]
                .map(|name| link.property(link.root, name));
        let (Some(_), Some(count)) = (link.window_manager()?, count.word()?) else {
            return Ok(DesktopList::default());
        };
        let (current, names) = (current.word()?, names.text()?.unwrap_or_default());
        let mut names = names.split('\0');
        let desktop = |number: u32| VirtualDesktop {
            id: number.to_string(),
            name: names.next().filter(|name| !name.is_empty()).map(str::to_owned),
            is_current: current == Some(number),
        };
        let desktops = (0..count.min(MAX_DESKTOPS)).map(desktop).collect();
        Ok(DesktopList { desktops, includes_empty_desktops: true, order_available: true })
    }

    fn desktops_of(&self, windows: &[WindowHandle]) -> Result<Vec<Option<String>>> {
        let ask = |&window| self.0.property(x11::window(window), self.0.atoms._NET_WM_DESKTOP);
        let asked: Vec<_> = windows.iter().map(ask).collect();
        asked
            .into_iter()
            .map(|asked| Ok(desktop_of(asked)?.map(|number| number.to_string())))
            .collect()
    }

    fn switch_method(&self, _: Direction) -> SwitchMethod {
        SwitchMethod::Request
    }

    fn request(&self, id: Clearance<'_, &str>) -> Result<()> {
        let number =
            id.parse().map_err(|cause| Error::platform("Reading a desktop's id", cause))?;
        let data = [number, x11rb::CURRENT_TIME, 0, 0, 0];
        self.0.ask_manager(self.0.root, self.0.atoms._NET_CURRENT_DESKTOP, data)
    }
}
