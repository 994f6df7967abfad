//! Finding out, by pixel, whether a translucent overlay can be kept out of captures.
//!
//! `SetWindowDisplayAffinity` can fail, or succeed and leave a black box. So a few pixels of
//! half-transparent black are laid over white: they must be captured as grey, and once excluded, as
//! white.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::indicator::Strip;
use controlfreak_core::time::wait_until;

use super::overlay::{Blending, Overlay, await_composition};
use crate::grab::Grabber;

const TITLE: &str = "ControlFreak probe";
const SIDE: u32 = 4;
const TIMEOUT: Duration = Duration::from_millis(250);
/// With HDR on, the compositor blends in linear light, which gives a lighter grey.
const GREY: RangeInclusive<u8> = 112..=200;
const WHITE: RangeInclusive<u8> = 248..=255;

/// A failure is not final: another window over the place, or a slow compositor, fails the probe
/// too.
const RETRY_AFTER: Duration = Duration::from_mins(1);

/// What the probe has found for one layout of displays.
#[derive(Clone, Copy)]
pub(super) enum Exclusion {
    Untried,
    Works(Blending),
    Failed(Instant),
}

impl Exclusion {
    /// The way of blending that stays out of captures. Probes at `place` unless that is known.
    pub(super) fn blending(&mut self, place: Point) -> Option<Blending> {
        self.cached_or_probe(Instant::now(), || first_that_passes(place))
    }

    fn cached_or_probe(
        &mut self,
        now: Instant,
        probe: impl FnOnce() -> Option<Blending>,
    ) -> Option<Blending> {
        match *self {
            Self::Works(blending) => Some(blending),
            Self::Failed(then) if now < then + RETRY_AFTER => None,
            Self::Untried | Self::Failed(_) => {
                let found = probe();
                *self = found.map_or(Self::Failed(now), Self::Works);
                found
            }
        }
    }
}

fn first_that_passes(place: Point) -> Option<Blending> {
    let bounds = Rect::new(place.x, place.y, SIDE, SIDE);
    [Blending::Layered, Blending::Glass]
        .into_iter()
        .find(|&blending| passes(blending, bounds).unwrap_or(false))
}

fn passes(blending: Blending, bounds: Rect) -> Result<bool> {
    let square = |pixel: [u8; 4]| Strip { bounds, pixels: pixel.repeat((SIDE * SIDE) as usize) };
    let mut translucent = Overlay::captured(TITLE, &square([0, 0, 0, 128]), blending)?;
    // If Windows refuses the call outright, there is no need to look at the screen.
    translucent.set_excluded(true)?;
    translucent.set_excluded(false)?;

    let backdrop = Overlay::captured(TITLE, &square([255; 4]), Blending::Layered)?;
    for overlay in [&backdrop, &translucent] {
        overlay.raise(None);
        overlay.show()?;
    }
    let grabber = Grabber::default();
    let captured_as = |shades: RangeInclusive<u8>| {
        wait_until(TIMEOUT, || {
            await_composition();
            let pixel = grabber.grab(bounds).ok().and_then(|frame| frame.pixel(1, 1));
            pixel.is_some_and(|pixel| pixel.iter().all(|channel| shades.contains(channel)))
        })
    };
    if !captured_as(GREY) {
        return Ok(false);
    }
    translucent.set_excluded(true)?;
    if !captured_as(WHITE) {
        return Ok(false);
    }
    // The exclusion must also survive hiding, fading and showing, as happens between sessions.
    translucent.hide();
    await_composition();
    translucent.set_opacity(u8::MAX - 1)?;
    translucent.show()?;
    await_composition();
    Ok(captured_as(WHITE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_probe_is_repeated_after_a_minute_and_a_passed_one_never() {
        let (mut exclusion, start) = (Exclusion::Untried, Instant::now());
        let glass = Some(Blending::Glass);
        assert_eq!(exclusion.cached_or_probe(start, || None), None);
        assert_eq!(exclusion.cached_or_probe(start + RETRY_AFTER / 2, || glass), None);
        assert_eq!(exclusion.cached_or_probe(start + RETRY_AFTER, || glass), glass);
        assert_eq!(exclusion.cached_or_probe(start + RETRY_AFTER * 9, || None), glass);
    }
}
