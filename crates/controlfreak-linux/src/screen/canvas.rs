//! An off-screen picture on which the X server composes windows.

use std::collections::HashMap;

use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::{Error, Result};
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::render::{
    Color, ConnectionExt as _, CreatePictureAux, Directformat, PictOp, Pictformat, Repeat,
};
use x11rb::protocol::xproto::{
    BackPixmap, ConnectionExt as _, CreateWindowAux, Drawable, Rectangle, SubwindowMode, Visualid,
    Window, WindowClass,
};
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, NONE};

use super::layers::Layer;
use crate::x11::{self, Command, Link, Query, mark_as_indicator};

pub(super) const DEPTH: u8 = 24;

pub(super) struct Canvas {
    pub(super) pixmap: u32,
    picture: u32,
    /// The part of the screen that is being painted. It starts at the top left of the pixmap.
    area: Rect,
    capacity: (u32, u32),
    /// The format of a frame's pixels.
    format: Pictformat,
    formats: HashMap<Visualid, Pictformat>,
    /// An off-screen window whose children inherit the root's background.
    backdrop: Window,
    scratch: Scratch,
}

/// The ids of resources that last for one drawing step.
#[derive(Clone, Copy)]
struct Scratch {
    window: u32,
    pixmap: u32,
    picture: u32,
    mask: u32,
}

impl Canvas {
    pub(super) fn new(link: &Link) -> Result<Self> {
        let known = link.render_query_pict_formats().answer()?;
        let is_bgrx = |it: Directformat| {
            (it.red_shift, it.green_shift, it.blue_shift, it.red_mask) == (16, 8, 0, 0xFF)
        };
        let format =
            known.formats.iter().find(|format| format.depth == DEPTH && is_bgrx(format.direct));
        let format =
            format.ok_or_else(|| Error::unsupported("This X server has no 24-bit colour."))?.id;
        let visuals =
            known.screens.iter().flat_map(|screen| &screen.depths).flat_map(|depth| &depth.visuals);
        let formats = visuals.map(|visual| (visual.visual, visual.format)).collect();

        let backdrop = link.new_id()?;
        create_backdrop(link, backdrop, link.root, Rect::new(-1, -1, 1, 1))?;
        mark_as_indicator(link, backdrop)?;
        link.map_window(backdrop).queue()?;

        let id = || link.new_id();
        let scratch = Scratch { window: id()?, pixmap: id()?, picture: id()?, mask: id()? };
        let (area, capacity) = Default::default();
        Ok(Self {
            pixmap: id()?,
            picture: id()?,
            area,
            capacity,
            format,
            formats,
            backdrop,
            scratch,
        })
    }

    /// Whether the screen's pixels can be read as they are.
    pub(super) fn matches_screen(&self, link: &Link) -> bool {
        self.formats.get(&link.screen().root_visual) == Some(&self.format)
    }

    /// Prepares the canvas for painting `area` of the screen.
    pub(super) fn begin(&mut self, link: &Link, area: Rect) -> Result<()> {
        self.area = area;
        let needed = (area.width.max(self.capacity.0), area.height.max(self.capacity.1));
        if needed != self.capacity {
            self.capacity = (0, 0);
            link.render_free_picture(self.picture).queue()?;
            link.free_pixmap(self.pixmap).queue()?;
            let Rectangle { width, height, .. } =
                x11::rectangle(Rect::new(0, 0, needed.0, needed.1));
            link.create_pixmap(DEPTH, self.pixmap, link.root, width, height).confirm()?;
            link.render_create_picture(
                self.picture,
                self.pixmap,
                self.format,
                &CreatePictureAux::new(),
            )
            .confirm()?;
            self.capacity = needed;
        }
        Ok(())
    }

    /// Paints the screen as it is.
    pub(super) fn paint_screen(&self, link: &Link) -> Result<()> {
        let options = CreatePictureAux::new().subwindowmode(SubwindowMode::INCLUDE_INFERIORS);
        self.load(link, link.root, link.screen().root_visual, &options)?;
        self.paint_loaded(link, Point::default(), &[self.area], PictOp::SRC, NONE)
    }

    pub(super) fn paint_black(&self, link: &Link) -> Result<()> {
        let black = Color { red: 0, green: 0, blue: 0, alpha: u16::MAX };
        let whole = self.clip(link, &[self.area])?;
        link.render_fill_rectangles(PictOp::SRC, self.picture, black, &whole).queue()
    }

