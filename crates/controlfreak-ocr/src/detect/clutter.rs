//! Decides where edges cannot be trusted, so that the network runs there and nowhere else.

use super::blobs::{self, Blob};
use super::row::Row;
use crate::bounds::Bounds;
use crate::plane::Plane;

/// The network takes sides that are multiples of this.
pub(super) const CELL: usize = 32;
/// The most cells on a tile's side. Small tiles bound memory, and the wait for a cancellation.
const TILE: usize = 9;
/// A cell with fewer edge pixels holds a curve or a corner.
const BUSY_CELL: u8 = 64;
/// The cells that clutter must fill to be more than an icon.
const FEWEST_CELLS: usize = 7;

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

    /// Whether `part` has enough clutter to hide a word.
    pub(crate) fn is_in(&self, part: Bounds) -> bool {
        self.0.crop(cells_of(part)).values.iter().any(|&count| count >= BUSY_CELL)
    }

    /// The cells for the network to look at: large patches of clutter, and the rows that meet them.
    pub(crate) fn patches(&self, rows: &[Row]) -> Patches {
        let busy = self.0.clone().map(|count| u8::from(count >= BUSY_CELL));
        let mut cells = Plane::blank(busy.width, busy.height);
        let patches = blobs::find(&busy, 1).into_iter();
        for patch in patches.filter(|patch| patch.pixel_count() >= FEWEST_CELLS) {
            for run in patch.runs {
                cells.fill(run.bounds().grown(1, busy.bounds()), 1);
            }
        }
        let mut patches = Patches(cells);
        let met: Vec<_> = rows.iter().filter(|row| patches.overlap(row.bounds)).collect();
        for row in met {
            patches.0.fill(cells_of(row.bounds), 1);
        }
        patches
    }
}

/// The cells that the network is to look at.
pub(crate) struct Patches(Plane);

impl Patches {
    pub(crate) fn overlap(&self, part: Bounds) -> bool {
        self.0.crop(cells_of(part)).values.contains(&1)
    }

    /// The same patches in a frame that is `factor` times smaller.
    pub(super) fn shrunk(&self, factor: usize) -> Self {
        let mut cells = Plane::blank(self.0.width.div_ceil(factor), self.0.height.div_ceil(factor));
        for (index, cell) in self.0.values.iter().enumerate() {
            cells.row_mut(index / self.0.width / factor)[index % self.0.width / factor] |= cell;
        }
        Self(cells)
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.0.values.contains(&1)
    }

    /// The parts of `frame` that hold the patches, each no larger than a tile.
    pub(super) fn tiles(&self, frame: Bounds) -> Vec<Bounds> {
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
            (pixels.shared_rows(frame) > 0 && pixels.shared_columns(frame) > 0)
                .then(|| pixels.grown(0, frame))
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
