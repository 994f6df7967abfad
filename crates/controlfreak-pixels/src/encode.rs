//! The best image of a frame that fits a number of bytes.

use std::fmt;

use crate::scale::scale;
use crate::sizing::Size;
use crate::{EncodeError, Frame, Sizing, jpeg, png};

const GOOD_QUALITY: u8 = 80;
/// Below this quality, shrinking the image keeps small text more legible than compressing it more.
const LEAST_QUALITY: u8 = 45;

/// An image file.
#[derive(Clone, PartialEq, Eq)]
pub struct Encoded {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// `image/png` or `image/jpeg`.
    pub mime_type: &'static str,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// `frame` in at most `max_bytes`: a PNG if that fits, else a JPEG, and as a last resort a JPEG
/// that is smaller than `sizing` allows.
pub fn encode(frame: &Frame, sizing: Sizing, max_bytes: usize) -> Result<Encoded, EncodeError> {
    if frame.bytes().is_empty() {
        return Err(EncodeError::Empty);
    }
    let mut image = scale(frame, sizing.apply(frame.size()))?;
    if let Some(bytes) = png::encode(&image, max_bytes).map_err(EncodeError::codec)? {
        return Ok(Encoded::new(bytes, "image/png", image.size()));
    }
    let mut bytes = jpeg::encode(&image, GOOD_QUALITY)?;
    if bytes.len() > max_bytes {
        bytes = jpeg::encode(&image, LEAST_QUALITY)?;
    }
    while bytes.len() > max_bytes {
        if image.size().long_edge() == 1 {
            return Err(EncodeError::NoRoom(max_bytes));
        }
        let edge = edge_to_fit(image.size().long_edge(), bytes.len(), max_bytes);
        image = scale(frame, frame.size().shrunk(edge, frame.size().long_edge()))?;
        bytes = jpeg::encode(&image, LEAST_QUALITY)?;
    }
    Ok(Encoded::new(bytes, "image/jpeg", image.size()))
}

/// Bytes grow with the area. Aiming a tenth low usually saves another attempt.
fn edge_to_fit(edge: u32, bytes: usize, max_bytes: usize) -> u32 {
    let square = u128::from(edge).pow(2) * max_bytes as u128 * 9 / (bytes as u128 * 10);
    u32::try_from(square.isqrt()).unwrap_or(edge).max(1)
}

impl Encoded {
    fn new(bytes: Vec<u8>, mime_type: &'static str, Size { width, height }: Size) -> Self {
        Self { bytes, mime_type, width, height }
    }
}

/// Leaves the bytes out: they are desktop content.
impl fmt::Debug for Encoded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bytes, mime_type, width, height } = self;
        write!(formatter, "Encoded({mime_type}, {width}x{height}, {} bytes)", bytes.len())
    }
}
