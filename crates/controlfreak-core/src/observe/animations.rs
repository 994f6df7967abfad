//! Finding what moves by itself before an input, such as a spinner or a video. It is no reaction.

use std::time::Duration;

use parking_lot::Mutex;

use super::Observer;
use super::watcher::{Sampling, Watcher};
use crate::Result;
use crate::backend::WindowHandle;
use crate::geometry::Rect;

/// How long a window is watched before its first action: two frames of a smooth animation.
const FIRST_LOOK: Duration = Duration::from_millis(40);

/// How long one is watched that did not come to rest last time: two frames of a slow one.
const LONG_LOOK: Duration = Duration::from_millis(260);

/// How far a spinner reaches beyond the pixels that changed in two of its frames.
const REACH: u32 = 32;

/// More separate places than this are no animations, but a window that is being repainted.
const MOST_PLACES: usize = 32;

/// What the last action has shown of its target's animations.
#[derive(Default)]
pub(crate) struct Animations(Mutex<Option<Known>>);

#[derive(Clone)]
struct Known {
    target: Option<WindowHandle>,
    places: Vec<Rect>,
    has_rested: bool,
}

impl Animations {
    /// The places in the watched area that are moving now. It does not wait if the same target was
    /// wholly still after the last action.
    pub(super) fn find(
        &self,
        observer: &Observer<'_>,
        target: Option<WindowHandle>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Vec<Rect>> {
        let known = self.0.lock().clone().filter(|known| known.target == target);
        let (limit, mut expected) = match known {
            None => (FIRST_LOOK, Vec::new()),
            Some(Known { places, has_rested: true, .. }) if places.is_empty() => return Ok(places),
            Some(Known { places, has_rested, .. }) => {
                (LONG_LOOK, if has_rested { places } else { Vec::new() })
            }
        };
        let (started, is_searching) = (observer.task.now(), expected.is_empty());
        let (mut until, mut once, mut moving) = (started + limit, Vec::<Rect>::new(), Vec::new());
        loop {
            let before = watcher.latest.clone();
            if !watcher.await_change(until, Sampling::Frequent)? {
                break;
            }
            let changed = before.changed_places(&watcher.latest);
            let is_hit =
                |place: &mut Rect| changed.iter().any(|it| it.intersection(*place).is_some());
            // One change confirms a place that is known. A new place needs two.
            let confirmed = expected.extract_if(.., is_hit).chain(once.extract_if(.., is_hit));
            let confirmed: Vec<_> = confirmed.collect();
            for place in changed.iter().map(|it| it.grown(REACH)) {
                let is_confirmed = confirmed.iter().any(|it| it.intersection(place).is_some());
                merge_into(if is_confirmed { &mut moving } else { &mut once }, place);
            }
            for place in confirmed {
                merge_into(&mut moving, place);
            }
            let is_done = expected.is_empty() && (!is_searching || !moving.is_empty());
            if is_done || observer.task.now() >= started + LONG_LOOK {
                break;
            }
            until = started + LONG_LOOK;
        }
        Ok(if moving.len() > MOST_PLACES { Vec::new() } else { moving })
    }

    /// Records the `places` that were ignored, and whether all else came to rest.
    pub(super) fn note(&self, target: Option<WindowHandle>, places: Vec<Rect>, has_rested: bool) {
        *self.0.lock() = Some(Known { target, places, has_rested });
    }
}

/// Every place that is repainted within `time`, even once.
pub(super) fn places_repainted(
    observer: &Observer<'_>,
    watcher: &mut Watcher<'_>,
    time: Duration,
) -> Result<Vec<Rect>> {
    let (until, mut places) = (observer.task.now() + time, Vec::new());
    while observer.task.now() < until {
        let before = watcher.latest.clone();
        if watcher.await_change(until, Sampling::Frequent)? {
            for place in before.changed_places(&watcher.latest) {
                merge_into(&mut places, place.grown(REACH));
            }
        }
    }
    Ok(places)
}

/// Adds `place`, as one with all that it touches.
fn merge_into(places: &mut Vec<Rect>, mut place: Rect) {
    while let Some(index) = places.iter().position(|it| it.intersection(place).is_some()) {
        place = place.union(places.swap_remove(index));
    }
    places.push(place);
}
