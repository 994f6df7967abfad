//! The standard slider.

use controlfreak_core::backend::{Span, parse_number};
use controlfreak_core::{Error, Result};
use controlfreak_helper::Performed;
use windows::Win32::UI::Controls as cc;
use windows::Win32::UI::WindowsAndMessaging::{WM_HSCROLL, WM_USER, WM_VSCROLL};

use super::messages::{self, send};
use crate::window::Window;

const TBM_GETPOS: u32 = WM_USER;

/// The answer to a message that gives a signed 32-bit position.
#[expect(clippy::cast_possible_truncation, reason = "the upper half means nothing")]
fn ask(trackbar: Window, message: u32) -> i32 {
    send(trackbar, message, 0, 0) as i32
}

pub(super) fn position(trackbar: Window) -> i32 {
    ask(trackbar, TBM_GETPOS)
}

pub(super) fn range(trackbar: Window) -> Option<Span> {
    Span::new(ask(trackbar, cc::TBM_GETRANGEMIN).into(), ask(trackbar, cc::TBM_GETRANGEMAX).into())
}

/// Moves the thumb, and sends the parent the notifications of a user's drag.
pub(super) fn set_position(trackbar: Window, value: &str) -> Result<Performed> {
    // The control would silently clamp a number outside its range.
    let limits = ask(trackbar, cc::TBM_GETRANGEMIN)..=ask(trackbar, cc::TBM_GETRANGEMAX);
    let whole = parse_number(value)?.to_string().parse().ok();
    let wanted = whole.filter(|number| limits.contains(number)).ok_or_else(|| {
        Error::invalid_arguments("This slider's `value` is a whole number within its `range`.")
    })?;
    send(trackbar, cc::TBM_SETPOS, true.into(), wanted as isize);
    let Some(parent) = messages::parent(trackbar) else { return Ok(Performed::Taken) };
    let message = if trackbar.style().0 & cc::TBS_VERT == 0 { WM_HSCROLL } else { WM_VSCROLL };
    let tell =
        |news: u32| messages::trigger(parent, message, news as usize, trackbar.hwnd().0 as isize);
    let position = position(trackbar).cast_unsigned() << 16;
    tell(position | cc::TB_THUMBTRACK);
    tell(position | cc::TB_THUMBPOSITION);
    Ok(tell(cc::TB_ENDTRACK))
}
