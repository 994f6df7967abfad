//! Where a pointer action is aimed, and how to confirm that the same thing is still there.

use std::sync::Arc;

use super::label::Label;
use crate::backend::{WindowFacts, WindowHandle};
use crate::elements::Located;
use crate::error::Mismatch;
use crate::geometry::Point;
use crate::observe::{self, ImageRecord, Observer};
use crate::report::Position;
use crate::request::PointSpec;
use crate::targets::shares_process;
use crate::{Error, Result};

/// How far an item's reported bounds may stick out of its menu.
const MENU_SLACK: u32 = 8;

/// A point on a display, and what the client meant by it.
pub(super) struct Aim {
    pub point: Point,
    pub position: Position,
    subject: Subject,
}

enum Subject {
    Coordinates,
    Image(Arc<ImageRecord>),
    /// An element that was read from this window, and its reference if it is the very one aimed at.
    Element(WindowHandle, Option<String>),
    Label(Box<Label>),
}

impl Aim {
    pub(super) fn resolve(observer: &Observer<'_>, spec: &PointSpec) -> Result<Self> {
        match spec {
            PointSpec::Display { display_id: None, .. }
                if observer.images.any_scaled_or_cropped() =>
            {
                Err(Error::invalid_arguments(
                    "Bare `x` and `y` are ambiguous once an image has been scaled or cropped. For \
                     a pixel of an image, pass `observation_id`, `image_x` and `image_y`. For a \
                     pixel of the screen, add `display_id` (\"primary\" will do).",
                ))
            }
            PointSpec::Display { display_id, point } => {
                let display = observer.task.displays()?.named(display_id.as_deref())?.bounds;
                let point = point.offset_by(display.origin());
                if !display.contains(point) {
                    return Err(Error::invalid_arguments(format!(
                        "The point is outside the display, which is {} by {} pixels.",
                        display.width, display.height
                    )));
                }
                Self::at(observer, point)
            }
            PointSpec::Image { observation_id, x, y } => {
                let shot = observer.images.recall(
                    observation_id,
                    &observer.task.displays()?,
                    observer.task.now(),
                )?;
                let aim = Self::at(observer, shot.source_point(*x, *y)?)?;
                Ok(Self { subject: Subject::Image(shot), ..aim })
            }
            PointSpec::Element(element_ref) => {
                let point = observe::aim_at_element(observer, element_ref)?;
                let window = observer.elements.window_of(element_ref)?;
                Self::at_element(observer, point, window, Some(element_ref))
            }
        }
    }

    pub(super) fn at(observer: &Observer<'_>, point: Point) -> Result<Self> {
        let displays = observer.task.displays()?;
        let display = displays.at(point).ok_or_else(|| {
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
        Ok(Self { point, position, subject: Subject::Coordinates })
    }

    pub(super) fn at_element(
        observer: &Observer<'_>,
        point: Point,
        window: WindowHandle,
        element_ref: Option<&str>,
    ) -> Result<Self> {
        let subject = Subject::Element(window, element_ref.map(str::to_owned));
        Ok(Self { subject, ..Self::at(observer, point)? })
    }

    pub(super) fn at_label(observer: &Observer<'_>, label: Label) -> Result<Self> {
        let point = label.centre();
        Ok(Self { subject: Subject::Label(Box::new(label)), ..Self::at(observer, point)? })
    }

    /// Fails unless the thing that was meant is still at the point.
    pub(super) fn confirm(&mut self, observer: &Observer<'_>) -> Result<()> {
        match &mut self.subject {
            Subject::Label(label) => label.confirm(observer),
            Subject::Coordinates | Subject::Image(_) | Subject::Element(..) => Ok(()),
        }
    }

    /// Fails unless the point is on the window that was meant. The gate only knows that it is on
    /// an approved one.
    pub(super) fn check_window(&self, observer: &Observer<'_>, target: &WindowFacts) -> Result<()> {
        let hit = || observer.task.inspect(observer.task.desktop.windows.window_at(self.point)?);
        match &self.subject {
            Subject::Coordinates | Subject::Label(_) => Ok(()),
            Subject::Image(shot) => {
                let hit = hit()?.filter(|hit| hit.takes_input() && shares_process(hit, target));
                let reached = hit.as_ref().unwrap_or(target);
                shot.check_showed(reached)?;
                shot.check_not_uncovered(&observer.task, self.point, reached)
            }
            Subject::Element(window, element_ref) => {
                let Some(other) = hit()?.filter(|hit| hit.takes_input() && hit.handle != *window)
                else {
                    return Ok(());
                };
                let is_in_it = |element_ref| is_item_of(observer, element_ref, &other);
                if other.is_menu() && element_ref.as_deref().map_or(Ok(true), is_in_it)? {
                    Ok(())
                } else {
                    Err(Mismatch::ElementOutsideTarget.into())
                }
            }
        }
    }
}

/// Whether the element is in `menu` and not under it. Both are read as part of the menu's opener.
fn is_item_of(observer: &Observer<'_>, element_ref: &str, menu: &WindowFacts) -> Result<bool> {
    let Located { in_popup, visible_bounds, .. } = observe::locate_element(observer, element_ref)?;
    let is_inside = visible_bounds.is_some_and(|it| menu.bounds.grown(MENU_SLACK).encloses(it));
    Ok(is_inside && in_popup)
}
