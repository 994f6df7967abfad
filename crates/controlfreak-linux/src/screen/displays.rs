//! Monitors, by RandR.

use controlfreak_core::Result;
use controlfreak_core::backend::Display;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, Rectangle};

use crate::x11::{self, Link, Query};

const UNSCALED_DPI: f64 = 96.0;

pub(crate) fn displays(link: &Link) -> Result<Vec<Display>> {
    let root = link.get_geometry(link.root);
    let resources = link.property(link.root, AtomEnum::RESOURCE_MANAGER);
    let monitors = link.randr_get_monitors(link.root, true).answer_if_any()?;
    let monitors = monitors.map(|reply| reply.monitors).unwrap_or_default();
    let screen = x11::outer_rect(&root.answer()?);
    let scale = scale(&resources.text()?.unwrap_or_default());
    let display =
        |name: String, bounds| Display { id: name.clone(), name, bounds, is_primary: false, scale };

    let (mut displays, mut primary) = (Vec::new(), 0);
    for monitor in monitors {
        let name = link.atom_name(monitor.name)?;
        let (x, y, width, height) = (monitor.x, monitor.y, monitor.width, monitor.height);
        if let Some(bounds) = x11::rect(Rectangle { x, y, width, height }).intersection(screen) {
            if monitor.primary {
                primary = displays.len();
            }
            displays.push(display(name, bounds));
        }
    }
    if displays.is_empty() {
        displays.push(display("screen".into(), screen));
    }
    displays[primary].is_primary = true;
    Ok(displays)
}

/// X11 has one scale for all displays, which toolkits take from the resource `Xft.dpi`.
fn scale(resources: &str) -> f64 {
    let dpi = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse().ok());
    dpi.filter(|dpi| (24.0..=960.0).contains(dpi)).unwrap_or(UNSCALED_DPI) / UNSCALED_DPI
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_scale_follows_a_plausible_dpi() {
        let scales = ["Xcursor.size:\t24\nXft.dpi:\t144\n", "", "Xft.dpi: 0", "Xft.dpi: NaN"]
            .map(super::scale);
        assert_eq!(scales.map(|scale| scale.to_string()), ["1.5", "1", "1", "1"]);
    }
}
