//! The bar's pixels.

use controlfreak_core::Result;
use controlfreak_core::backend::Display;
use controlfreak_core::indicator::{
    BAR_BACKGROUND, BAR_FOREGROUND, Strip, bar_bounds, bar_corner_radius, bar_font_height,
};
use controlfreak_pixels::{BYTES_PER_PIXEL, Rgb};
use windows::Win32::Foundation::{COLORREF, RECT};
use windows::Win32::Graphics::Gdi::{
    ANTIALIASED_QUALITY, CreateFontIndirectW, DRAW_TEXT_FORMAT, DT_CALCRECT, DT_CENTER,
    DT_NOPREFIX, DT_SINGLELINE, DT_VCENTER, DrawTextW, FF_SWISS, FW_SEMIBOLD, HFONT, LOGFONTW,
    SelectObject, SetBkMode, SetTextColor, TRANSPARENT,
};
use windows::core::Owned;

use crate::gdi::Bitmap;
use crate::sys::{self, last_error};

const TYPEFACE: &str = "Segoe UI";

/// The bar with `text`, in its place on `primary`.
pub(super) fn draw_bar(primary: &Display, text: &str) -> Result<Strip> {
    let font = font(bar_font_height(primary));
    let measured = write(&mut Bitmap::new(1, 1)?, *font, text, RECT::default(), DT_CALCRECT)?;
    let bounds = bar_bounds(primary, sys::rect(measured).width);

    let mut bitmap = Bitmap::new(bounds.width, bounds.height)?;
    let [red, green, blue] = BAR_BACKGROUND;
    bitmap.bytes().as_chunks_mut().0.fill([blue, green, red, 0]);
    let whole = sys::native_rect(bounds.relative_to(bounds.origin()));
    write(&mut bitmap, *font, text, whole, DT_CENTER | DT_VCENTER)?;

    let mut strip = Strip { bounds, pixels: bitmap.bytes().to_vec() };
    round_corners(&mut strip, bar_corner_radius(primary));
    Ok(strip)
}

fn font(height: u32) -> Owned<HFONT> {
    let mut description = LOGFONTW {
        lfHeight: -height.cast_signed(),
        lfWeight: FW_SEMIBOLD.0.cast_signed(),
        lfQuality: ANTIALIASED_QUALITY,
        lfPitchAndFamily: FF_SWISS.0,
        ..Default::default()
    };
    description
        .lfFaceName
        .iter_mut()
        .zip(TYPEFACE.encode_utf16())
        .for_each(|(to, unit)| *to = unit);
    // SAFETY: reads the description. The font is new, so nothing else owns it.
    unsafe { Owned::new(CreateFontIndirectW(&raw const description)) }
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
        SetTextColor(context, colour(BAR_FOREGROUND));
        let height = DrawTextW(context, &mut text, &raw mut place, format);
        let outcome = if height == 0 { Err(last_error("DrawText")) } else { Ok(place) };
        SelectObject(context, previous);
        outcome
    })
}

fn colour([red, green, blue]: Rgb) -> COLORREF {
    COLORREF(u32::from_le_bytes([red, green, blue, 0]))
}

/// Gives every pixel its alpha, which GDI does not: opaque, but for smoothly rounded corners.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "within 0 to 255")]
fn round_corners(strip: &mut Strip, radius: u32) {
    let (width, height, radius) = (strip.bounds.width, strip.bounds.height, f64::from(radius));
    let into_corner =
        |at: u32, length: u32| (radius - f64::from(at.min(length - 1 - at)) - 0.5).max(0.0);
    for (index, pixel) in (0..).zip(strip.pixels.as_chunks_mut::<BYTES_PER_PIXEL>().0) {
        let distance = into_corner(index % width, width).hypot(into_corner(index / width, height));
        let coverage = (radius + 0.5 - distance).clamp(0.0, 1.0);
        pixel[3] = u8::MAX;
        *pixel = pixel.map(|channel| (f64::from(channel) * coverage).round() as u8);
    }
}
