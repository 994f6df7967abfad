//! Making images for the client.

use controlfreak_pixels::{draw_cursor_marker, encode};
use parking_lot::Mutex;

use super::Observer;
use super::blank_frame::is_blank;
use super::content::Content;
use super::images::ImageRecord;
use super::pixels::{WindowPixels, screen_pixels, window_pixels};
use super::region::{resolve_region, visible_window};
use crate::backend::WindowFacts;
use crate::geometry::Rect;
use crate::report::{Image, Shot, ShotWarning, WindowShot};
use crate::request::{CaptureOptions, RegionSpec};
use crate::targets::Survey;
use crate::{Error, Result};

/// After base64, this leaves 100,000 of a reply's 1,000,000 bytes for the JSON.
const MOST_IMAGE_BYTES: usize = 675_000;

pub(crate) fn capture_region(
    observer: &Observer<'_>,
    region: &RegionSpec,
    options: CaptureOptions,
) -> Result<Shot> {
    let survey = observer.survey()?;
    capture_area(observer, &survey, resolve_region(observer, &survey, region)?, options)
}

pub(crate) fn capture_area(
    observer: &Observer<'_>,
    survey: &Survey<'_>,
    area: Rect,
    options: CaptureOptions,
) -> Result<Shot> {
    let pixels = screen_pixels(observer, area)?;
    publish(observer, survey, pixels, survey.find(survey.foreground), options)
}

pub(crate) fn capture_window(
    observer: &Observer<'_>,
    window_id: &str,
    options: CaptureOptions,
) -> Result<WindowShot> {
    let survey = observer.survey()?;
    let window = visible_window(observer, window_id)?;
    if let Some(area) = area_with_tooltips(&survey, &window) {
        let shot =
            publish(observer, &survey, screen_pixels(observer, area)?, Some(&window), options)?;
        return Ok(WindowShot { shot, window: survey.describe(&window), occluded: false });
    }
    let pixels = window_pixels(observer, &survey, &window)?;
    let is_partial =
        pixels.picture.area != window.bounds || survey.covering(&window).next().is_some();
    let occluded = is_partial && !pixels.are_its_own;
    let shot = publish(observer, &survey, pixels, Some(&window), options)?;
    Ok(WindowShot { shot, window: survey.describe(&window), occluded })
}

/// The part of the screen that shows `window` and its tooltips, if it has any and nothing else hides
/// a part of it. A window's own pixels lack them.
fn area_with_tooltips(survey: &Survey<'_>, window: &WindowFacts) -> Option<Rect> {
    let mut shown = survey.tooltips(std::slice::from_ref(window));
    let is_in_view = !shown.is_empty() && survey.covering(window).all(|cover| !cover.takes_input());
    shown.push(window.clone());
    survey.extent(&shown).filter(|area| is_in_view && area.encloses(window.bounds))
}

/// The reference for `window`, if it was in front, and in the same place, from the start of
/// `survey` until now. Fails if the displays changed, since the pixels then map to nothing.
pub(super) fn steady_reference(
    observer: &Observer<'_>,
    survey: &Survey<'_>,
    window: Option<&WindowFacts>,
) -> Result<Option<String>> {
    if observer.task.displays()? != survey.displays {
        return Err(Error::platform("Capturing the screen", "the displays changed meanwhile"));
    }
    let Some(window) = window.filter(|window| Some(window.handle) == survey.foreground) else {
        return Ok(None);
    };
    let is_steady = observer.task.foreground()?.is_some_and(|now| {
        (now.handle, now.bounds, &now.process) == (window.handle, window.bounds, &window.process)
    });
    let is_usable = observer.targets.policy.check_usable(window).is_ok();
    Ok((is_steady && is_usable).then(|| survey.reference(window).id.clone()))
}

fn publish(
    observer: &Observer<'_>,
    survey: &Survey<'_>,
    WindowPixels { mut picture, are_its_own }: WindowPixels,
    subject: Option<&WindowFacts>,
    options: CaptureOptions,
) -> Result<Shot> {
    let target_ref = steady_reference(observer, survey, subject)?;
    observer.task.check()?;
    let source = picture.area;
    let is_blank = is_blank(&picture, subject.map(|window| window.bounds));
    let content = Content::of(&picture, observer.task.now());
    let pointer =
        options.include_cursor.then(|| observer.task.desktop.input.pointer()).transpose()?;
    let marker = pointer.and_then(|at| picture.pixels_of(Rect::new(at.x, at.y, 1, 1)));
    if let Some(at) = marker {
        draw_cursor_marker(&mut picture.frame, at.x, at.y);
    }
    let encoded = encode(&picture.frame, options.sizing, MOST_IMAGE_BYTES)
        .map_err(|error| Error::platform("Encoding the image", error))?;
    let observation_id = observer.ids.issue('o');
    let subject = subject.map(|window| window.handle);
    // A window's own pixels show nothing of what lies over it.
    let shown = survey.on_screen().skip_while(|it| are_its_own && Some(it.handle) != subject);
    let shown = shown.filter(|it| it.takes_input() || Some(it.handle) == subject);
    let record = ImageRecord {
        content,
        scrolled_at: Mutex::default(),
        source,
        width: encoded.width,
        height: encoded.height,
        displays: survey.displays.clone(),
        subject,
        windows: shown.map(|window| (window.handle, window.bounds)).collect(),
    };
    observer.images.remember(observation_id.clone(), record, observer.task.now());
    Ok(Shot {
        observation_id,
        target_ref,
        display: survey.displays.showing(source).unwrap_or(survey.displays.primary()).clone(),
        source_bounds: source,
        image_width: encoded.width,
        image_height: encoded.height,
        mime_type: encoded.mime_type,
        byte_length: encoded.bytes.len(),
        capture_method: if are_its_own {
            "window_surface"
        } else {
            observer.task.desktop.screen.capture_method()
        },
        cursor_marker: marker.is_some(),
        warning: is_blank.then_some(ShotWarning::BlankFrame),
        image: Some(Image { bytes: encoded.bytes, mime_type: encoded.mime_type }),
    })
}
