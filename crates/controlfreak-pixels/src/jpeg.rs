//! Lossy encoding, for photographs and video.

use jpeg_encoder::{ColorType, Encoder};

use crate::{EncodeError, Frame};

/// `frame` as a JPEG.
pub(crate) fn encode(frame: &Frame, quality: u8) -> Result<Vec<u8>, EncodeError> {
    let edge = |pixels| u16::try_from(pixels).map_err(EncodeError::codec);
    let mut file = Vec::new();
    Encoder::new(&mut file, quality)
        .encode(frame.bytes(), edge(frame.width())?, edge(frame.height())?, ColorType::Bgra)
        .map_err(EncodeError::codec)?;
    Ok(file)
}
