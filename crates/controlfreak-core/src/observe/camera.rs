//! The only place where pixels are taken from the backend.

use controlfreak_pixels::{Difference, Frame, compare};

use super::blank_frame::{content_of, is_black, is_blank};
use super::blanking::blanked;
use crate::backend::{Sample, WindowFacts};
use crate::geometry::Rect;
use crate::targets::Survey;
use crate::task::Task;
use crate::{Error, Result};

/// A window's pixels.
pub(super) struct WindowPixels {
    pub frame: Frame,
    pub area: Rect,
    /// False if they are whatever the screen shows at the window's place.
    pub are_its_own: bool,
}

/// What the user sees in `area`, less the indicator.
pub(crate) fn true_pixels(task: &Task<'_>, area: Rect) -> Result<Frame> {
    let frame = blanked(task, area, || task.desktop.screen.capture(area), |frame| frame)?;
    check_size(&frame, area).map(|()| frame)
}

/// Pixels for comparing, which may still show the indicator.
pub(super) fn sample(task: &Task<'_>, area: Rect) -> Result<Sample> {
    task.check_seat()?;
    let sample = blanked(task, area, || task.desktop.screen.sample(area), |it| &mut it.frame)?;
    check_size(&sample.frame, area).map(|()| sample)
}

/// How two samples of `area` differ, apart from where the indicator spoils either.
pub(super) fn difference(a: &Sample, b: &Sample, area: Rect) -> Difference {
    let spoiled = a.spoiled.iter().chain(&b.spoiled).filter_map(|part| part.area_in(area));
    compare(&a.frame, &b.frame, &spoiled.collect::<Vec<_>>())
}

/// Whether a difference is more than a blinking caret.
pub(super) fn is_change(difference: &Difference) -> bool {
    difference.changed.is_some() && !difference.caret_only
}

/// The screen is the cheapest and surest source, so a window is asked only when that lacks some of
/// it. Where one source gives a blank frame, the other is tried.
pub(super) fn window_pixels(
    task: &Task<'_>,
    survey: &Survey<'_>,
    window: &WindowFacts,
) -> Result<WindowPixels> {
    let (bounds, on_screen) = (window.bounds, survey.layout.clip(window.bounds));
    let is_drawn = |pixels: &WindowPixels| !is_blank(&pixels.frame, pixels.area, Some(bounds));
    if on_screen == Some(bounds) && survey.covering(window).next().is_none() {
        let seen = screen_pixels(task, bounds)?;
        let own = if is_drawn(&seen) { None } else { own_pixels(task, window)? };
        return Ok(own.filter(is_drawn).unwrap_or(seen));
    }
    match (own_pixels(task, window)?, on_screen) {
        (Some(own), _) if is_drawn(&own) => Ok(own),
        (own, Some(area)) => {
            let seen = screen_pixels(task, area)?;
            Ok(own.filter(|_| is_seen_to_be_black(survey, window, &seen)).unwrap_or(seen))
        }
        (own, None) => own.ok_or_else(|| {
            Error::unsupported("The window is on no display. Move it with `arrange_window`.")
        }),
    }
}

fn screen_pixels(task: &Task<'_>, area: Rect) -> Result<WindowPixels> {
    Ok(WindowPixels { frame: true_pixels(task, area)?, area, are_its_own: false })
}

fn own_pixels(task: &Task<'_>, window: &WindowFacts) -> Result<Option<WindowPixels>> {
    let area = window.bounds;
    let frame = task.desktop.screen.capture_window(window.handle, area)?;
    let checked = |frame| check_size(&frame, area).map(|()| frame);
    Ok(frame.map(checked).transpose()?.map(|frame| WindowPixels { frame, area, are_its_own: true }))
}

/// Whether some of the window's content is in view, and all of that is black, as in a terminal.
fn is_seen_to_be_black(survey: &Survey<'_>, window: &WindowFacts, seen: &WindowPixels) -> bool {
    let mut in_view = Vec::from_iter(content_of(window.bounds).intersection(seen.area));
    for cover in survey.covering(window) {
        in_view = in_view.into_iter().flat_map(|part| part.minus(cover.bounds)).collect();
    }
    !in_view.is_empty() && in_view.into_iter().all(|part| is_black(&seen.frame, seen.area, part))
}

fn check_size(frame: &Frame, area: Rect) -> Result<()> {
    if (frame.width(), frame.height()) == (area.width, area.height) {
        Ok(())
    } else {
        Err(Error::platform("Capturing the screen", "the size changed meanwhile"))
    }
}
