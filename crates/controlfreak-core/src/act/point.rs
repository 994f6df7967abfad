//! Turning a client's point into a pixel of the virtual desktop.

use std::sync::Arc;

use crate::backend::{WindowFacts, WindowHandle};
use crate::geometry::Point;
use crate::observe::{self, ShotRecord};
use crate::report::Position;
use crate::request::PointSpec;
use crate::targets::{Mismatch, shares_process};
use crate::task::Task;
use crate::{Error, Result};

/// A pixel on a display, and the grounds for choosing it.
pub(super) struct Aim {
    pub point: Point,
    pub position: Position,
    grounds: Grounds,
}

enum Grounds {
    Coordinates,
    Image(Arc<ShotRecord>),
    /// An element that was read from this window.
    Element(WindowHandle),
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
                Self::at_element(task, point, task.state.elements.window_of(element_ref)?)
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

    pub(super) fn at_element(task: &Task<'_>, point: Point, window: WindowHandle) -> Result<Self> {
        Ok(Self { grounds: Grounds::Element(window), ..Self::at(task, point)? })
    }

    /// Fails unless the point still means what it meant. The gate only knows that it is on an
    /// approved window; this knows which one was intended.
    pub(super) fn check_grounds(&self, task: &Task<'_>, target: &WindowFacts) -> Result<()> {
        let hit = || task.inspect(task.desktop.windows.window_at(self.point)?);
        match &self.grounds {
            Grounds::Coordinates => Ok(()),
            Grounds::Image(shot) => match hit()? {
                Some(hit) if hit.takes_input() && shares_process(&hit, target) => {
                    shot.check_showed(&hit)
                }
                _ => shot.check_showed(target),
            },
            // An open menu's items are read as part of the window that opened it.
            Grounds::Element(window) => match hit()? {
                Some(hit) if hit.takes_input() && !hit.is_menu() && hit.handle != *window => {
                    Err(Mismatch::ElementOutsideTarget.into())
                }
                _ => Ok(()),
            },
        }
    }
}
