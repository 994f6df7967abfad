//! Telling a window's reaction to input from what it repaints by itself.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;

use super::animations::places_repainted;
use super::picture::Picture;
use super::watcher::{Watcher, is_change};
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

/// How long a window is watched for what it repaints by itself. Clocks and live lists do so at least
/// every two seconds.
const WATCH_BEFORE: Duration = Duration::from_millis(2100);

/// What a window has shown since input was sent to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reaction {
    None,
    /// It has moved or closed, or another window has opened. That says nothing of its controls.
    OfWindows,
    /// A change that fits the input, in a place that was still until then.
    Likely,
    /// The control under the pointer has changed, and little else.
    Certain,
}

/// How surely each window has reacted while a dialog may have been blocking it.
#[derive(Default)]
pub(crate) struct Reactions(Mutex<HashMap<(WindowHandle, WindowHandle), Reaction>>);

impl Reactions {
    /// Two likely reactions make a certain one.
    pub(crate) fn note(&self, window: WindowHandle, dialog: WindowHandle, reaction: Reaction) {
        if reaction >= Reaction::Likely {
            let mut seen = self.0.lock();
            seen.entry((window, dialog))
                .and_modify(|it| *it = Reaction::Certain)
                .or_insert(reaction);
        }
    }

    pub(crate) fn is_free_of(&self, window: WindowHandle, dialog: WindowHandle) -> bool {
        self.0.lock().get(&(window, dialog)) == Some(&Reaction::Certain)
    }
}

pub(crate) struct ReactionWatch<'a> {
    observer: Observer<'a>,
    window: WindowFacts,
    /// Where the pointer acts. Keys may act anywhere.
    point: Option<Point>,
    limit: Duration,
    settling: Settling<'a>,
    pixels: Picture,
    repaints_by_itself: bool,
    windows: Vec<WindowHandle>,
}

impl<'a> ReactionWatch<'a> {
    /// Waits up to `limit` for `window` to be still, and then learns what it repaints by itself.
    /// Nothing in `covers` is its reaction.
    pub(crate) fn start(
        observer: &Observer<'a>,
        window: WindowFacts,
        point: Option<Point>,
        covers: Vec<Rect>,
        limit: Duration,
    ) -> Result<Self> {
        let watch = || Settling::start(observer, Some(window.handle));
        watch()?.finish(limit, Cause::Other, Waiter::Observation, true)?;
        let mut watcher = Watcher::start(observer, window.bounds)?;
        watcher.ignored.clone_from(&covers);
        let moving = places_repainted(observer, &mut watcher, WATCH_BEFORE)?;
        let repaints_by_itself = !moving.is_empty();
        let (settling, mut pixels) = (watch()?, pixels::sample(observer, window.bounds)?);
        pixels.spoiled.extend(covers.into_iter().chain(moving));
        let (observer, windows) = (*observer, windows_of_application(observer, &window)?);
        Ok(Self { observer, window, point, limit, settling, pixels, repaints_by_itself, windows })
    }

    pub(crate) fn has_changed(&self) -> Result<bool> {
        Ok(!changed_places(&self.observer, &self.pixels)?.is_empty())
    }

    /// Call it as soon as the application has had time to paint. A later change, like any in a window
    /// that repaints by itself, is too likely to have another cause unless it is under the pointer.
    pub(crate) fn finish(self) -> Result<Reaction> {
        let Self { observer, window, point, pixels, .. } = self;
        let at_once = changed_places(&observer, &pixels)?;
        self.settling.finish(self.limit, Cause::ButtonKey, Waiter::Observation, false)?;
        // The title bar of a blocked window still works.
        let now = observer.task.inspect(Some(window.handle))?;
        if now.is_none_or(|now| (now.bounds, now.state) != (window.bounds, window.state)) {
            return Ok(Reaction::OfWindows);
        }
        let mut reaction =
            under_pointer(&changed_places(&observer, &pixels)?, point, window.bounds);
        if !self.repaints_by_itself && is_within_reach(&at_once, point, window.bounds) {
            reaction = reaction.max(Reaction::Likely);
        }
        if windows_of_application(&observer, &window)? != self.windows {
            reaction = reaction.max(Reaction::OfWindows);
        }
        Ok(reaction)
    }
}

fn changed_places(observer: &Observer<'_>, before: &Picture) -> Result<Vec<Rect>> {
    let now = pixels::sample(observer, before.area)?;
    Ok(if is_change(&before.difference(&now)) { before.changed_places(&now) } else { Vec::new() })
}

fn under_pointer(changed: &[Rect], point: Option<Point>, window: Rect) -> Reaction {
    let size: u64 = changed.iter().map(|it| it.pixel_count()).sum();
    if !point.is_some_and(|point| touches(changed, around(point))) {
        Reaction::None
    } else if size <= u64::from(window.width) * CONTROLS_HEIGHT {
        Reaction::Certain
    } else {
        Reaction::Likely
    }
}

/// A click beside a line of text puts the caret at the line's end.
fn is_within_reach(changed: &[Rect], point: Option<Point>, window: Rect) -> bool {
    let level = |point| Rect { left: window.left, width: window.width, ..around(point) };
    touches(changed, point.map_or(window, level))
}

fn around(point: Point) -> Rect {
    Rect::new(point.x, point.y, 1, 1).grown(REACH)
}

fn touches(places: &[Rect], part: Rect) -> bool {
    places.iter().any(|it| it.intersection(part).is_some())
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

    const WINDOW: Rect = Rect::new(0, 0, 800, 600);
    const POINT: Option<Point> = Some(Point::new(400, 300));

    fn tile(x: i32, y: i32) -> [Rect; 1] {
        [Rect::new(x, y, 16, 16)]
    }

    #[test]
    fn only_a_small_change_under_the_pointer_is_certain() {
        assert_eq!(under_pointer(&tile(392, 292), POINT, WINDOW), Reaction::Certain);
        assert_eq!(under_pointer(&[Rect::new(0, 100, 800, 500)], POINT, WINDOW), Reaction::Likely);
        assert_eq!(under_pointer(&tile(16, 292), POINT, WINDOW), Reaction::None);
        assert_eq!(under_pointer(&tile(392, 292), None, WINDOW), Reaction::None);
    }

    #[test]
    fn a_click_reaches_along_its_line_and_a_key_everywhere() {
        assert!(is_within_reach(&tile(16, 292), POINT, WINDOW));
        assert!(!is_within_reach(&tile(392, 16), POINT, WINDOW));
        assert!(is_within_reach(&tile(392, 16), None, WINDOW));
        assert!(!is_within_reach(&[], None, WINDOW));
    }
}
