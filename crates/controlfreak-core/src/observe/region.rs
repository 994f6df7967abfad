//! Turning a client's region into a rectangle of the virtual desktop.

use crate::backend::WindowFacts;
use crate::geometry::Rect;
use crate::request::RegionSpec;
use crate::targets::{Mismatch, Survey};
use crate::task::Task;
use crate::{Error, Result};

pub(crate) fn resolve_region(
    task: &Task<'_>,
    survey: &Survey<'_>,
    region: &RegionSpec,
) -> Result<Rect> {
    let area = match region {
        RegionSpec::Display { display_id, area } => {
            let display = survey.layout.named(display_id.as_deref())?.bounds;
            let area = area.map_or(display, |area| area.offset_by(display.origin()));
            if !display.encloses(area) {
                return Err(Error::invalid_arguments(format!(
                    "The region must fit the display, which is {} by {} pixels.",
                    display.width, display.height
                )));
            }
            area
        }
        RegionSpec::Window(id) => visible_window(task, id)?.bounds,
        RegionSpec::Image { observation_id, area } => {
            let shot = task.state.shots.recall(observation_id, &survey.layout, task.now())?;
            shot.subject.iter().try_for_each(|&subject| shot.check_unmoved(survey, subject))?;
            shot.source_area(*area)?
        }
    };
    survey.layout.clip(area).ok_or_else(|| {
        Error::invalid_arguments("That is on no display. Move the window with `arrange_window`.")
    })
}

/// The window that `id` names, wherever it has moved, provided that the client may see it.
pub(super) fn permitted_window(task: &Task<'_>, id: &str) -> Result<WindowFacts> {
    let reference = task.state.references.lock().get(id, task.now())?;
    let window = reference.follow_here(task)?;
    task.state.policy.check_visible(&window).map(|()| window)
}

/// Like [`permitted_window`], for one that must have pixels.
pub(crate) fn visible_window(task: &Task<'_>, id: &str) -> Result<WindowFacts> {
    let window = permitted_window(task, id)?;
    if window.is_on_screen() { Ok(window) } else { Err(Mismatch::WindowMinimized.into()) }
}
