//! Making images for the client.

use controlfreak_pixels::{draw_cursor_marker, encode};

use super::blank_frame::is_blank;
use super::camera::{WindowPixels, true_pixels, window_pixels};
use super::shots::ShotRecord;
use super::{resolve_region, visible_window};
use crate::backend::WindowFacts;
use crate::geometry::Rect;
use crate::report::{Image, Shot, ShotWarning, WindowShot};
use crate::request::{CaptureOptions, RegionSpec};
use crate::targets::Survey;
use crate::task::Task;
use crate::{Error, Result};

/// After base64, this leaves 100,000 of a reply's 1,000,000 bytes for the JSON.
const MOST_IMAGE_BYTES: usize = 675_000;

pub(crate) fn capture_region(
    task: &Task<'_>,
    region: &RegionSpec,
    options: CaptureOptions,
) -> Result<Shot> {
    let survey = Survey::take(task)?;
    capture_area(task, &survey, resolve_region(task, &survey, region)?, options)
}

pub(crate) fn capture_area(
    task: &Task<'_>,
    survey: &Survey<'_>,
    area: Rect,
    options: CaptureOptions,
) -> Result<Shot> {
    let pixels = WindowPixels { frame: true_pixels(task, area)?, area, are_its_own: false };
    publish(task, survey, pixels, survey.find(survey.foreground), options)
}

pub(crate) fn capture_window(
    task: &Task<'_>,
    window_id: &str,
    options: CaptureOptions,
) -> Result<WindowShot> {
    let survey = Survey::take(task)?;
    let window = visible_window(task, window_id)?;
    let pixels = window_pixels(task, &survey, &window)?;
    let is_partial = pixels.area != window.bounds || survey.covering(&window).next().is_some();
    let occluded = is_partial && !pixels.are_its_own;
    let shot = publish(task, &survey, pixels, Some(&window), options)?;
    Ok(WindowShot { shot, window: survey.describe(&window), occluded })
}

/// The reference for `window`, if it was in front, and in the same place, from the start of
/// `survey` until now. Fails if the displays changed, since the pixels then map to nothing.
pub(super) fn steady_reference(
    task: &Task<'_>,
    survey: &Survey<'_>,
    window: Option<&WindowFacts>,
) -> Result<Option<String>> {
    if task.layout()? != survey.layout {
        return Err(Error::platform("Capturing the screen", "the displays changed meanwhile"));
    }
    let Some(window) = window.filter(|window| Some(window.handle) == survey.foreground) else {
        return Ok(None);
    };
    let is_steady = task.foreground()?.is_some_and(|now| {
        (now.handle, now.bounds, &now.process) == (window.handle, window.bounds, &window.process)
    });
    let is_usable = task.state.policy.check_usable(window).is_ok();
    Ok((is_steady && is_usable).then(|| survey.reference(window).id.clone()))
}

fn publish(
    task: &Task<'_>,
    survey: &Survey<'_>,
    WindowPixels { mut frame, area: source, are_its_own }: WindowPixels,
    subject: Option<&WindowFacts>,
    options: CaptureOptions,
) -> Result<Shot> {
    let target_ref = steady_reference(task, survey, subject)?;
    task.check()?;
    let is_blank = is_blank(&frame, source, subject.map(|window| window.bounds));
    let pointer = options.include_cursor.then(|| task.desktop.input.pointer()).transpose()?;
    let marker = pointer.and_then(|at| Rect::new(at.x, at.y, 1, 1).area_in(source));
    if let Some(at) = marker {
        draw_cursor_marker(&mut frame, at.x, at.y);
    }
    let encoded = encode(&frame, options.sizing, MOST_IMAGE_BYTES)
        .map_err(|error| Error::platform("Encoding the image", error))?;
    let observation_id = task.state.ids.issue('o');
    let subject = subject.map(|window| window.handle);
    // A window's own pixels show nothing of what lies over it.
    let shown = survey.on_screen().skip_while(|it| are_its_own && Some(it.handle) != subject);
    let shown = shown.filter(|it| it.takes_input() || Some(it.handle) == subject);
    let record = ShotRecord {
        source,
        width: encoded.width,
        height: encoded.height,
        layout: survey.layout.clone(),
        subject,
        windows: shown.map(|window| (window.handle, window.bounds)).collect(),
    };
    task.state.shots.remember(observation_id.clone(), record, task.now());
    Ok(Shot {
        observation_id,
        target_ref,
        display: survey.layout.showing(source).unwrap_or(survey.layout.primary()).clone(),
        source_bounds: source,
        image_width: encoded.width,
        image_height: encoded.height,
        mime_type: encoded.mime_type,
        byte_length: encoded.bytes.len(),
        capture_method: if are_its_own {
            "window_surface"
        } else {
            task.desktop.screen.capture_method()
        },
        cursor_marker: marker.is_some(),
        warning: is_blank.then_some(ShotWarning::BlankFrame),
        image: Some(Image { bytes: encoded.bytes, mime_type: encoded.mime_type }),
    })
}
