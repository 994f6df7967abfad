//! Telling a window's reaction to input from what it repaints by itself.

use std::time::Duration;

use super::picture::Picture;
use super::watcher::is_change;
use super::{Cause, Observer, Settling, Waiter, pixels};
use crate::Result;
use crate::backend::{WindowFacts, WindowHandle};
use crate::geometry::{Point, Rect};
use crate::targets::shares_process;

/// How far from the pointer the highlight or the caret of a control is looked for.
const REACH: u32 = 12;

/// A control changes no more than a strip of its window that is this tall, together with the one
/// that it takes the focus or the selection from.
const CONTROLS_HEIGHT: u64 = 160;

/// What a window has shown since input was sent to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reaction {
    None,
    /// A change that fits the input, but could have had another cause.
    Likely,
    /// The control under the pointer has changed, and little else.
    Certain,
}

pub(crate) struct ReactionWatch<'a> {
    observer: Observer<'a>,
    window: WindowFacts,
    /// Where the pointer acts. Keys may act anywhere.
    point: Option<Point>,
    limit: Duration,
    settling: Settling<'a>,
    pixels: Picture,
    windows: Vec<WindowHandle>,
}

impl<'a> ReactionWatch<'a> {
    /// Waits up to `limit` for `window` to be still first. Nothing in `covers` is its reaction.
    pub(crate) fn start(
        observer: &Observer<'a>,
        window: WindowFacts,
        point: Option<Point>,
        covers: impl Iterator<Item = Rect>,
        limit: Duration,
    ) -> Result<Self> {
        let watch = || Settling::start(observer, Some(window.handle));
        watch()?.finish(limit, Cause::Other, Waiter::Observation, true)?;
        let (settling, mut pixels) = (watch()?, pixels::sample(observer, window.bounds)?);
        pixels.spoiled.extend(covers.chain(settling.animations().iter().copied()));
        let windows = windows_of_application(observer, &window)?;
        Ok(Self { observer: *observer, window, point, limit, settling, pixels, windows })
    }

    pub(crate) fn finish(self) -> Result<Reaction> {
        let Self { observer, window, point, limit, settling, pixels, windows } = self;
        settling.finish(limit, Cause::ButtonKey, Waiter::Observation, false)?;
        // The title bar of a blocked window still works.
        let now = observer.task.inspect(Some(window.handle))?;
        if now.is_none_or(|now| (now.bounds, now.state) != (window.bounds, window.state)) {
            return Ok(Reaction::Likely);
        }
        let later = pixels::sample(&observer, window.bounds)?;
        let has_changed = is_change(&pixels.difference(&later));
        let places = if has_changed { pixels.changed_places(&later) } else { Vec::new() };
        Ok(match judge(&places, point, window.bounds) {
            Reaction::None if windows_of_application(&observer, &window)? != windows => {
                Reaction::Likely
            }
            reaction => reaction,
        })
    }
}

fn judge(changed: &[Rect], point: Option<Point>, window: Rect) -> Reaction {
    let touches = |part: Rect| changed.iter().any(|it| it.intersection(part).is_some());
    let near = point.map(|it| Rect::new(it.x, it.y, 1, 1).grown(REACH));
    let size: u64 = changed.iter().map(|it| it.pixel_count()).sum();
    // A click beside a line of text puts the caret at the line's end.
    let level = near.map_or(window, |it| Rect { left: window.left, width: window.width, ..it });
    if near.is_some_and(touches) && size <= u64::from(window.width) * CONTROLS_HEIGHT {
        Reaction::Certain
    } else if touches(level) {
        Reaction::Likely
    } else {
        Reaction::None
    }
}

fn windows_of_application(
    observer: &Observer<'_>,
    window: &WindowFacts,
) -> Result<Vec<WindowHandle>> {
    let all = observer.task.desktop.windows.list()?;
    let own = all.iter().filter(|it| it.takes_input() && shares_process(it, window));
    let mut handles: Vec<_> = own.map(|it| it.handle).collect();
    handles.sort_unstable();
    Ok(handles)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_small_change_under_the_pointer_is_certain() {
        let (window, point) = (Rect::new(0, 0, 800, 600), Some(Point::new(400, 300)));
        let tile = |x, y| Rect::new(x, y, 16, 16);
        assert_eq!(judge(&[tile(392, 292)], point, window), Reaction::Certain);
        assert_eq!(judge(&[Rect::new(0, 100, 800, 500)], point, window), Reaction::Likely);
        assert_eq!(judge(&[tile(16, 292)], point, window), Reaction::Likely);
        assert_eq!(judge(&[tile(392, 16)], point, window), Reaction::None);
        assert_eq!(judge(&[tile(392, 16)], None, window), Reaction::Likely);
        assert_eq!(judge(&[], None, window), Reaction::None);
    }
}
