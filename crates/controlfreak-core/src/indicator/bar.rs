//! The bar's words, colours and place.

use controlfreak_pixels::Rgb;

use crate::backend::Display;
use crate::geometry::Rect;

/// Shown during a session.
pub const BAR_TEXT: &str = "ControlFreak is controlling your system (Use Esc to stop)";
/// Shown from a stop until the desktop is released.
pub const BAR_CLEANUP_TEXT: &str = "ControlFreak is stopping and releasing input";
/// Shown when a key or button may still be down.
pub const BAR_CLEANUP_FAILED_TEXT: &str = "ControlFreak has stopped, but a key or button may be held. Release it, then restart ControlFreak";

/// Navy blue.
pub const BAR_BACKGROUND: Rgb = [0x0B, 0x1F, 0x4D];
/// The colour of the words.
pub const BAR_FOREGROUND: Rgb = [0xFF, 0xFF, 0xFF];

const TOP_MARGIN: u32 = 16;
const FONT_HEIGHT: u32 = 15;
const HEIGHT: u32 = 36;
const SIDE_PADDING: u32 = 20;
const CORNER_RADIUS: u32 = 8;

/// The size of the bar's font on `primary`, in pixels to the em.
pub fn bar_font_height(primary: &Display) -> u32 {
    scaled(FONT_HEIGHT, primary)
}

/// The radius of the bar's corners on `primary`.
pub fn bar_corner_radius(primary: &Display) -> u32 {
    scaled(CORNER_RADIUS, primary)
}

/// Where the bar goes on `primary`, around words that are `text_width` pixels wide.
pub fn bar_bounds(primary: &Display, text_width: u32) -> Rect {
    let screen = primary.bounds;
    let width = text_width.saturating_add(2 * scaled(SIDE_PADDING, primary)).min(screen.width);
    Rect::new(
        screen.left.saturating_add_unsigned((screen.width - width) / 2),
        screen.top.saturating_add_unsigned(scaled(TOP_MARGIN, primary)),
        width,
        scaled(HEIGHT, primary),
    )
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
fn scaled(length: u32, display: &Display) -> u32 {
    (f64::from(length) * display.scale).round() as u32
}
