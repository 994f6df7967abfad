//! Keeping the pixels of ruled-out windows from the client.

use controlfreak_pixels::{Frame, Rgb};

use crate::Result;
use crate::backend::WindowFacts;
use crate::geometry::{Point, Rect};
use crate::task::Task;

const BLANK: Rgb = [0x80; 3];

/// Runs `capture` for `area`, and blanks what shows of ruled-out windows in the frame it gives.
pub(super) fn blanked<T>(
    task: &Task<'_>,
    area: Rect,
    capture: impl FnOnce() -> Result<T>,
    frame_of: fn(&mut T) -> &mut Frame,
) -> Result<T> {
    if !task.state.policy.is_restricted() {
        return capture();
    }
    let before = task.desktop.windows.list()?;
    let mut captured = capture()?;
    let after = task.desktop.windows.list()?;
    let mut hidden = hidden_parts(task, &before, area)?;
    if after != before {
        hidden.extend(hidden_parts(task, &after, area)?);
        // A window that moved meanwhile may have been caught anywhere on its way.
        let ruled_out = after.iter().filter(|window| !task.state.policy.permits(window));
        hidden.extend(ruled_out.filter_map(|now| {
            let then = before.iter().find(|then| then.handle == now.handle)?;
            (then.bounds != now.bounds).then(|| then.bounds.union(now.bounds))
        }));
    }
    for part in hidden.into_iter().filter_map(|part| part.area_in(area)) {
        frame_of(&mut captured).fill(part, BLANK);
    }
    Ok(captured)
}

/// The parts of `area` where a ruled-out window is not behind a permitted one.
fn hidden_parts(task: &Task<'_>, topmost_first: &[WindowFacts], area: Rect) -> Result<Vec<Rect>> {
    let mut hidden: Vec<Rect> = Vec::new();
    for window in topmost_first.iter().rev().filter(|window| window.is_on_screen()) {
        let Some(bounds) = window.bounds.intersection(area) else { continue };
        if !task.state.policy.permits(window) {
            hidden.push(bounds);
        } else if hidden.iter().any(|part| part.intersection(bounds).is_some())
            && is_solid(task, window, bounds)?
        {
            hidden = hidden.into_iter().flat_map(|part| part.minus(bounds)).collect();
        }
    }
    Ok(hidden)
}

/// A window that lets every click through is an overlay, and hides nothing.
fn is_solid(task: &Task<'_>, window: &WindowFacts, part: Rect) -> Result<bool> {
    let inner = Rect::new(0, 0, part.width / 2, part.height / 2);
    let corners = [part.origin(), part.centre()];
    let quarters = corners.iter().flat_map(|a| corners.map(|b| Point::new(a.x, b.y)));
    let probes = quarters.map(|corner| inner.offset_by(corner).centre()).chain([part.centre()]);
    for probe in probes.filter(|_| window.takes_input()) {
        if task.desktop.windows.window_at(probe)? == Some(window.handle) {
            return Ok(true);
        }
    }
    Ok(false)
}
