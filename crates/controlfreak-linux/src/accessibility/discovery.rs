//! Connecting to an application, and finding which of its top-level objects is a given window.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use atspi_common::{Role as NativeRole, State as Flag};
use controlfreak_core::backend::{Host, Toolkit};
use controlfreak_core::geometry::Rect;
use futures_util::future::join_all;
use futures_util::join;
use zbus::Connection;

use super::application::Application;
use super::bus;
use super::object::Object;
use super::once_per_request::OncePerRequest;
use super::protocol::APPLICATION;
use super::scale::Scale;
use super::wayland_placement::place_window;
use super::window_system::{Surface, WindowSystem};

/// The least intersection over union of a frame and its window. Shadows and title bars keep it
/// below 1.
const LEAST_OVERLAP: f64 = 0.5;

/// Less than any difference in overlap that one pixel makes.
const TIE_BREAK: f64 = 1e-6;

impl Application {
    pub(super) async fn connect(
        bus: &Connection,
        name: String,
        system: Option<Arc<WindowSystem>>,
    ) -> Self {
        let (bus, scale) = (bus.clone(), Cell::new(None));
        let (toolkit, is_libreoffice) = (Toolkit::Other, false);
        let mut application = Self {
            name,
            bus,
            peer: None,
            scale,
            toolkit,
            is_libreoffice,
            omits_padding: false,
            levels: OncePerRequest::new(),
            paddings: OncePerRequest::new(),
            closed_names: RefCell::default(),
            windows: RefCell::default(),
            tree_cells: RefCell::default(),
            latest_window: Cell::new(None),
            is_on_wayland: Cell::new(false),
            keepers: RefCell::default(),
            system,
        };
        let root = Object::root(&application);
        let about = |name| root.property::<String>(APPLICATION, name);
        let (toolkit, version, program) =
            join!(about("ToolkitName"), about("Version"), root.name());
        application.is_libreoffice = program.is_some_and(|name| name.starts_with("soffice"));
        application.toolkit = match toolkit.as_deref() {
            Some("gtk") => Toolkit::Gtk3,
            Some("GTK") => Toolkit::Gtk4,
            Some("Qt") => Toolkit::Qt,
            Some("Chromium") => Toolkit::Chromium,
            Some("Gecko") => Toolkit::Firefox,
            Some("J2SE-access-bridge") => Toolkit::Swing,
            _ => Toolkit::Other,
        };
        let minor = version.and_then(|it| it.split('.').nth(1)?.parse::<u32>().ok());
        application.omits_padding = application.toolkit == Toolkit::Gtk4 && minor >= Some(10);
        // Swing stops answering when it is asked for a socket of its own.
        if application.toolkit == Toolkit::Swing {
            return application;
        }
        let root = Object::root(&application);
        if let Some(address) =
            root.call::<String>(APPLICATION, "GetApplicationBusAddress", &()).await
        {
            application.peer = bus::connect_peer(&address).await.ok().map(|peer| (address, peer));
        }
        application
    }

    /// AT-SPI has no window ids, so this matches by title, by bounds, and then by which is
    /// active. A tie gives `None`.
    pub(super) async fn frame(&self, window: &Host) -> Option<Object<'_>> {
        let system = self.system.as_deref();
        let is_active = system.and_then(|it| it.is_active(window.handle));
        let surfaces = system.map(|it| it.wayland_surfaces(window.handle)).unwrap_or_default();
        let surface = surfaces.iter().find(|it| it.handle == window.handle);
        let frames = Object::root(self).children().await?.into_iter().map(async |frame| {
            let title = frame.name();
            let (title, extents, flags, role) =
                join!(title, frame.frame_extents(), frame.flags(), frame.native_role());
            let title = title?;
            // On Wayland only the size tells, and a large popup may have nearly that of its owner.
            let extents =
                extents.map(|it| surface.map_or(it, |&surface| self.lay_over(it, surface)));
            if surface.is_some_and(|it| it.is_popup)
                && role == Some(NativeRole::Frame)
                && !title.is_empty()
            {
                return None;
            }
            // GTK names a message box after its kind, such as "Question", whatever its title is.
            let is_renamed = role == Some(NativeRole::Alert) && title != window.title;
            let title = if is_renamed { "" } else { &title };
            let mut fit = Match::of(window, title, extents, flags?.contains(Flag::Showing))?;
            if Some(flags?.contains(Flag::Active)) == is_active {
                fit.score += TIE_BREAK;
            }
            Some((fit, frame))
        });
        let mut frames: Vec<_> = join_all(frames).await.into_iter().flatten().collect();
        frames.sort_by(|(one, _), (other, _)| one.score.total_cmp(&other.score));
        let (best, frame) = frames.pop()?;
        if frames.last().is_some_and(|(second, _)| second.score >= best.score) {
            return None;
        }
        self.latest_window.set(Some(window.handle));
        self.keep_drawing();
        self.is_on_wayland.set(surface.is_some());
        if self.toolkit == Toolkit::Gtk4 || surface.is_some() {
            let mut windows = self.windows.borrow_mut();
            windows.retain(|_, other| *other != window.handle);
            windows.insert(frame.id(), window.handle);
        } else {
            self.scale.set(best.scale);
        }
        Some(frame)
    }

    /// Where `extents` would be on the screen, if they were those of `surface`.
    fn lay_over(&self, extents: Rect, surface: Surface) -> Rect {
        let centred = extents.relative_to(extents.centre()).offset_by(surface.frame.centre());
        place_window(extents, surface, self.toolkit).map_or(centred, |it| it.to_screen(extents))
    }
}

