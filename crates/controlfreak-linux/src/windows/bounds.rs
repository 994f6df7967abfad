//! Where a window is: the application's part, and the frame that the user sees.

use controlfreak_core::Result;
use controlfreak_core::geometry::Rect;
use x11rb::protocol::xproto::{
    ConnectionExt as _, GetGeometryReply, TranslateCoordinatesReply, Window,
};

use crate::window_tree::{self, TopLevel};
use crate::x11::{self, Link, Pending, Property, Query};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    /// The application's window, with any shadow that it draws itself.
    pub(super) client: Rect,
    /// With title bar and borders, and without shadows.
    pub(super) visible: Rect,
}

pub(super) struct BoundsQuery<'a> {
    size: Pending<'a, GetGeometryReply>,
    corner: Pending<'a, TranslateCoordinatesReply>,
    frame: Pending<'a, GetGeometryReply>,
    decorations: Property<'a>,
    shadow: Property<'a>,
}

/// The bounds of `window`, unless it has gone.
pub(super) fn of(link: &Link, window: Window) -> Result<Option<Bounds>> {
    let Some(top) = window_tree::locate(link, window)? else { return Ok(None) };
    BoundsQuery::ask(link, top).read()
}

/// What the application draws of `window`, without its shadow.
pub(crate) fn content(link: &Link, window: Window) -> Result<Option<Rect>> {
    Ok(of(link, window)?.and_then(|bounds| bounds.client.intersection(bounds.visible)))
}

impl<'a> BoundsQuery<'a> {
    pub(super) fn ask(link: &'a Link, TopLevel { window, frame }: TopLevel) -> Self {
        Self {
            size: link.get_geometry(window),
            corner: link.translate_coordinates(window, link.root, 0, 0),
            frame: link.get_geometry(frame),
            decorations: link.property(window, link.atoms._NET_FRAME_EXTENTS),
            shadow: link.property(window, link.atoms._GTK_FRAME_EXTENTS),
        }
    }

    pub(super) fn read(self) -> Result<Option<Bounds>> {
        let parts =
            (self.size.answer_if_any()?, self.corner.answer_if_any()?, self.frame.answer_if_any()?);
        let (decorations, shadow) = (self.decorations.words()?, self.shadow.words()?);
        let (Some(size), Some(corner), Some(frame)) = parts else { return Ok(None) };
        let client = Rect::new(
            corner.dst_x.into(),
            corner.dst_y.into(),
            size.width.into(),
            size.height.into(),
        );
        Ok(Some(Bounds::new(client, x11::outer_rect(&frame), &decorations, &shadow)))
    }
}

impl Bounds {
    /// A frame may have invisible margins, so extents that GTK or the window manager declares win.
    fn new(client: Rect, frame: Rect, decorations: &[u32], shadow: &[u32]) -> Self {
        let declared = grown(client, shadow, -1).or_else(|| grown(client, decorations, 1));
        Self {
            client,
            visible: declared.and_then(|rect| rect.intersection(frame)).unwrap_or(frame),
        }
    }

    /// Where the application's window has to be for the visible frame to be at `visible`.
    pub(super) fn client_for(self, visible: Rect) -> Rect {
        let shift = |wanted: i32, client: i32, now: i32| wanted.saturating_add(client - now);
        Rect::from_edges(
            shift(visible.left, self.client.left, self.visible.left),
            shift(visible.top, self.client.top, self.visible.top),
            shift(visible.right(), self.client.right(), self.visible.right()),
            shift(visible.bottom(), self.client.bottom(), self.visible.bottom()),
        )
    }
}

/// `rect` with `sign` times the left, right, top and bottom `extents` added, if there are any.
fn grown(rect: Rect, extents: &[u32], sign: i32) -> Option<Rect> {
    let extents = <[u32; 4]>::try_from(extents).ok().filter(|&extents| extents != [0; 4])?;
    let [left, right, top, bottom] =
        extents.map(|extent| sign * i32::from(u16::try_from(extent).unwrap_or(0)));
    Some(Rect::from_edges(
        rect.left - left,
        rect.top - top,
        rect.right() + right,
        rect.bottom() + bottom,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLIENT: Rect = Rect::new(100, 120, 400, 300);

    #[test]
    fn the_invisible_margin_of_a_frame_is_left_out() {
        let bounds = Bounds::new(CLIENT, Rect::new(70, 70, 460, 380), &[1, 1, 20, 5], &[]);
        assert_eq!(bounds.visible, Rect::new(99, 100, 402, 325));
        assert_eq!(bounds.client_for(Rect::new(0, 0, 202, 125)), Rect::new(1, 20, 200, 100));
    }

    #[test]
    fn the_shadow_of_a_window_that_decorates_itself_is_left_out() {
        let bounds = Bounds::new(CLIENT, CLIENT, &[0; 4], &[26, 26, 23, 29]);
        assert_eq!(bounds.visible, Rect::new(126, 143, 348, 248));
        assert_eq!(bounds.client_for(bounds.visible), CLIENT);
    }

    #[test]
    fn absurd_extents_stay_within_the_frame() {
        let bounds = Bounds::new(CLIENT, CLIENT, &[], &[u32::MAX, 9000, 9000, 9000]);
        assert_eq!(bounds.visible, CLIENT);
    }
}
