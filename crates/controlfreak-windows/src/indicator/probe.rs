//! Finding out, by pixel, whether a translucent pane can be kept out of captures.
//!
//! `SetWindowDisplayAffinity` can fail, or succeed and leave a black box. So a few pixels of
//! half-transparent black are laid over white: they must be captured as grey, and once excluded, as
//! white.

use std::ops::RangeInclusive;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::indicator::Strip;

use super::pane::{Blending, Pane, await_composition};
use crate::screen::Grabber;
use crate::sys::poll;

const TITLE: &str = "ControlFreak probe";
const SIDE: u32 = 4;
const TIMEOUT: Duration = Duration::from_millis(250);
/// With HDR on, the compositor blends in linear light, which gives a lighter grey.
const GREY: RangeInclusive<u8> = 112..=200;
const WHITE: RangeInclusive<u8> = 248..=255;

/// The first way of blending that passes at `place`.
pub(super) fn excluded_blending(place: Point) -> Option<Blending> {
    let bounds = Rect::new(place.x, place.y, SIDE, SIDE);
    [Blending::Layered, Blending::Glass]
        .into_iter()
        .find(|&blending| passes(blending, bounds).unwrap_or(false))
}

fn passes(blending: Blending, bounds: Rect) -> Result<bool> {
    let square = |pixel: [u8; 4]| Strip { bounds, pixels: pixel.repeat((SIDE * SIDE) as usize) };
    let mut veil = Pane::captured(TITLE, &square([0, 0, 0, 128]), blending)?;
    // A plain refusal needs no look at the screen.
    veil.set_excluded(true)?;
    veil.set_excluded(false)?;

    let backdrop = Pane::captured(TITLE, &square([255; 4]), Blending::Layered)?;
    for pane in [&backdrop, &veil] {
        pane.raise(None);
        pane.show()?;
    }
    let grabber = Grabber::default();
    let captured_as = |shades: RangeInclusive<u8>| {
        poll(TIMEOUT, || {
            await_composition();
            let pixel = grabber.grab(bounds).ok().and_then(|frame| frame.pixel(1, 1));
            pixel.is_some_and(|pixel| pixel.iter().all(|channel| shades.contains(channel)))
        })
    };
    if !captured_as(GREY) {
        return Ok(false);
    }
    veil.set_excluded(true)?;
    if !captured_as(WHITE) {
        return Ok(false);
    }
    // The exclusion has to outlast what happens to a pane between sessions.
    veil.hide();
    await_composition();
    veil.set_opacity(u8::MAX - 1)?;
    veil.show()?;
    await_composition();
    Ok(captured_as(WHITE))
}
