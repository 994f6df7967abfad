//! Where a pointer action is aimed, and how to confirm that the same thing is still there.

use std::sync::Arc;

use super::label::Label;
use crate::backend::{WindowFacts, WindowHandle, gone};
use crate::elements::{Cancelled, ElementPoint, Pointee, Reachable, behind_popup};
use crate::error::Mismatch;
use crate::geometry::{Point, Rect, Side};
use crate::observe::{self, Content, ImageRecord, Observer};
use crate::report::Position;
use crate::request::PointSpec;
use crate::targets::is_of_application;
use crate::{Error, ErrorCode, Result};

/// How far an item's reported bounds may stick out of its menu.
const MENU_SLACK: u32 = 8;

/// A point on a display, and what the client meant by it.
pub(super) struct Aim {
    pub point: Point,
    pub position: Position,
    subject: AimedAt,
    /// Where pixels decide: those around the point before the pointer came.
    before_hover: Option<Content>,
}

enum AimedAt {
    Coordinates,
    Image(Arc<ImageRecord>),
    Element(Box<ElementPoint>),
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
                Ok(Self { subject: AimedAt::Image(shot), ..aim })
            }
            PointSpec::Element(element) => {
                Self::at_element(observer, observer.elements.pointee(element.looked_up())?)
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
        Ok(Self { point, position, subject: AimedAt::Coordinates, before_hover: None })
    }

    pub(super) fn at_element(observer: &Observer<'_>, pointee: Pointee) -> Result<Self> {
        let reachable = reachable(observer, pointee.window())?;
        let chosen = observe::point_on_element(observer, pointee, &reachable)?;
        let aim = Self::at(observer, chosen.point)?;
        Ok(Self { subject: AimedAt::Element(Box::new(chosen)), ..aim })
    }

    /// Moves the aim into one half of its element.
    pub(super) fn at_side(self, observer: &Observer<'_>, side: Side) -> Result<Self> {
        self.moved(observer, |chosen, it| observer.elements.move_to_side(chosen, side, it))
    }

    /// Moves the aim to the arrow of its drop-down.
    pub(super) fn at_arrow(self, observer: &Observer<'_>) -> Result<Self> {
        self.moved(observer, |chosen, it| observer.elements.move_to_arrow(chosen, it))
    }

    fn moved(
        mut self,
        observer: &Observer<'_>,
        move_point: impl FnOnce(&mut ElementPoint, Cancelled<'_>) -> Result<()>,
    ) -> Result<Self> {
        let AimedAt::Element(chosen) = &mut self.subject else { return Ok(self) };
        observer.task.cancellable(|cancelled| move_point(chosen, cancelled))?;
        let aim = Self::at(observer, chosen.point)?;
        Ok(Self { subject: self.subject, ..aim })
    }

    pub(super) fn at_label(observer: &Observer<'_>, label: Label) -> Result<Self> {
        let point = label.centre();
        Ok(Self { subject: AimedAt::Label(Box::new(label)), ..Self::at(observer, point)? })
    }

    /// Whether the client meant anything by the point that a hover could change.
    pub(super) fn has_subject(&self) -> bool {
        !matches!(self.subject, AimedAt::Coordinates)
    }

    /// Where it shows, if it is an element or a label.
    pub(super) fn named_bounds(&self) -> Option<Rect> {
        match &self.subject {
            AimedAt::Element(chosen) => Some(chosen.visible),
            AimedAt::Label(label) => Some(label.bounds()),
            AimedAt::Coordinates | AimedAt::Image(_) => None,
        }
    }

    pub(super) fn element(&self) -> Option<&ElementPoint> {
        match &self.subject {
            AimedAt::Element(chosen) => Some(chosen),
            AimedAt::Label(label) => label.element.as_ref(),
            AimedAt::Coordinates | AimedAt::Image(_) => None,
        }
    }

    /// Whether it is an item of a popup that only pixels can confirm.
    pub(super) fn is_in_popup_by_pixels(&self) -> bool {
        matches!(&self.subject, AimedAt::Element(it) if it.is_in_popup() && !it.has_hit_test())
    }

    /// The pixels from before the pointer came, if it is pixels that confirm this aim.
    pub(super) fn before_hover(&self) -> Option<&Content> {
        self.before_hover.as_ref()
    }

    /// Makes this the aim of the wheel. What our own last turn at this point of an image has moved
    /// is no reason to refuse the next.
    pub(super) fn for_wheel(mut self) -> Self {
        if let AimedAt::Image(image) = &self.subject
            && *image.scrolled_at.lock() == Some(self.point)
        {
            self.subject = AimedAt::Coordinates;
        }
        self
    }

    pub(super) fn note_wheel(&self) {
        if let AimedAt::Image(image) = &self.subject {
            *image.scrolled_at.lock() = Some(self.point);
        }
    }

    /// Fails, while that still costs no input, unless the point shows what the client saw there.
    pub(super) fn confirm_before_moving(&mut self, observer: &Observer<'_>) -> Result<()> {
        let is_by_pixels = match &mut self.subject {
            AimedAt::Coordinates => false,
            AimedAt::Image(image) => {
                let window = window_at(observer, self.point)?;
                unchanged(image.content.is_same(observer, &window, self.point)?)?;
                true
            }
            AimedAt::Element(chosen) => !chosen.has_hit_test(),
            AimedAt::Label(label) => label.confirm(observer).map(|()| label.needs_pixels)?,
        };
        if is_by_pixels {
            let window = window_at(observer, self.point)?;
            self.before_hover = Some(Content::around(observer, &window, self.point)?);
        }
        Ok(())
    }

    /// With the pointer in place and the hover in effect: whether it is on the thing that was meant.
    /// If not, the aim has moved to another point of that thing, or this fails.
    pub(super) fn confirm(&mut self, observer: &Observer<'_>) -> Result<bool> {
        let (task, point) = (&observer.task, self.point);
        match &mut self.subject {
            AimedAt::Coordinates => return Ok(true),
            AimedAt::Image(_) => {}
            AimedAt::Label(label) => return label.confirm_under_pointer(observer).map(|()| true),
            AimedAt::Element(chosen) => {
                let (elements, reachable) =
                    (observer.elements, reachable(observer, chosen.window())?);
                if !task.cancellable(|cancelled| {
                    elements.confirm_point(chosen, &reachable, cancelled)
                })? {
                    let Self { point, position, .. } = Self::at(observer, chosen.point)?;
                    (self.point, self.position, self.before_hover) = (point, position, None);
                    return Ok(false);
                }
            }
        }
        if let Some(before) = &self.before_hover {
            let window = window_at(observer, point)?;
            let is_same = before.is_same_under_pointer(observer, &window, point)?;
            unchanged(is_same || (window.is_menu() && self.is_read_again(observer)?))?;
        }
        Ok(true)
    }

    /// A menu's highlight may leave nothing of an item as it was but its text.
    fn is_read_again(&self, observer: &Observer<'_>) -> Result<bool> {
        let AimedAt::Element(chosen) = &self.subject else { return Ok(false) };
        observe::with_ocr(observer, |ocr, _| Ok(chosen.is_read_again(ocr)))
    }

    /// During a drag: fails if the thing to drop on has moved or changed. What is dragged may lie
    /// over it, so that does not count. Once the pointer `has_arrived`, it may have made room for
    /// the drop, as the rows of a sortable list do.
    pub(super) fn confirm_drop(&self, observer: &Observer<'_>, has_arrived: bool) -> Result<()> {
        match &self.subject {
            AimedAt::Image(image) if !has_arrived => {
                let window = window_at(observer, self.point)?;
                unchanged(!image.content.has_moved(observer, &window, self.point)?)
            }
            AimedAt::Element(chosen) => {
                let (elements, reachable) =
                    (observer.elements, reachable(observer, chosen.window())?);
                let now =
                    observer.task.cancellable(|it| elements.visible_now(chosen, &reachable, it))?;
                let room = if has_arrived { now.width.min(now.height) } else { 0 };
                unchanged(now.grown(room).contains(self.point))
            }
            AimedAt::Coordinates | AimedAt::Image(_) | AimedAt::Label(_) => Ok(()),
        }
    }

    /// How far from the point the thing to drop on may begin.
    pub(super) fn extent(&self) -> u32 {
        match &self.subject {
            AimedAt::Element(chosen) => chosen.visible.width.min(chosen.visible.height),
            _ => 0,
        }
    }

    /// Fails unless the point is on the window that was meant. The gate only knows that it is on
    /// an approved one.
    pub(super) fn check_window(&self, observer: &Observer<'_>, target: &WindowFacts) -> Result<()> {
        let hit = || observer.task.inspect(observer.task.desktop.windows.window_at(self.point)?);
        match &self.subject {
            AimedAt::Coordinates | AimedAt::Label(_) => Ok(()),
            AimedAt::Image(shot) => {
                let hit = hit()?.filter(WindowFacts::takes_input);
                let reached = match &hit {
                    Some(hit) if is_of_application(&observer.task, hit, target)? => hit,
                    _ => target,
                };
                shot.check_showed(reached)?;
                shot.check_not_uncovered(&observer.task, self.point, reached)
            }
            AimedAt::Element(chosen) => {
                let other = hit()?.filter(|hit| hit.takes_input() && hit.handle != chosen.window());
                // An open menu's items are read as part of its opener, like the elements under it.
                let holds_it = |menu: &WindowFacts| {
                    let encloses_it = menu.bounds.grown(MENU_SLACK).encloses(chosen.visible);
                    menu.is_menu() && chosen.is_in_popup() && encloses_it
                };
                match other.filter(|it| !holds_it(it)) {
                    Some(other) if other.is_menu() => Err(behind_popup()),
                    Some(_) => Err(Mismatch::ElementOutsideTarget.into()),
                    None => Ok(()),
                }
            }
        }
    }
}

/// The window that shows at `point`, below any tooltip or drag image.
pub(super) fn window_at(observer: &Observer<'_>, point: Point) -> Result<WindowFacts> {
    let hit = observer.task.inspect(observer.task.desktop.windows.window_at(point)?)?;
    if let Some(window) = hit.filter(WindowFacts::takes_input) {
        return Ok(window);
    }
    let survey = observer.survey()?;
    let below = survey.on_screen().find(|it| it.takes_input() && it.bounds.contains(point));
    Ok(below.cloned().ok_or(Mismatch::PointOutsideTarget)?)
}

pub(super) fn reachable(observer: &Observer<'_>, window: WindowHandle) -> Result<Reachable> {
    let window = observer.task.inspect(Some(window))?.ok_or_else(gone)?.bounds;
    let displays = observer.task.displays()?.all().iter().map(|it| it.bounds).collect();
    Ok(Reachable { window, displays })
}

fn unchanged(is_same: bool) -> Result<()> {
    let message = "What was at that point has moved, changed or been covered, so nothing was done \
                   there. Find it again in this result's screenshot.";
    if is_same { Ok(()) } else { Err(Error::new(ErrorCode::ContentChanged, message)) }
}
