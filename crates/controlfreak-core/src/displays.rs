//! The displays at one moment.

use std::sync::Arc;

use crate::backend::{Display, Screen};
use crate::geometry::{Point, Rect};
use crate::{Error, Result};

/// At least one display, the primary one first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Displays(Arc<[Display]>);

impl Displays {
    pub(crate) fn read(screen: &dyn Screen) -> Result<Self> {
        let mut displays = screen.displays()?;
        if displays.is_empty() {
            return Err(Error::no_desktop(
                "No display is switched on. Ask the user to connect one.",
            ));
        }
        displays.sort_by(|a, b| b.is_primary.cmp(&a.is_primary).then_with(|| a.id.cmp(&b.id)));
        Ok(Self(displays.into()))
    }

    pub(crate) fn all(&self) -> &[Display] {
        &self.0
    }

    pub(crate) fn primary(&self) -> &Display {
        &self.0[0]
    }

    /// The display that a client means by `id`.
    pub(crate) fn named(&self, id: Option<&str>) -> Result<&Display> {
        let Some(id) = id.filter(|id| !id.eq_ignore_ascii_case("primary")) else {
            return Ok(self.primary());
        };
        self.0.iter().find(|display| display.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
            let ids: Vec<_> = self.0.iter().map(|display| &display.id).collect();
            Error::invalid_arguments("There is no such display. Use one of `details.display_ids`.")
                .with("display_ids", ids)
        })
    }

    pub(crate) fn at(&self, point: Point) -> Option<&Display> {
        self.0.iter().find(|display| display.bounds.contains(point))
    }

    /// The display that shows most of `area`.
    pub(crate) fn showing(&self, area: Rect) -> Option<&Display> {
        let shares = self.0.iter().rev().filter_map(|display| {
            Some((display.bounds.intersection(area)?.pixel_count(), display))
        });
        shares.max_by_key(|(pixels, _)| *pixels).map(|(_, display)| display)
    }

    /// The smallest rectangle that holds all of `area` that is on a display.
    pub(crate) fn clip(&self, area: Rect) -> Option<Rect> {
        self.0.iter().filter_map(|display| display.bounds.intersection(area)).reduce(Rect::union)
    }
}
