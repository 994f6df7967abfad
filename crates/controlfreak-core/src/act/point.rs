//! Turning a client's point into a pixel of the virtual desktop.

use std::sync::Arc;

use crate::backend::{WindowFacts, WindowHandle};
use crate::elements::Located;
use crate::geometry::Point;
use crate::observe::{self, ShotRecord};
use crate::report::Position;
use crate::request::PointSpec;
use crate::targets::{Mismatch, shares_process};
use crate::task::Task;
use crate::{Error, Result};

/// How far an item's reported bounds may stick out of its menu.
const MENU_SLACK: u32 = 8;

/// A pixel on a display, and the grounds for choosing it.
pub(super) struct Aim {
    pub point: Point,
    pub position: Position,
    grounds: Grounds,
}

enum Grounds {
    Coordinates,
    Image(Arc<ShotRecord>),
    /// An element that was read from this window, and its reference if it is the very one aimed at.
    Element(WindowHandle, Option<String>),
}

impl Aim {
    pub(super) fn resolve(task: &Task<'_>, spec: &PointSpec) -> Result<Self> {
        match spec {
            PointSpec::Display { display_id: None, .. } if task.state.shots.has_altered_one() => {
                Err(Error::invalid_arguments(
                    "Bare `x` and `y` are ambiguous once an image has been scaled or cropped. For \
                     a pixel of an image, pass `observation_id`, `image_x` and `image_y`. For a \
                     pixel of the screen, add `display_id` (\"primary\" will do).",
                ))
            }
            PointSpec::Display { display_id, point } => {
                let display = task.layout()?.named(display_id.as_deref())?.bounds;
                let point = point.offset_by(display.origin());
                if !display.contains(point) {
                    return Err(Error::invalid_arguments(format!(
                        "The point is outside the display, which is {} by {} pixels.",
                        display.width, display.height
                    )));
                }
                Self::at(task, point)
            }
            PointSpec::Image { observation_id, x, y } => {
                let shot = task.state.shots.recall(observation_id, &task.layout()?, task.now())?;
                let aim = Self::at(task, shot.source_point(*x, *y)?)?;
                Ok(Self { grounds: Grounds::Image(shot), ..aim })
            }
            PointSpec::Element(element_ref) => {
                let point = observe::aim_at_element(task, element_ref)?;
                let window = task.state.elements.window_of(element_ref)?;
                Self::at_element(task, point, window, Some(element_ref))
            }
        }
    }

    pub(super) fn at(task: &Task<'_>, point: Point) -> Result<Self> {
        let layout = task.layout()?;
        let display = layout.at(point).ok_or_else(|| {
            Error::invalid_arguments("The point is on no display. Move the window, or scroll.")
        })?;
        let local = point.relative_to(display.bounds.origin());
        let position = Position {
            display_id: display.id.clone(),
            local_x: local.x,
            local_y: local.y,
            virtual_x: point.x,
            virtual_y: point.y,
        };
        Ok(Self { point, position, grounds: Grounds::Coordinates })
    }

    pub(super) fn at_element(
        task: &Task<'_>,
        point: Point,
        window: WindowHandle,
        element_ref: Option<&str>,
    ) -> Result<Self> {
        let grounds = Grounds::Element(window, element_ref.map(str::to_owned));
        Ok(Self { grounds, ..Self::at(task, point)? })
    }

    /// Fails unless the point still means what it meant. The gate only knows that it is on an
    /// approved window; this knows which one was intended.
    pub(super) fn check_grounds(&self, task: &Task<'_>, target: &WindowFacts) -> Result<()> {
        let hit = || task.inspect(task.desktop.windows.window_at(self.point)?);
        match &self.grounds {
            Grounds::Coordinates => Ok(()),
            Grounds::Image(shot) => {
                let hit = hit()?.filter(|hit| hit.takes_input() && shares_process(hit, target));
                let reached = hit.as_ref().unwrap_or(target);
                shot.check_showed(reached)?;
                shot.check_not_uncovered(task, self.point, reached)
            }
            Grounds::Element(window, element_ref) => {
                let Some(other) = hit()?.filter(|hit| hit.takes_input() && hit.handle != *window)
                else {
                    return Ok(());
                };
                let is_in_it = |element_ref| is_item_of(task, element_ref, &other);
                if other.is_menu() && element_ref.as_deref().map_or(Ok(true), is_in_it)? {
                    Ok(())
                } else {
                    Err(Mismatch::ElementOutsideTarget.into())
                }
            }
        }
    }
}

/// An open menu's items are read as part of the window that opened it, like what the menu covers.
fn is_item_of(task: &Task<'_>, element_ref: &str, menu: &WindowFacts) -> Result<bool> {
    let Located { in_popup, visible_bounds, .. } = observe::locate_element(task, element_ref)?;
    let is_inside = visible_bounds.is_some_and(|it| menu.bounds.grown(MENU_SLACK).encloses(it));
    Ok(is_inside && in_popup)
}
