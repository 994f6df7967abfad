//! Lossless encoding that gives up as soon as it cannot fit.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Area, BYTES_PER_PIXEL, Frame};

/// Marks a row as the differences from [`predict`], which on a screen are mostly zero.
const FILTER_PAETH: u8 = 4;
const BAND_ROWS: u32 = 64;

/// `frame` as a PNG, unless that takes more than `max_bytes`.
pub(crate) fn encode(frame: &Frame, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    // Inside the pool, a `join` does both halves itself when no other thread is free.
    let Some(compressed) = rayon::scope(|_| compress(frame, max_bytes))? else { return Ok(None) };
    let mut file = Vec::with_capacity(compressed.len() + 64);
    let mut encoder = png::Encoder::new(&mut file, frame.width(), frame.height());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::IDAT, &compressed)?;
    writer.finish()?;
    Ok((file.len() <= max_bytes).then_some(file))
}

/// Compresses each band of rows while another thread filters the next. The `png` crate's own filters
/// are private to its encoder, which does one after the other and so keeps the caller waiting longer.
fn compress(frame: &Frame, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let length = AtomicUsize::new(0);
    let output = CountingWriter { bytes: Vec::new(), length: &length };
    let mut compressor = fdeflate::Compressor::new(output)?;
    let (mut lines, mut next_lines) = (Vec::new(), Vec::new());
    filter_band(frame, 0, &mut lines);
    for next in (BAND_ROWS..frame.height()).step_by(BAND_ROWS as usize) {
        rayon::join(|| compressor.write_data(&lines), || filter_band(frame, next, &mut next_lines))
            .0?;
        if length.load(Ordering::Relaxed) > max_bytes {
            return Ok(None);
        }
        std::mem::swap(&mut lines, &mut next_lines);
    }
    compressor.write_data(&lines)?;
    Ok(Some(compressor.finish()?.bytes))
}

fn filter_band(frame: &Frame, first: u32, lines: &mut Vec<u8>) {
    let band = Area { y: first, height: BAND_ROWS, ..frame.area() };
    let black = vec![0; frame.stride()];
    let mut above = first.checked_sub(1).and_then(|y| frame.rows(Area { y, ..band }).next());
    let mut residue = vec![0; frame.stride()];
    lines.clear();
    for row in frame.rows(band) {
        lines.push(FILTER_PAETH);
        let start = lines.len();
        lines.resize(start + frame.width() as usize * 3, 0);
        if above != Some(row) {
            filter(row, above.unwrap_or(&black), &mut residue);
            to_rgb(&residue, &mut lines[start..]);
        }
        above = Some(row);
    }
}

fn filter(row: &[u8], above: &[u8], residue: &mut [u8]) {
    let (first, rest) = residue.split_at_mut(BYTES_PER_PIXEL);
    for ((residue, here), up) in first.iter_mut().zip(row).zip(above) {
        *residue = here.wrapping_sub(*up);
    }
    let neighbours = row.iter().zip(&above[BYTES_PER_PIXEL..]).zip(above);
    let bytes = rest.iter_mut().zip(&row[BYTES_PER_PIXEL..]);
    for ((residue, here), ((&left, &up), &corner)) in bytes.zip(neighbours) {
        *residue = here.wrapping_sub(predict(left, up, corner));
    }
}

/// The neighbour nearest to `left + up - corner`, in byte arithmetic so that it vectorises.
fn predict(left: u8, up: u8, corner: u8) -> u8 {
    let (to_left, to_up) = (up.abs_diff(corner), left.abs_diff(corner));
    let to_corner =
        if (left < corner) == (up < corner) { u8::MAX } else { to_left.abs_diff(to_up) };
    let (nearer, distance) = if to_left <= to_up { (left, to_left) } else { (up, to_up) };
    if distance <= to_corner { nearer } else { corner }
}

/// Moves four pixels at a time, as three words.
fn to_rgb(bgrx: &[u8], rgb: &mut [u8]) {
    let swap = |pixel: &[u8; BYTES_PER_PIXEL]| u32::from_be_bytes(*pixel) >> 8;
    let (groups, last_pixels) = bgrx.as_chunks().0.as_chunks::<4>();
    let (words, last_bytes) = rgb.as_chunks_mut::<12>();
    for (words, group) in words.iter_mut().zip(groups) {
        let [a, b, c, d] = group.each_ref().map(swap);
        let packed = [a | b << 24, b >> 8 | c << 16, c >> 16 | d << 8];
        words.copy_from_slice(packed.map(u32::to_le_bytes).as_flattened());
    }
    for (rgb, &[blue, green, red, _]) in last_bytes.as_chunks_mut().0.iter_mut().zip(last_pixels) {
        *rgb = [red, green, blue];
    }
}

struct CountingWriter<'a> {
    bytes: Vec<u8>,
    length: &'a AtomicUsize,
}

impl Write for CountingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        self.length.store(self.bytes.len(), Ordering::Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
