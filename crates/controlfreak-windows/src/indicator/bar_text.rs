//! The bar's pixels.

use controlfreak_core::Result;
use controlfreak_core::backend::Display;
use controlfreak_core::indicator::{Strip, bar_bounds, bar_font_height, bar_strip};
use controlfreak_pixels::BYTES_PER_PIXEL;
use windows::Win32::Foundation::{COLORREF, RECT};
use windows::Win32::Graphics::Gdi::{
    DRAW_TEXT_FORMAT, DT_CALCRECT, DT_CENTER, DT_NOPREFIX, DT_SINGLELINE, DT_VCENTER, DrawTextW,
    HFONT, SelectObject, SetBkMode, SetTextColor, TRANSPARENT,
};

use crate::gdi::{Bitmap, font, refused};
use crate::sys;

const WHITE: COLORREF = COLORREF(0x00FF_FFFF);

/// The bar with `text`, in its place on `primary`.
pub(super) fn draw_bar(primary: &Display, text: &str) -> Result<Strip> {
    let font = font(bar_font_height(primary))?;
    let measured = write(&mut Bitmap::new(1, 1)?, *font, text, RECT::default(), DT_CALCRECT)?;
    let bounds = bar_bounds(primary, sys::rect(measured).width);

    // White on a new bitmap's black, so that any channel says how much ink a pixel has.
    let mut bitmap = Bitmap::new(bounds.width, bounds.height)?;
    let whole = sys::native_rect(bounds.relative_to(bounds.origin()));
    write(&mut bitmap, *font, text, whole, DT_CENTER | DT_VCENTER)?;
    let pixels = bitmap.as_chunks::<BYTES_PER_PIXEL>().0.iter();
    Ok(bar_strip(primary, bounds, pixels.map(|&[_, green, ..]| f32::from(green) / 255.0)))
}

/// Writes one line in `place`, or with `DT_CALCRECT` returns the place that it needs.
fn write(
    bitmap: &mut Bitmap,
    font: HFONT,
    text: &str,
    mut place: RECT,
    format: DRAW_TEXT_FORMAT,
) -> Result<RECT> {
    let mut text: Vec<_> = text.encode_utf16().collect();
    let format = format | DT_SINGLELINE | DT_NOPREFIX;
    // SAFETY: the context is live, and gives the font back before it ends.
    bitmap.with_context(|context| unsafe {
        let previous = SelectObject(context, font.into());
        SetBkMode(context, TRANSPARENT);
        SetTextColor(context, WHITE);
        let height = DrawTextW(context, &mut text, &raw mut place, format);
        let outcome = if height == 0 { Err(refused("DrawText")) } else { Ok(place) };
        SelectObject(context, previous);
        outcome
    })
}
