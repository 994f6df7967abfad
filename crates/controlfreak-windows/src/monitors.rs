//! The displays.

use controlfreak_core::Result;
use controlfreak_core::backend::Display;
use controlfreak_core::geometry::Rect;
use windows::Win32::Foundation::{LPARAM, RECT};
use windows::Win32::Graphics::Gdi::{
    EnumDisplayMonitors, GetMonitorInfoW, HDC, HMONITOR, MONITOR_DEFAULTTONEAREST, MONITORINFOEXW,
    MonitorFromRect,
};
use windows::Win32::UI::HiDpi::{GetDpiForMonitor, MDT_EFFECTIVE_DPI};
use windows::Win32::UI::WindowsAndMessaging::MONITORINFOF_PRIMARY;
use windows::core::BOOL;

use crate::dpi;
use crate::sys::{self, failed, size_of_u32};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Monitor(HMONITOR);

/// Every display as it is now.
pub(crate) fn displays() -> Result<Vec<Display>> {
    unsafe extern "system" fn collect(found: HMONITOR, _: HDC, _: *mut RECT, all: LPARAM) -> BOOL {
        // SAFETY: `displays` passes its vector, and does not touch it during the enumeration.
        unsafe { &mut *(all.0 as *mut Vec<Monitor>) }.push(Monitor(found));
        true.into()
    }
    let mut all = Vec::<Monitor>::new();
    // SAFETY: `collect` runs only during this call.
    unsafe { EnumDisplayMonitors(None, None, Some(collect), LPARAM(&raw mut all as isize)) }
        .ok()
        .map_err(failed("EnumDisplayMonitors"))?;
    Ok(without_mirrors(all.into_iter().filter_map(Monitor::describe).collect()))
}

/// Windows also lists the invisible monitors of mirroring drivers. Real monitors never overlap, so
/// of two that do, the mirror is the one that is not primary, is larger, or has the longer name.
fn without_mirrors(mut displays: Vec<Display>) -> Vec<Display> {
    let rank = |it: &Display| (!it.is_primary, it.bounds.pixel_count(), it.id.len());
    let all = displays.clone();
    displays.retain(|display| {
        !all.iter().any(|it| display.bounds.encloses(it.bounds) && rank(it) < rank(display))
    });
    displays
}

impl Monitor {
    /// The monitor that shows most of `area`, or the nearest.
    pub(crate) fn of(area: Rect) -> Self {
        // SAFETY: reads one `RECT`.
        Self(unsafe { MonitorFromRect(&sys::native_rect(area), MONITOR_DEFAULTTONEAREST) })
    }

    pub(crate) fn dpi(self) -> u32 {
        let (mut across, mut down) = (0, 0);
        // SAFETY: writes two integers.
        unsafe { GetDpiForMonitor(self.0, MDT_EFFECTIVE_DPI, &raw mut across, &raw mut down) }
            .map_or(dpi::UNSCALED, |()| across)
    }

    /// The monitor's bounds, and its work area: the part that the taskbar leaves free.
    pub(crate) fn areas(self) -> Option<(Rect, Rect)> {
        let info = self.info()?.monitorInfo;
        Some((sys::rect(info.rcMonitor), sys::rect(info.rcWork)))
    }

    /// `None` if the monitor has just been unplugged.
    fn info(self) -> Option<MONITORINFOEXW> {
        let mut info = MONITORINFOEXW::default();
        info.monitorInfo.cbSize = size_of_u32::<MONITORINFOEXW>();
        // SAFETY: writes one structure, whose size says that it is the extended one.
        unsafe { GetMonitorInfoW(self.0, (&raw mut info).cast()) }.as_bool().then_some(info)
    }

    pub(crate) fn describe(self) -> Option<Display> {
        let info = self.info()?;
        let name = sys::text(&info.szDevice);
        Some(Display {
            id: name.trim_start_matches(['\\', '.']).to_owned(),
            name,
            bounds: sys::rect(info.monitorInfo.rcMonitor),
            is_primary: info.monitorInfo.dwFlags & MONITORINFOF_PRIMARY != 0,
            scale: f64::from(self.dpi()) / f64::from(dpi::UNSCALED),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirroring_drivers_monitor_is_no_display() {
        let display = |id: &str, left, width| Display {
            id: id.to_owned(),
            name: String::new(),
            bounds: Rect::new(left, 0, width, 1080),
            is_primary: id == "DISPLAY1",
            scale: 1.0,
        };
        let real = [display("DISPLAY2", -1920, 1920), display("DISPLAY1", 0, 1920)];
        let mirrors = [display("DISPLAYV1", -1920, 3840), display("DISPLAYV2", -1920, 1920)];
        assert_eq!(without_mirrors([mirrors, real.clone()].concat()), real);
    }
}
