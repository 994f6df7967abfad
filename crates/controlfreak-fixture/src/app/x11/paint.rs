//! Drawing. A window's picture is its background, so the server repaints it even during a hang.

use anyhow::Result;
use controlfreak_fixture::{FIELD, MENU_ITEMS};
use controlfreak_pixels::Frame;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, ImageFormat, Window};

use super::state::X11;

pub(super) const MENU_WIDTH: u16 = 140;
pub(super) const MENU_ITEM_HEIGHT: u8 = 24;
const WHITE: [u8; 3] = [255; 3];

/// As many characters as the field has room for.
const VISIBLE_CHARACTERS: usize = 40;

impl X11 {
    /// Shows what has changed.
    pub(super) fn paint(&mut self) -> Result<()> {
        for shown in self.panes.values().filter(|shown| shown.needs_painting) {
            let mut frame = shown.canvas.render(shown.size.0.into(), shown.size.1.into());
            let mut lines = Vec::new();
            if let Some(field) = FIELD.area_in(frame.area().into()).filter(|_| shown.has_field) {
                frame.fill(field, WHITE);
                let start = shown.text.len().saturating_sub(VISIBLE_CHARACTERS);
                let corner = (i16::try_from(field.x + 4)?, i16::try_from(field.y + 16)?);
                lines.push((corner, &shown.text.as_bytes()[start..]));
            }
            self.show(shown.window, &frame, &lines)?;
        }
        self.panes.values_mut().for_each(|shown| shown.needs_painting = false);
        Ok(())
    }

    pub(super) fn paint_menu(&self, menu: Window, height: u16) -> Result<()> {
        let baselines = (16..).step_by(MENU_ITEM_HEIGHT.into());
        let lines: Vec<_> =
            baselines.zip(MENU_ITEMS).map(|(y, item)| ((12, y), item.as_bytes())).collect();
        self.show(menu, &Frame::filled(MENU_WIDTH.into(), height.into(), WHITE), &lines)
    }

    fn show(&self, window: Window, frame: &Frame, lines: &[((i16, i16), &[u8])]) -> Result<()> {
        let Self { connection, depth, graphics_context, .. } = self;
        let (width, height) = (frame.width().try_into()?, frame.height().try_into()?);
        let pixmap = connection.generate_id()?;
        connection.create_pixmap(*depth, pixmap, self.root, width, height)?;
        // Bands keep each request under the protocol's size limit.
        for (band, top) in frame.bytes().chunks(frame.stride() * 256).zip((0..).step_by(256)) {
            let (format, rows) = (ImageFormat::Z_PIXMAP, (band.len() / frame.stride()).try_into()?);
            connection.put_image(
                format,
                pixmap,
                *graphics_context,
                width,
                rows,
                0,
                top,
                0,
                *depth,
                band,
            )?;
        }
        for ((x, y), text) in lines {
            connection.image_text8(pixmap, *graphics_context, *x, *y, text)?;
        }
        let background = ChangeWindowAttributesAux::new().background_pixmap(pixmap);
        connection.change_window_attributes(window, &background)?;
        connection.clear_area(false, window, 0, 0, 0, 0)?;
        connection.free_pixmap(pixmap)?;
        Ok(())
    }
}
