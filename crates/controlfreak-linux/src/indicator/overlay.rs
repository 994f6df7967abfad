//! A window that shows fixed pixels above everything, and takes neither focus nor clicks.

use controlfreak_core::geometry::Rect;
use controlfreak_core::indicator::Strip;
use controlfreak_core::{Error, Result};
use controlfreak_pixels::BYTES_PER_PIXEL;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, Colormap, ColormapAlloc, ConfigureWindowAux, ConnectionExt as _,
    CreateGCAux, CreateWindowAux, ImageFormat, PropMode, Rectangle, StackMode, VisualClass,
    Visualid, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::x11::{self, Command, Link, mark_as_indicator};

const DEPTH: u8 = 32;
/// Less than the request size that every X server allows.
const UPLOAD_BYTES: usize = 250_000;

/// Creates overlays, with the visual and colormap that an alpha channel needs.
pub(super) struct OverlayFactory {
    visual: Visualid,
    colormap: Colormap,
}

pub(super) struct Overlay(pub(super) Window);

impl OverlayFactory {
    pub(super) fn new(link: &Link) -> Result<Self> {
        let depths = link.screen().allowed_depths.iter().filter(|allowed| allowed.depth == DEPTH);
        let mut visuals = depths.flat_map(|allowed| &allowed.visuals);
        let visual = visuals.find(|visual| {
            visual.class == VisualClass::TRUE_COLOR && visual.red_mask == 0x00FF_0000
        });
        let visual = visual
            .ok_or_else(|| Error::unsupported("This X server has no 32-bit visual."))?
            .visual_id;
        let colormap = link.new_id()?;
        link.create_colormap(ColormapAlloc::NONE, colormap, link.root, visual).queue()?;
        Ok(Self { visual, colormap })
    }

    /// A hidden overlay. The pixels are its background, so the X server repaints it by itself.
    pub(super) fn create(&self, link: &Link, strip: &Strip) -> Result<Overlay> {
        let Rectangle { x, y, width, height } = x11::rectangle(strip.bounds);
        let (window, background) = (link.new_id()?, upload(link, strip)?);
        let options = CreateWindowAux::new()
            .override_redirect(1)
            .colormap(self.colormap)
            .border_pixel(0)
            .background_pixmap(background);
        let class = WindowClass::INPUT_OUTPUT;
        link.create_window(
            DEPTH,
            window,
            link.root,
            x,
            y,
            width,
            height,
            0,
            class,
            self.visual,
            &options,
        )
        .confirm()?;
        link.free_pixmap(background).queue()?;
        mark_as_indicator(link, window)?;
        // xcompmgr and picom give a shadow or blur to every other window type.
        let (kind, desktop) =
            (link.atoms._NET_WM_WINDOW_TYPE, link.atoms._NET_WM_WINDOW_TYPE_DESKTOP);
        link.change_property32(PropMode::REPLACE, window, kind, AtomEnum::ATOM, &[desktop])
            .queue()?;
        link.shape_rectangles(SO::SET, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, &[])
            .confirm()?;
        Ok(Overlay(window))
    }
}

fn upload(link: &Link, Strip { bounds, pixels }: &Strip) -> Result<u32> {
    let Rectangle { width, height, .. } = x11::rectangle(*bounds);
    let (pixmap, context) = (link.new_id()?, link.new_id()?);
    link.create_pixmap(DEPTH, pixmap, link.root, width, height).queue()?;
    link.create_gc(context, pixmap, &CreateGCAux::new()).queue()?;
    let stride = usize::from(width.max(1)) * BYTES_PER_PIXEL;
    let mut top = 0;
    for band in pixels.chunks((UPLOAD_BYTES / stride).max(1) * stride) {
        let rows = u16::try_from(band.len() / stride).unwrap_or(height);
        link.put_image(ImageFormat::Z_PIXMAP, pixmap, context, width, rows, 0, top, 0, DEPTH, band)
            .queue()?;
        top = top.saturating_add_unsigned(rows);
    }
    link.free_gc(context).queue()?;
    Ok(pixmap)
}

impl Overlay {
    /// Cuts away everything but `parts`, given from the overlay's corner.
    pub(super) fn trim(&self, link: &Link, parts: &[Rect]) -> Result<()> {
        let parts: Vec<_> = parts.iter().copied().map(x11::rectangle).collect();
        link.shape_rectangles(SO::SET, SK::BOUNDING, ClipOrdering::UNSORTED, self.0, 0, 0, &parts)
            .queue()
    }

    pub(super) fn set_opacity(&self, link: &Link, opacity: u8) -> Result<()> {
        let (name, opacity) = (link.atoms._NET_WM_WINDOW_OPACITY, u32::from_ne_bytes([opacity; 4]));
        link.change_property32(PropMode::REPLACE, self.0, name, AtomEnum::CARDINAL, &[opacity])
            .queue()
    }

    pub(super) fn raise(&self, link: &Link) -> Result<()> {
        link.configure_window(self.0, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))
            .queue()
    }

    pub(super) fn show(&self, link: &Link) -> Result<()> {
        self.raise(link)?;
        link.map_window(self.0).confirm()
    }

    pub(super) fn hide(&self, link: &Link) -> Result<()> {
        link.unmap_window(self.0).queue()
    }

    pub(super) fn destroy(self, link: &Link) -> Result<()> {
        link.destroy_window(self.0).queue()
    }
}
