//! Reading pictures.

use std::io::Cursor;

use anyhow::{Context, Result};
use controlfreak_pixels::Frame;
use png::{Decoder, Transformations};

/// The pixels of a PNG file.
pub fn decode_png(file: &[u8]) -> Result<Frame> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    let info = reader.next_frame(&mut samples)?;
    let step = info.color_type.samples();
    let (green, blue) = if step < 3 { (0, 0) } else { (1, 2) };
    let mut bytes = vec![u8::MAX; samples.len() / step * 4];
    for (to, from) in bytes.as_chunks_mut().0.iter_mut().zip(samples.chunks_exact(step)) {
        *to = [from[blue], from[green], from[0], u8::MAX];
    }
    Frame::from_bgrx(info.width, info.height, bytes).context("the picture is cut short")
}
