//! Noticing a capture that has succeeded and shows nothing, as GPU-drawn and protected windows give.

use super::picture::Picture;
use crate::geometry::Rect;

/// The part of a window that counts. Its title bar and borders may be drawn when the rest is not.
pub(super) fn content_of(window: Rect) -> Rect {
    let (x, y) = (window.width / 8, window.height / 8);
    Rect::new(x.cast_signed(), y.cast_signed(), window.width - 2 * x, window.height - 2 * y)
        .offset_by(window.origin())
}

/// Whether `picture` is black all over `part`.
pub(super) fn is_black(picture: &Picture, part: Rect) -> bool {
    picture.pixels_of(part).is_some_and(|part| {
        let mut pixels = picture.frame.rows(part).flat_map(|row| row.as_chunks().0);
        pixels.all(|pixel| matches!(pixel, [0, 0, 0, _]))
    })
}

/// Whether all of `picture` is black, or the content of a `window` that it holds.
pub(super) fn is_blank(picture: &Picture, window: Option<Rect>) -> bool {
    let content = window.map(content_of).filter(|&content| picture.area.encloses(content));
    is_black(picture, content.unwrap_or(picture.area))
}

#[cfg(test)]
mod tests {
    use controlfreak_pixels::{Area, Frame};

    use super::*;

    #[test]
    fn a_title_bar_over_black_is_blank_but_one_drawn_pixel_is_not() {
        let window = Rect::new(-400, -20, 400, 300);
        let frame = Frame::filled(400, 300, [0; 3]);
        let mut picture = Picture { frame, area: window, spoiled: Vec::new() };
        picture.frame.fill(Area { x: 0, y: 0, width: 400, height: 31 }, [255; 3]);
        assert!(is_blank(&picture, Some(window)));
        assert!(!is_blank(&picture, None));
        picture.frame.fill(Area { x: 200, y: 150, width: 1, height: 1 }, [0, 0, 1]);
        assert!(!is_blank(&picture, Some(window)));
    }
}