/// How well a top-level object matches a window.
#[derive(Debug, PartialEq)]
struct Match {
    score: f64,
    scale: Option<Scale>,
}

impl Match {
    fn of(window: &Host, title: &str, extents: Option<Rect>, is_showing: bool) -> Option<Self> {
        let places = extents.into_iter().flat_map(|extents| {
            let at = move |scale: Scale| (overlap(scale.to_screen(extents), window.bounds), scale);
            Scale::candidates(extents, window.bounds).map(at)
        });
        let place = places.max_by(|one, other| one.0.total_cmp(&other.0));
        let place = place.filter(|&(overlap, _)| is_showing && overlap >= LEAST_OVERLAP);
        // GTK titles a tooltip with the program's name, which may be its window's title too.
        let least = extents.map(|it| Scale::HALF.to_screen(it).pixel_count());
        let is_far_larger = least.is_some_and(|it| 2 * it > 3 * window.bounds.pixel_count());
        let same_title = !title.is_empty() && title == window.title && !is_far_larger;
        let similar_title = title.contains(&window.title) || window.title.contains(title);
        (same_title || (similar_title && place.is_some())).then(|| Self {
            score: f64::from(same_title) + place.map_or(0.0, |(overlap, _)| overlap),
            scale: place.map(|(_, scale)| scale),
        })
    }
}

fn overlap(one: Rect, other: Rect) -> f64 {
    let area = |rect: Rect| f64::from(rect.width) * f64::from(rect.height);
    one.intersection(other).map_or(0.0, |shared| area(shared) / area(one.union(other)))
}

#[cfg(test)]
mod tests {
    use controlfreak_core::backend::WindowHandle;

    use super::*;

    fn fit(title: &str, extents: Rect) -> Option<Match> {
        let bounds = Rect::new(200, 100, 800, 600);
        let window =
            Host { handle: WindowHandle(1), process_id: Some(1), title: "Notes".into(), bounds };
        Match::of(&window, title, Some(extents), true)
    }

    #[test]
    fn a_scaled_application_is_recognised() {
        let scale = fit("Notes", Rect::new(100, 50, 400, 300)).unwrap().scale.unwrap();
        assert_eq!(scale.to_screen(Rect::new(1, 2, 3, 4)), Rect::new(2, 4, 6, 8));
    }

    #[test]
    fn a_window_that_gnome_shrinks_is_recognised_with_its_shadows() {
        assert_eq!(fit("Notes", Rect::new(374, 177, 1652, 1252)).unwrap().scale, Some(Scale::HALF));
        // GTK 4 knows no position.
        assert!(fit("Notes", Rect::new(0, 0, 1602, 1202)).is_some());
    }

    #[test]
    fn positions_that_disagree_with_the_window_are_not_trusted() {
        assert_eq!(fit("Notes", Rect::new(3000, 0, 800, 600)).unwrap().scale, None);
    }

    #[test]
    fn a_small_window_with_a_large_ones_title_is_no_match() {
        assert_eq!(fit("Notes", Rect::new(0, 0, 2400, 1800)), None);
    }

    #[test]
    fn another_window_in_the_same_place_is_no_match() {
        assert_eq!(fit("Mail", Rect::new(200, 100, 800, 600)), None);
    }
}
