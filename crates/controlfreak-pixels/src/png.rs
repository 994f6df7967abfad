//! Lossless encoding that gives up as soon as it cannot fit.

use std::cell::Cell;
use std::io::{self, Write};

use crate::{BYTES_PER_PIXEL, Frame};

/// Marks a row as the difference from the row above, which on a screen is mostly zero.
const FILTER_UP: u8 = 2;

/// `frame` as a PNG, unless that takes more than `max_bytes`.
pub(crate) fn encode(frame: &Frame, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let Some(compressed) = compress(frame, max_bytes)? else { return Ok(None) };
    let mut file = Vec::with_capacity(compressed.len() + 64);
    let mut encoder = png::Encoder::new(&mut file, frame.width(), frame.height());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &compressed)?;
    writer.finish()?;
    Ok((file.len() <= max_bytes).then_some(file))
}

fn compress(frame: &Frame, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let length = Cell::new(0);
    let mut compressor =
        fdeflate::Compressor::new(Measured { bytes: Vec::new(), length: &length })?;
    let black = vec![0; frame.stride()];
    let mut above = black.as_slice();
    let mut line = vec![FILTER_UP; 1 + frame.width() as usize * 3];
    for row in frame.rows(frame.area()) {
        filter(row, above, &mut line[1..]);
        compressor.write_data(&line)?;
        if length.get() > max_bytes {
            return Ok(None);
        }
        above = row;
    }
    Ok(Some(compressor.finish()?.bytes))
}

fn filter(row: &[u8], above: &[u8], rgb: &mut [u8]) {
    let pixels = row.as_chunks::<BYTES_PER_PIXEL>().0.iter();
    let pairs = pixels.zip(above.as_chunks::<BYTES_PER_PIXEL>().0);
    for (rgb, (pixel, above)) in rgb.as_chunks_mut().0.iter_mut().zip(pairs) {
        *rgb = [2, 1, 0].map(|channel| pixel[channel].wrapping_sub(above[channel]));
    }
}

struct Measured<'a> {
    bytes: Vec<u8>,
    length: &'a Cell<usize>,
}

impl Write for Measured<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        self.length.set(self.bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
