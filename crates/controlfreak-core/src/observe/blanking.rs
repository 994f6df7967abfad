//! Keeping the pixels of ruled-out windows from the client.

use controlfreak_pixels::Rgb;

use super::Observer;
use super::picture::Picture;
use crate::Result;
use crate::backend::WindowFacts;
use crate::geometry::{Point, Rect};

const BLANK: Rgb = [0x80; 3];

/// Runs `capture` for `area`, and blanks what shows of ruled-out windows in the frame it gives.
pub(super) fn blanked(
    observer: &Observer<'_>,
    area: Rect,
    capture: impl FnOnce() -> Result<Picture>,
) -> Result<Picture> {
    if !observer.targets.policy.is_restricted() {
        return capture();
    }
    let before = observer.task.desktop.windows.list()?;
    let mut captured = capture()?;
    let after = observer.task.desktop.windows.list()?;
    let mut hidden = hidden_parts(observer, &before, area)?;
    if after != before {
        hidden.extend(hidden_parts(observer, &after, area)?);
        // A window that moved meanwhile may have been caught anywhere on its way.
        let ruled_out = after.iter().filter(|window| !observer.targets.policy.permits(window));
        hidden.extend(ruled_out.filter_map(|now| {
            let then = before.iter().find(|then| then.handle == now.handle)?;
            (then.bounds != now.bounds).then(|| then.bounds.union(now.bounds))
        }));
    }
    for part in hidden {
        if let Some(pixels) = captured.pixels_of(part) {
            captured.frame.fill(pixels, BLANK);
        }
    }
    Ok(captured)
}

/// The parts of `area` where a ruled-out window is not behind a permitted one.
fn hidden_parts(
    observer: &Observer<'_>,
    topmost_first: &[WindowFacts],
    area: Rect,
) -> Result<Vec<Rect>> {
    let mut hidden: Vec<Rect> = Vec::new();
    for window in topmost_first.iter().rev().filter(|window| window.is_on_screen()) {
        let Some(bounds) = window.bounds.intersection(area) else { continue };
        if !observer.targets.policy.permits(window) {
            hidden.push(bounds);
        } else if hidden.iter().any(|part| part.intersection(bounds).is_some())
            && is_solid(observer, window, bounds)?
        {
            hidden = hidden.into_iter().flat_map(|part| part.minus(bounds)).collect();
        }
    }
    Ok(hidden)
}

/// A window that lets every click through is an overlay, and hides nothing.
fn is_solid(observer: &Observer<'_>, window: &WindowFacts, part: Rect) -> Result<bool> {
    let inner = Rect::new(0, 0, part.width / 2, part.height / 2);
    let corners = [part.origin(), part.centre()];
    let quarters = corners.iter().flat_map(|a| corners.map(|b| Point::new(a.x, b.y)));
    let probes = quarters.map(|corner| inner.offset_by(corner).centre()).chain([part.centre()]);
    for probe in probes.filter(|_| window.takes_input()) {
        if observer.task.desktop.windows.window_at(probe)? == Some(window.handle) {
            return Ok(true);
        }
    }
    Ok(false)
}
