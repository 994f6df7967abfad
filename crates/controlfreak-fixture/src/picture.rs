//! Reading pictures.

use std::io::Cursor;

use anyhow::{Context, Result};
use controlfreak_pixels::Frame;
use png::{Decoder, Transformations};

/// The width and height of a PNG file, its bytes to a pixel, and those bytes.
pub fn png_samples(file: &[u8]) -> Result<(u32, u32, usize, Vec<u8>)> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    let info = reader.next_frame(&mut samples)?;
    Ok((info.width, info.height, info.color_type.samples(), samples))
}

/// The pixels of a PNG file.
pub fn decode_png(file: &[u8]) -> Result<Frame> {
    let (width, height, step, samples) = png_samples(file)?;
    let (green, blue) = if step < 3 { (0, 0) } else { (1, 2) };
    let mut bytes = vec![u8::MAX; samples.len() / step * 4];
    for (to, from) in bytes.as_chunks_mut().0.iter_mut().zip(samples.chunks_exact(step)) {
        *to = [from[blue], from[green], from[0], u8::MAX];
    }
    Frame::from_bgrx(width, height, bytes).context("the picture is cut short")
}
