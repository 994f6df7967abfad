//! One application on the bus, and which of its top-level objects a window is.

use std::cell::Cell;

use controlfreak_core::backend::Host;
use controlfreak_core::geometry::Rect;
use futures_util::future::join_all;
use futures_util::join;
use zbus::Connection;

use super::bus;
use super::object::{ACCESSIBLE, APPLICATION, Object, ROOT_PATH};
use super::vocabulary::{Flag, native};

/// The least share of their union that a frame and its window cover alike. Shadows and title bars
/// make up the rest.
const LEAST_OVERLAP: f64 = 0.5;

pub(super) struct Application {
    pub(super) name: String,
    pub(super) bus: Connection,
    /// The application's own socket and a connection to it, which spare each message the bus daemon.
    pub(super) peer: Option<(String, Connection)>,
    /// Pixels to each of its units. `None` while its positions are not known to be the screen's.
    pub(super) scale: Cell<Option<u8>>,
    pub(super) toolkit: Toolkit,
    /// Whether it is LibreOffice, which draws most of its window itself, inside GTK's.
    pub(super) is_office: bool,
}

/// The toolkits that need something done their own way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Toolkit {
    Gtk3,
    /// It answers with positions that only look like the screen's.
    Gtk4,
    Qt,
    Other,
}

impl Application {
    pub(super) async fn connect(bus: &Connection, name: String) -> Self {
        let (bus, scale) = (bus.clone(), Cell::new(None));
        let (toolkit, is_office) = (Toolkit::Other, false);
        let mut application = Self { name, bus, peer: None, scale, toolkit, is_office };
        let root = application.root();
        let (address, toolkit, program) = join!(
            root.call::<String>(APPLICATION, "GetApplicationBusAddress", &()),
            root.property::<String>(APPLICATION, "ToolkitName"),
            root.property::<String>(ACCESSIBLE, "Name"),
        );
        application.is_office = program.is_some_and(|name| name.starts_with("soffice"));
        application.toolkit = match toolkit.as_deref() {
            Some("gtk") => Toolkit::Gtk3,
            Some("GTK") => Toolkit::Gtk4,
            Some("Qt") => Toolkit::Qt,
            _ => Toolkit::Other,
        };
        if let Some(address) = address {
            application.peer = bus::connect_peer(&address).await.ok().map(|peer| (address, peer));
        }
        application
    }

    pub(super) fn root(&self) -> Object<'_> {
        Object::new(self, self.name.clone(), ROOT_PATH.to_owned())
    }

    /// AT-SPI knows no X windows, so this goes by title and place, and gives up on a tie.
    pub(super) async fn frame(&self, window: &Host) -> Option<Object<'_>> {
        let frames = self.root().children().await?.into_iter().map(async |frame| {
            let title = frame.property::<String>(ACCESSIBLE, "Name");
            let (title, extents, flags, role) =
                join!(title, frame.extents(), frame.flags(), frame.native_role());
            let title = title?;
            // GTK names a message box after its kind, such as "Question", whatever its title is.
            let is_renamed = role == Some(native::ALERT) && title != window.title;
            let title = if is_renamed { "" } else { &title };
            let fit = Fit::of(window, title, extents, flags?.has(Flag::Showing))?;
            Some((fit, frame))
        });
        let mut frames: Vec<_> = join_all(frames).await.into_iter().flatten().collect();
        frames.sort_by(|(one, _), (other, _)| one.merit.total_cmp(&other.merit));
        let (best, frame) = frames.pop()?;
        if frames.last().is_some_and(|(second, _)| second.merit >= best.merit) {
            return None;
        }
        self.scale.set(best.scale.filter(|_| self.toolkit != Toolkit::Gtk4));
        Some(frame)
    }
}

/// How well a top-level object matches a window.
#[derive(Debug, PartialEq)]
struct Fit {
    merit: f64,
    scale: Option<u8>,
}

impl Fit {
    fn of(window: &Host, title: &str, extents: Option<Rect>, is_showing: bool) -> Option<Self> {
        let at = |scale| Some((overlap(scaled(extents?, scale), window.bounds), scale));
        let place = (1..=4).filter_map(at).max_by(|one, other| one.0.total_cmp(&other.0));
        let place = place.filter(|&(overlap, _)| is_showing && overlap >= LEAST_OVERLAP);
        let same_title = !title.is_empty() && title == window.title;
        let akin_title = title.contains(&window.title) || window.title.contains(title);
        (same_title || (akin_title && place.is_some())).then(|| Self {
            merit: f64::from(same_title) + place.map_or(0.0, |(overlap, _)| overlap),
            scale: place.map(|(_, scale)| scale),
        })
    }
}

pub(super) fn scaled(Rect { left, top, width, height }: Rect, scale: u8) -> Rect {
    let [left, top] = [left, top].map(|place| place.saturating_mul(scale.into()));
    let [width, height] = [width, height].map(|size| size.saturating_mul(scale.into()));
    Rect::new(left, top, width, height)
}

fn overlap(one: Rect, other: Rect) -> f64 {
    let area = |rect: Rect| f64::from(rect.width) * f64::from(rect.height);
    one.intersection(other).map_or(0.0, |shared| area(shared) / area(one.union(other)))
}

#[cfg(test)]
mod tests {
    use controlfreak_core::backend::WindowHandle;

    use super::*;

    fn fit(title: &str, extents: Rect) -> Option<Fit> {
        let bounds = Rect::new(200, 100, 800, 600);
        let window = Host { handle: WindowHandle(1), process_id: 1, title: "Notes".into(), bounds };
        Fit::of(&window, title, Some(extents), true)
    }

    #[test]
    fn a_scaled_application_is_recognised() {
        assert_eq!(fit("Notes", Rect::new(100, 50, 400, 300)).unwrap().scale, Some(2));
    }

    #[test]
    fn positions_that_disagree_with_the_window_are_not_trusted() {
        assert_eq!(fit("Notes", Rect::new(3000, 0, 800, 600)).unwrap().scale, None);
    }

    #[test]
    fn another_window_in_the_same_place_is_no_match() {
        assert_eq!(fit("Mail", Rect::new(200, 100, 800, 600)), None);
    }
}
