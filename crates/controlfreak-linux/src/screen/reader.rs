//! Fetching pixels from the server: through shared memory where it is on this machine.

use std::os::fd::OwnedFd;

use controlfreak_core::geometry::Rect;
use controlfreak_core::{Error, Result};
use controlfreak_pixels::{BYTES_PER_PIXEL, Frame};
use rustix::buffer::spare_capacity;
use rustix::fs::{MemfdFlags, ftruncate, memfd_create};
use x11rb::connection::Connection;
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    ConnectionExt as _, Drawable, Format, ImageFormat, ImageOrder, Rectangle,
};

use super::canvas::DEPTH;
use crate::allocator::frame_buffer;
use crate::x11::{self, Command, Link, Query};

const ALL_PLANES: u32 = u32::MAX;

pub(super) struct Reader(Option<Segment>);

/// A memory file that the server draws into. It is read and not mapped: both take one copy,
/// and reading keeps its pages out of this process's memory.
struct Segment {
    id: shm::Seg,
    file: OwnedFd,
    bytes: usize,
}

impl Reader {
    pub(super) fn new(link: &Link) -> Result<Self> {
        let setup = link.setup();
        let is_packed = |it: &Format| it.depth == DEPTH && it.bits_per_pixel != 32;
        if setup.image_byte_order != ImageOrder::LSB_FIRST
            || setup.pixmap_formats.iter().any(is_packed)
        {
            return Err(Error::unsupported("This X server's pixels are not 32-bit little-endian."));
        }
        let possible = link.stream().is_local() && link.has_extension(shm::X11_EXTENSION_NAME)?;
        Ok(Self(possible.then(|| Segment::attach(link, BYTES_PER_PIXEL).ok()).flatten()))
    }

    pub(super) fn shares_memory(&self) -> bool {
        self.0.is_some()
    }

    /// `area` of a drawable whose pixels are laid out as a [`Frame`]'s are.
    pub(super) fn read(&mut self, link: &Link, drawable: Drawable, area: Rect) -> Result<Frame> {
        let Rectangle { x, y, width, height } = x11::rectangle(area);
        let format = ImageFormat::Z_PIXMAP;
        let pixels = if let Some(segment) = &mut self.0 {
            let bytes = usize::from(width) * usize::from(height) * BYTES_PER_PIXEL;
            if segment.bytes < bytes {
                let outgrown = std::mem::replace(segment, Segment::attach(link, bytes)?);
                link.shm_detach(outgrown.id).queue()?;
            }
            link.shm_get_image(
                drawable,
                x,
                y,
                width,
                height,
                ALL_PLANES,
                format.into(),
                segment.id,
                0,
            )
            .answer()?;
            segment.copy(bytes)?
        } else {
            link.get_image(format, drawable, x, y, width, height, ALL_PLANES).answer()?.data
        };
        Frame::from_bgrx(area.width, area.height, pixels)
            .ok_or_else(|| Error::platform("GetImage", "the image has an unexpected size"))
    }
}

impl Segment {
    fn attach(link: &Link, bytes: usize) -> Result<Self> {
        let file = memfd_create("controlfreak-capture", MemfdFlags::CLOEXEC).map_err(no_memory)?;
        ftruncate(&file, bytes as u64).map_err(no_memory)?;
        let id = link.new_id()?;
        link.shm_attach_fd(id, file.try_clone().map_err(no_memory)?, false).confirm()?;
        Ok(Self { id, file, bytes })
    }

    fn copy(&self, bytes: usize) -> Result<Vec<u8>> {
        let mut pixels = frame_buffer(bytes);
        rustix::io::pread(&self.file, spare_capacity(&mut pixels), 0).map_err(no_memory)?;
        pixels.truncate(bytes);
        Ok(pixels)
    }
}

fn no_memory(cause: impl std::fmt::Display) -> Error {
    Error::platform("Sharing memory with the X server", cause)
}
