//! Seeing past an edge or a bar that Windows will not keep out of captures.

use std::thread;
use std::time::{Duration, Instant};

use controlfreak_core::backend::Sample;
use controlfreak_core::geometry::Rect;
use controlfreak_core::indicator::{BAR_BACKGROUND, Palette};
use controlfreak_core::{Error, Result};
use controlfreak_pixels::{Area, Frame};
use windows::Win32::UI::WindowsAndMessaging::WS_VISIBLE;

use super::pane::await_composition;
use super::presence::{self, Absence};
use crate::window::Window;

/// How long the windows beneath get to repaint. After that, the colours are taken to be their own.
const REPAINT_TIMEOUT: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);

/// The frame from `grab`, taken while every pane in `area` is hidden and its pixels are gone.
pub(crate) fn capture_beneath(area: Rect, grab: impl Fn() -> Result<Frame>) -> Result<Frame> {
    let cannot_hide = || Error::platform("Hiding the indicator for a capture", "it stayed in view");
    let mut absences = Vec::<Absence>::new();
    let is_absent = |absences: &[Absence], pane| absences.iter().any(|absence| absence.0 == pane);
    let mut panes = spoilers_in(area);
    let mut deadline = Instant::now();
    loop {
        let absent_before = absences.len();
        for &(pane, _) in &panes {
            if !is_absent(&absences, pane) {
                absences.push(Absence::request(pane).ok_or_else(cannot_hide)?);
            }
        }
        if absences.len() > absent_before {
            await_composition();
            deadline = Instant::now() + REPAINT_TIMEOUT;
        }
        let frame = grab()?;
        // A session may have begun meanwhile.
        panes = spoilers_in(area);
        if panes.iter().any(|&(pane, _)| !is_absent(&absences, pane)) {
            continue;
        }
        let mut places = panes.iter().filter_map(|(_, bounds)| bounds.area_in(area));
        if !places.any(|place| shows_indicator(&frame, place)) {
            return Ok(frame);
        }
        if Instant::now() >= deadline {
            let in_view = panes.iter().any(|(pane, _)| pane.style().contains(WS_VISIBLE));
            return if in_view { Err(cannot_hide()) } else { Ok(frame) };
        }
        thread::sleep(BETWEEN_LOOKS);
    }
}

/// The frame from `grab` as it comes, with the places where a pane may show in it.
pub(crate) fn sample_around(area: Rect, grab: impl Fn() -> Result<Frame>) -> Result<Sample> {
    let frame = grab()?;
    // A pane is marked before it appears and until well after it has gone.
    let spoiled = spoilers_in(area).into_iter().map(|(_, bounds)| bounds).collect();
    Ok(Sample { frame, spoiled })
}

fn spoilers_in(area: Rect) -> Vec<(Window, Rect)> {
    let within = |pane: Window| Some((pane, pane.outer_bounds()?.intersection(area)?));
    presence::spoilers().into_iter().filter_map(within).collect()
}

/// Whether more than a few stray pixels of `place` have the exact colour of an edge or a bar.
fn shows_indicator(frame: &Frame, place: Area) -> bool {
    const STRAY: usize = 15;
    let colours = [Palette::new(false).base, Palette::new(true).base, BAR_BACKGROUND];
    let pixels = frame.rows(place).flat_map(|row| row.as_chunks().0);
    let found = pixels.filter(|&&[blue, green, red, _]| colours.contains(&[red, green, blue]));
    found.count() > STRAY.min(place.width as usize * place.height as usize / 4)
}
