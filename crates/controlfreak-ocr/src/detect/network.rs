//! Finds text among clutter, such as a caption on a photograph, with the detector network.

use controlfreak_core::Result;
use controlfreak_pixels::{Area, BYTES_PER_PIXEL, Frame};
use rten::Model;
use rten_tensor::NdTensor;

use super::blobs::{self, Blob, Run};
use crate::bounds::{Bounds, nearest, real, stretches};
use crate::cache::Cache;
use crate::plane::Plane;
use crate::workers::{Cancelled, Worker, Workers};

/// The network takes sides that are multiples of this.
const CELL: usize = 32;
/// The most cells on a tile's side. Small tiles bound memory, and the wait for a cancellation.
const TILE: usize = 9;
/// What the network sees around a tile.
const CONTEXT: usize = CELL / 2;
/// A cell with fewer edge pixels holds a curve or a corner.
const BUSY_CELL: u8 = 64;
/// The cells that clutter must fill to be more than an icon.
const FEWEST_CELLS: usize = 7;

/// The likelihoods at which a pixel is text, and at which a blob of such pixels is.
const TEXT_PIXEL: f32 = 0.2;
const TEXT_BLOB: f32 = 0.5;
/// The network marks a line's core, which is its box shrunk by this times area over perimeter.
const UNCLIP: f32 = 1.5;

const CACHE_BYTES: usize = 1 << 20;

/// The edges that are not on a flat background, counted by cell.
pub(crate) struct Clutter(Plane);

impl Clutter {
    pub(super) fn new(frame: Bounds) -> Self {
        Self(Plane::blank(frame.width().div_ceil(CELL), frame.height().div_ceil(CELL)))
    }

    pub(super) fn add(&mut self, blob: &Blob) {
        for run in &blob.runs {
            let cells = self.0.row_mut(run.y / CELL);
            for x in run.columns.clone() {
                cells[x / CELL] = cells[x / CELL].saturating_add(1);
            }
        }
    }

    /// The cells for the network to look at: large patches of clutter, and the rows that meet them.
    pub(crate) fn patches(self, rows: &[super::Row]) -> Patches {
        let busy = self.0.map(|count| u8::from(count >= BUSY_CELL));
        let mut cells = Plane::blank(busy.width, busy.height);
        let patches = blobs::find(&busy, 1).into_iter();
        for patch in patches.filter(|patch| patch.pixel_count() >= FEWEST_CELLS) {
            for run in patch.runs {
                cells.fill(run.bounds().grown(1, busy.bounds()), 1);
            }
        }
        let mut patches = Patches(cells);
        let met: Vec<_> = rows.iter().filter(|row| patches.meet(row.bounds)).collect();
        for row in met {
            patches.0.fill(cells_of(row.bounds), 1);
        }
        patches
    }
}

/// The cells that the network is to look at.
pub(crate) struct Patches(Plane);

impl Patches {
    pub(crate) fn meet(&self, part: Bounds) -> bool {
        self.0.crop(cells_of(part)).values.contains(&1)
    }

    /// The parts of `frame` that hold the patches, each no larger than a tile.
    pub(crate) fn tiles(&self, frame: Bounds) -> Vec<Bounds> {
        let spans = |cells: usize| (0..cells).step_by(TILE).map(move |at| at..cells.min(at + TILE));
        let grid = spans(self.0.height).flat_map(|rows| {
            spans(self.0.width).map(move |columns| Bounds::new(columns, rows.clone()))
        });
        grid.filter_map(|tile| {
            let patches = blobs::find(&self.0.crop(tile), 1);
            let used =
                patches.iter().map(|blob| blob.bounds).reduce(Bounds::union)?.placed_in(tile);
            let pixels = Bounds::new(
                used.left * CELL..used.right * CELL,
                used.top * CELL..used.bottom * CELL,
            );
            Some(pixels.grown(0, frame))
        })
        .collect()
    }
}

fn cells_of(part: Bounds) -> Bounds {
    Bounds::new(
        part.left / CELL..part.right.div_ceil(CELL),
        part.top / CELL..part.bottom.div_ceil(CELL),
    )
}

/// Pixels of text side by side in a tile, with their mean likelihood out of 255.
type Marked = (Run, u8);

pub(crate) struct Detector {
    model: Model,
    cache: Cache<Marked>,
}

impl Detector {
    pub(crate) fn new(model: Model) -> Self {
        Self { model, cache: Cache::new(CACHE_BYTES) }
    }

    /// The boxes of the lines in `tiles`.
    pub(crate) fn lines(
        &self,
        frame: &Frame,
        tiles: &[Bounds],
        workers: &Workers,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Bounds>> {
        let mut likelihood = Plane::blank(frame.width() as usize, frame.height() as usize);
        let whole = likelihood.bounds();
        let marked = workers.map(tiles, cancelled, |tile, worker| {
            let seen = frame.crop(area(tile.grown(CONTEXT, whole)));
            self.cache.get_or(seen.stride(), seen.bytes(), || self.mark(&seen, worker))
        })?;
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
        Ok(sure.map(|core| unclip(core.bounds, whole)).collect())
    }

    fn mark(&self, tile: &Frame, worker: &Worker<'_>) -> Result<Vec<Marked>> {
        let (width, height) = (tile.width() as usize, tile.height() as usize);
        let shape = [1, 3, height.next_multiple_of(CELL), width.next_multiple_of(CELL)];
        let input = NdTensor::from_fn(shape, |[_, channel, y, x]| {
            let pixel = y.min(height - 1) * width + x.min(width - 1);
            f32::from(tile.bytes()[pixel * BYTES_PER_PIXEL + channel]) / 127.5 - 1.0
        });
        let output = worker.infer::<4>(&self.model, input)?.into_data();
        let mut marked = Vec::new();
        for (y, row) in output.chunks(shape[3]).take(height).enumerate() {
            marked.extend(stretches(&row[..width], |&value| value > TEXT_PIXEL).map(|columns| {
                let mean = row[columns.clone()].iter().sum::<f32>() / real(columns.len());
                (Run { y, columns }, u8::try_from(nearest(mean * 255.0)).unwrap_or(u8::MAX))
            }));
        }
        Ok(marked)
    }
}

fn score(core: &Blob, likelihood: &Plane) -> f32 {
    let values = core.runs.iter().flat_map(|run| &likelihood.row(run.y)[run.columns.clone()]);
    real(values.map(|&value| usize::from(value)).sum()) / real(255 * core.pixel_count())
}

fn unclip(core: Bounds, frame: Bounds) -> Bounds {
    let (width, height) = (real(core.width()), real(core.height()));
    core.grown(nearest(UNCLIP * width * height / (2.0 * (width + height))), frame)
}

fn area(part: Bounds) -> Area {
    let [x, y, width, height] = [part.left, part.top, part.width(), part.height()]
        .map(|pixels| u32::try_from(pixels).unwrap_or(u32::MAX));
    Area { x, y, width, height }
}