    /// Paints the picture that compositors show behind all windows.
    pub(super) fn paint_wallpaper(
        &self,
        link: &Link,
        wallpaper: Drawable,
        parts: &[Rect],
    ) -> Result<()> {
        let options = CreatePictureAux::new().repeat(Repeat::NORMAL);
        self.load(link, wallpaper, link.screen().root_visual, &options)?;
        self.paint_loaded(link, Point::default(), parts, PictOp::SRC, NONE)
    }

    /// Paints the root's background. X11 has no request that reads it, so this makes a redirected
    /// window that inherits it, and reads that window's pixmap.
    pub(super) fn paint_background(&self, link: &Link, part: Rect) -> Result<()> {
        let window = self.scratch.window;
        create_backdrop(link, window, self.backdrop, part.offset_by(Point::new(1, 1)))?;
        link.composite_redirect_window(window, Redirect::MANUAL).queue()?;
        link.map_window(window).queue()?;
        self.load_window(link, window, link.screen().root_visual)?;
        self.paint_loaded(link, part.origin(), &[part], PictOp::SRC, NONE)?;
        link.destroy_window(window).queue()
    }

    /// Paints what `layer` has within `parts`. A layer that has just gone paints nothing.
    pub(super) fn paint_layer(
        &self,
        link: &Link,
        layer: &Layer,
        parts: &[Rect],
        blend: bool,
    ) -> Result<()> {
        let overlaps =
            |part: Rect| layer.shape.iter().filter_map(move |own| own.intersection(part));
        let parts: Vec<_> = parts.iter().copied().flat_map(overlaps).collect();
        if parts.is_empty() {
            return Ok(());
        }
        self.load_window(link, layer.window, layer.visual)?;
        let corner = layer.bounds.origin();
        let Some(opacity) = layer.opacity.filter(|_| blend) else {
            return self.paint_loaded(
                link,
                corner,
                &parts,
                if blend { PictOp::OVER } else { PictOp::SRC },
                NONE,
            );
        };
        let (mask, alpha) = (self.scratch.mask, (opacity >> 16) as u16);
        link.render_create_solid_fill(mask, Color { red: 0, green: 0, blue: 0, alpha }).queue()?;
        self.paint_loaded(link, corner, &parts, PictOp::OVER, mask)?;
        link.render_free_picture(mask).queue()
    }

    fn load_window(&self, link: &Link, window: Window, visual: Visualid) -> Result<()> {
        link.composite_name_window_pixmap(window, self.scratch.pixmap).queue()?;
        self.load(link, self.scratch.pixmap, visual, &CreatePictureAux::new())?;
        link.free_pixmap(self.scratch.pixmap).queue()
    }

    fn load(
        &self,
        link: &Link,
        source: Drawable,
        visual: Visualid,
        options: &CreatePictureAux,
    ) -> Result<()> {
        let format = self.formats.get(&visual).copied().unwrap_or(self.format);
        link.render_create_picture(self.scratch.picture, source, format, options).queue()
    }

    /// Paints `parts` of the screen from the loaded picture, whose corner is at `corner`.
    fn paint_loaded(
        &self,
        link: &Link,
        corner: Point,
        parts: &[Rect],
        operation: PictOp,
        mask: u32,
    ) -> Result<()> {
        self.clip(link, parts)?;
        let (source, Rectangle { x, y, width, height }) =
            (self.scratch.picture, x11::rectangle(self.area.relative_to(corner)));
        link.render_composite(
            operation,
            source,
            mask,
            self.picture,
            x,
            y,
            0,
            0,
            0,
            0,
            width,
            height,
        )
        .queue()?;
        link.render_free_picture(source).queue()
    }

    /// Confines painting to `parts`, and returns where they are on the canvas.
    fn clip(&self, link: &Link, parts: &[Rect]) -> Result<Vec<Rectangle>> {
        let parts: Vec<_> =
            parts.iter().map(|part| x11::rectangle(part.relative_to(self.area.origin()))).collect();
        link.render_set_picture_clip_rectangles(self.picture, 0, 0, &parts).queue()?;
        Ok(parts)
    }
}

fn create_backdrop(link: &Link, window: Window, parent: Window, place: Rect) -> Result<()> {
    let Rectangle { x, y, width, height } = x11::rectangle(place);
    let options =
        CreateWindowAux::new().override_redirect(1).background_pixmap(BackPixmap::PARENT_RELATIVE);
    let (depth, class) = (COPY_DEPTH_FROM_PARENT, WindowClass::INPUT_OUTPUT);
    link.create_window(
        depth,
        window,
        parent,
        x,
        y,
        width,
        height,
        0,
        class,
        COPY_FROM_PARENT,
        &options,
    )
    .queue()
}
