//! Lossy encoding, for photographs and video, on every core.
//!
//! A JPEG's restart intervals are independent of each other. So each band of rows is encoded as a
//! file of exactly one interval, and the intervals are then put behind one header.

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use rayon::prelude::*;

use crate::{EncodeError, Frame};

/// The edge of the blocks that an interval is counted in, with colour at half resolution.
const BLOCK_EDGE: u16 = 16;
const BAND_ROWS: u16 = 8 * BLOCK_EDGE;

const START_OF_FRAME: u8 = 0xC0;
const START_OF_SCAN: u8 = 0xDA;
const FIRST_RESTART: u8 = 0xD0;
const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];

/// `frame` as a JPEG.
pub(crate) fn encode(frame: &Frame, quality: u8) -> Result<Vec<u8>, EncodeError> {
    let edge = |pixels| u16::try_from(pixels).map_err(EncodeError::codec);
    let (width, height) = (edge(frame.width())?, edge(frame.height())?);
    let encode_band = |pixels: &[u8]| {
        let rows = u16::try_from(pixels.len() / frame.stride()).map_err(EncodeError::codec)?;
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, quality);
        encoder.set_sampling_factor(SamplingFactor::F_2_2);
        encoder.set_restart_interval(width.div_ceil(BLOCK_EDGE) * (BAND_ROWS / BLOCK_EDGE));
        encoder.encode(pixels, width, rows, ColorType::Bgra).map_err(EncodeError::codec)?;
        Ok(file)
    };
    let bands = frame.bytes().par_chunks(frame.stride() * usize::from(BAND_ROWS));
    let bands: Vec<_> = bands.map(encode_band).collect::<Result<_, EncodeError>>()?;
    join(&bands, height).ok_or_else(|| EncodeError::codec("the encoder wrote no baseline JPEG"))
}

fn join(bands: &[Vec<u8>], height: u16) -> Option<Vec<u8>> {
    let (first, rest) = bands.split_first()?;
    let mut file = Vec::with_capacity(bands.iter().map(Vec::len).sum());
    file.extend_from_slice(first.strip_suffix(&END_OF_IMAGE)?);
    // The frame's segment opens with its marker, its length and the sample precision.
    let height_at = segment(first, START_OF_FRAME)?.start + 5;
    file.get_mut(height_at..height_at + 2)?.copy_from_slice(&height.to_be_bytes());
    for (band, restart) in rest.iter().zip((0..8).cycle()) {
        file.extend([0xFF, FIRST_RESTART + restart]);
        let scan = band.get(segment(band, START_OF_SCAN)?.end..)?;
        file.extend_from_slice(scan.strip_suffix(&END_OF_IMAGE)?);
    }
    file.extend(END_OF_IMAGE);
    Some(file)
}

/// Where the header segment with this marker lies.
fn segment(file: &[u8], wanted: u8) -> Option<std::ops::Range<usize>> {
    let mut start = 2;
    loop {
        let &[_, marker, high, low] = file.get(start..)?.first_chunk()?;
        let end = start + 2 + usize::from(u16::from_be_bytes([high, low]));
        if marker == wanted {
            return Some(start..end);
        }
        start = end;
    }
}
