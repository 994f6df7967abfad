//! Finds text among clutter, such as a caption on a photograph, with the detector network.

use std::sync::Arc;

use controlfreak_core::Result;
use controlfreak_pixels::{Area, BYTES_PER_PIXEL, Frame};
use rten::Model;
use rten_tensor::NdTensor;

use super::blobs::{self, Blob, Run};
use super::clutter::{CELL, Patches};
use crate::bounds::{Bounds, round, runs_where, to_f32};
use crate::cache::Cache;
use crate::plane::Plane;
use crate::workers::{Cancelled, Worker, Workers};

/// What the network sees around a tile.
const CONTEXT: usize = CELL / 2;

/// The likelihoods at which a pixel is text, and at which a blob of such pixels is.
const TEXT_PIXEL: f32 = 0.2;
const TEXT_BLOB: f32 = 0.5;
/// The network marks a line's core, which is its box shrunk by this times area over perimeter.
const UNCLIP: f32 = 1.5;

/// Text taller than this outgrows a tile's context, and is looked for in a smaller copy.
const LARGE_TEXT: usize = 54;
const SHRINK: usize = 3;

const CACHE_BYTES: usize = 1 << 20;

/// Pixels of text side by side in a tile, with their mean likelihood out of 255.
type TextRun = (Run, u8);

pub(crate) struct Detector {
    model: Model,
    cache: Cache<TextRun>,
}

impl Detector {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, cache: Cache::new(CACHE_BYTES) }
    }

    /// The boxes of the lines in `patches`.
    pub(crate) fn lines(
        &self,
        frame: &Frame,
        patches: &Patches,
        workers: &Workers,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Bounds>> {
        let lines_at_size = |frame: &Frame, patches: &Patches| {
            let whole = Bounds::new(0..frame.width() as usize, 0..frame.height() as usize);
            let tiles = &patches.tiles(whole);
            let marked = workers.map(tiles, cancelled, |tile, worker| {
                let seen = frame.crop(area(tile.grown(CONTEXT, whole)));
                self.cache.get_or(seen.stride(), seen.bytes(), || self.text_runs(&seen, worker))
            });
            marked.map(|marked| boxes(whole, tiles, &marked))
        };
        let mut lines = lines_at_size(frame, patches)?;
        for line in lines_at_size(&shrunk(frame), &patches.shrunk(SHRINK))? {
            let large = line.scaled(SHRINK);
            let shared = |part: &Bounds| {
                if 2 * large.shared_rows(*part) >= part.height() {
                    large.shared_columns(*part)
                } else {
                    0
                }
            };
            let is_found = lines.iter().any(|part| shared(part) + large.height() >= large.width());
            // In the smaller copy, a small line and the clutter around it can look like one large line.
            let is_small_line = |part: &Bounds| {
                part.width() >= 3 * part.height() && 2 * part.height() < large.height()
            };
            let hides_a_line = lines.iter().any(|part| is_small_line(part) && shared(part) > 0);
            if large.height() >= LARGE_TEXT && !is_found && !hides_a_line {
                lines.retain(|part| 2 * shared(part) < part.width());
                lines.push(large);
            }
        }
        Ok(lines)
    }

    fn text_runs(&self, tile: &Frame, worker: &Worker<'_>) -> Result<Vec<TextRun>> {
        let (width, height) = (tile.width() as usize, tile.height() as usize);
        let shape = [1, 3, height.next_multiple_of(CELL), width.next_multiple_of(CELL)];
        let input = NdTensor::from_fn(shape, |[_, channel, y, x]| {
            let pixel = y.min(height - 1) * width + x.min(width - 1);
            f32::from(tile.bytes()[pixel * BYTES_PER_PIXEL + channel]) / 127.5 - 1.0
        });
        let output = worker.infer::<4>(&self.model, input)?.into_data();
        let mut marked = Vec::new();
        for (y, row) in output.chunks(shape[3]).take(height).enumerate() {
            marked.extend(runs_where(&row[..width], |&value| value > TEXT_PIXEL).map(|columns| {
                let mean = row[columns.clone()].iter().sum::<f32>() / to_f32(columns.len());
                (Run { y, columns }, u8::try_from(round(mean * 255.0)).unwrap_or(u8::MAX))
            }));
        }
        Ok(marked)
    }
}

/// The boxes of the lines whose cores are `marked` in the `tiles` of a frame.
fn boxes(whole: Bounds, tiles: &[Bounds], marked: &[Arc<[TextRun]>]) -> Vec<Bounds> {
    let mut likelihood = Plane::blank(whole.width(), whole.height());
    for (tile, marked) in tiles.iter().zip(marked) {
        for (run, value) in marked.iter() {
            let run = run.bounds().placed_in(tile.grown(CONTEXT, whole));
            if tile.shared_rows(run) > 0 && tile.shared_columns(run) > 0 {
                likelihood.fill(run.grown(0, *tile), *value);
            }
        }
    }
    let cores = blobs::find(&likelihood, u8::MAX);
    let sure = cores
        .iter()
        .filter(|core| core.bounds.height() >= 3 && score(core, &likelihood) >= TEXT_BLOB);
    sure.map(|core| unclip(core.bounds, whole)).collect()
}

/// The mean of each square of pixels.
fn shrunk(frame: &Frame) -> Frame {
    let size = Bounds::new(0..frame.width() as usize / SHRINK, 0..frame.height() as usize / SHRINK);
    let Area { width, height, .. } = area(size);
    let mut small = Frame::filled(width, height, [0; 3]);
    let source = frame.bytes().as_chunks::<BYTES_PER_PIXEL>().0;
    for (index, pixel) in
        small.bytes_mut().as_chunks_mut::<BYTES_PER_PIXEL>().0.iter_mut().enumerate()
    {
        let (x, y) = (index % size.width() * SHRINK, index / size.width() * SHRINK);
        let square =
            (y..y + SHRINK).flat_map(|y| &source[y * frame.width() as usize + x..][..SHRINK]);
        let sums = square.fold([0; 3], |sums, it| [0, 1, 2].map(|c| sums[c] + usize::from(it[c])));
        pixel[..3].copy_from_slice(&sums.map(|sum| (sum / (SHRINK * SHRINK)).to_le_bytes()[0]));
    }
    small
}

fn score(core: &Blob, likelihood: &Plane) -> f32 {
    let values = core.runs.iter().flat_map(|run| &likelihood.row(run.y)[run.columns.clone()]);
    to_f32(values.map(|&value| usize::from(value)).sum()) / to_f32(255 * core.pixel_count())
}

fn unclip(core: Bounds, frame: Bounds) -> Bounds {
    let (width, height) = (to_f32(core.width()), to_f32(core.height()));
    core.grown(round(UNCLIP * width * height / (2.0 * (width + height))), frame)
}

fn area(part: Bounds) -> Area {
    let [x, y, width, height] = [part.left, part.top, part.width(), part.height()]
        .map(|pixels| u32::try_from(pixels).unwrap_or(u32::MAX));
    Area { x, y, width, height }
}
