//! Turning a client's region into a rectangle of the virtual desktop.

use super::Observer;
use crate::backend::WindowFacts;
use crate::error::Mismatch;
use crate::geometry::Rect;
use crate::request::RegionSpec;
use crate::targets::Survey;
use crate::{Error, Result};

pub(crate) fn resolve_region(
    observer: &Observer<'_>,
    survey: &Survey<'_>,
    region: &RegionSpec,
) -> Result<Rect> {
    let area = match region {
        RegionSpec::Display { display_id, area } => {
            let display = survey.displays.named(display_id.as_deref())?.bounds;
            let area = area.map_or(display, |area| area.offset_by(display.origin()));
            if !display.encloses(area) {
                return Err(Error::invalid_arguments(format!(
                    "The region must fit the display, which is {} by {} pixels.",
                    display.width, display.height
                )));
            }
            area
        }
        RegionSpec::Window(id) => visible_window(observer, id)?.bounds,
        RegionSpec::Image { observation_id, area } => {
            let shot =
                observer.images.recall(observation_id, &survey.displays, observer.task.now())?;
            shot.subject.iter().try_for_each(|&subject| shot.check_unmoved(survey, subject))?;
            shot.source_area(*area)?
        }
    };
    survey.displays.clip(area).ok_or_else(|| {
        Error::invalid_arguments("That is on no display. Move the window with `arrange_window`.")
    })
}

/// The window that `id` names, wherever it has moved, provided that the client may see it.
pub(super) fn permitted_window(observer: &Observer<'_>, id: &str) -> Result<WindowFacts> {
    let reference = observer.targets.get(&observer.task, id)?;
    let window = observer.targets.follow_here(&observer.task, &reference)?;
    observer.targets.policy.check_visible(&window).map(|()| window)
}

/// Like [`permitted_window`], for one that must have pixels.
pub(super) fn visible_window(observer: &Observer<'_>, id: &str) -> Result<WindowFacts> {
    let window = permitted_window(observer, id)?;
    if window.is_on_screen() { Ok(window) } else { Err(Mismatch::WindowMinimized.into()) }
}
