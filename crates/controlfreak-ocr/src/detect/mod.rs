//! Finds where text may be.

mod blobs;
mod cell_cursor;
mod chain;
mod clutter;
mod edges;
mod network;
mod row;

use blobs::Blob;
pub(crate) use clutter::{Clutter, Patches};
use controlfreak_core::Result;
pub(crate) use network::Detector;
pub(crate) use row::Row;
use row::{FLAT, TALLEST_TEXT, background};

use crate::bounds::Bounds;
use crate::gradient;
use crate::plane::Plane;
use crate::workers::{self, Cancelled};

/// What is found in a frame from its edges, without the network.
pub(crate) struct EdgeFindings {
    /// The rows whose background is flat, or nearly so.
    pub rows: Vec<Row>,
    /// Where the background is too busy for edges to show text.
    pub clutter: Clutter,
    /// Not zero at the edges that are left once rules and borders are erased.
    pub edges: Plane,
}

/// Finds the rows of ink and the clutter in `luma`, and erases its dotted focus rectangles and
/// cell cursors.
pub(crate) fn find_by_edges(luma: &mut Plane, cancelled: Cancelled<'_>) -> Result<EdgeFindings> {
    // Each pass over a large screen takes long enough to delay a cancellation.
    let find_blobs = |edges: &Plane| {
        workers::check(cancelled)?;
        let blobs = blobs::find(edges, edges::EDGE);
        workers::check(cancelled).map(|()| blobs)
    };
    let mut edges = edges::find(luma);
    let mut blobs = find_blobs(&edges)?;
    let paint_out =
        |blob: &&Blob| edges::paint_out_dots(luma, blob) | cell_cursor::paint_out(luma, blob);
    if blobs.iter().filter(paint_out).count() > 0 {
        edges = edges::find(luma);
        blobs = find_blobs(&edges)?;
    }
    for blob in blobs {
        edges::erase_rules(&mut edges, luma, &blob);
    }

    let blobs = find_blobs(&edges)?;
    let mut clutter = Clutter::new(luma.bounds());
    let mut links = Vec::new();
    for (index, blob) in blobs.iter().enumerate() {
        if index % 4096 == 4095 {
            workers::check(cancelled)?;
        }
        let Some(bounds) = ink_of(blob, luma) else { continue };
        if edges::is_border_remnant(&edges, blob) || edges::is_cut_border(blob, luma.bounds()) {
            continue;
        }
        let (background, flat_percent) = surroundings(luma, bounds);
        // Beside a border or a highlight the two rows differ too, but most of the ring is flat.
        let shading = (flat_percent < 65).then(|| gradient::range_behind(luma, bounds)).flatten();
        if bounds.height() > TALLEST_TEXT || (flat_percent < 50 && shading.is_none()) {
            clutter.add(blob);
        } else if !is_container(blob, &blobs[index + 1..]) {
            links.push(Row { bounds, background, shading: shading.unwrap_or(0) });
        }
    }
    workers::check(cancelled)?;
    let mut rows = chain::rows(links, luma);
    rows.retain(|row| row.bounds.height() >= chain::SHORTEST_LETTER);
    Ok(EdgeFindings { rows, clutter, edges: edges.map(|marks| marks & edges::EDGE) })
}

/// The box around each connected part of `ink`, whose values are 0 and 1.
pub(crate) fn parts(ink: &Plane) -> impl Iterator<Item = Bounds> {
    blobs::find(ink, 1).into_iter().map(|blob| blob.bounds)
}

/// Whether `row` is a word on a control or a page, rather than a speck in a picture.
pub(crate) fn is_clearly_text(luma: &Plane, row: Row) -> bool {
    let ring: Vec<_> = luma.ring(row.bounds, 2).collect();
    let flat = ring.iter().filter(|value| value.abs_diff(row.background) <= 2);
    let is_plain = 4 * flat.count() >= 3 * ring.len()
        || gradient::under(luma, row.bounds, row.background).is_some();
    row.bounds.width() > row.bounds.height() && is_plain
}

/// Whether the background of `line` ends right beside its ink, as that of a selection does.
pub(crate) fn is_highlighted(luma: &Plane, line: Bounds) -> bool {
    let own = surroundings(luma, line).0;
    let reach = line.grown(line.height() * 3 / 4, luma.bounds());
    [reach.left..line.left, line.right..reach.right].into_iter().any(|columns| {
        // Letters seldom reach the row above the line, so that shows their background.
        let flank = &luma.row(line.top.saturating_sub(1))[columns];
        2 * flank.iter().filter(|value| value.abs_diff(own) > 2 * FLAT).count()
            >= flank.len().max(1)
    })
}

/// The bounds of the ink in `blob`. Edges reach one pixel further right and down than the ink does,
/// except at the frame's border.
fn ink_of(blob: &Blob, luma: &Plane) -> Option<Bounds> {
    let Bounds { left, top, right, bottom } = blob.bounds;
    let right = right - usize::from(right < luma.width);
    let bottom = bottom - usize::from(bottom < luma.height);
    (right > left && bottom > top).then_some(Bounds { left, top, right, bottom })
}

fn surroundings(luma: &Plane, ink: Bounds) -> (u8, usize) {
    background(luma.ring(ink, 1).chain(luma.ring(ink, 2)).collect())
}

/// Whether `blob` is a key, a badge or a tile around its label, and not a letter around its holes.
fn is_container(blob: &Blob, later: &[Blob]) -> bool {
    let outer = blob.bounds;
    let (width, height) = (outer.width(), outer.height());
    if height < 15 || 10 * width < 9 * height || blob.pixel_count() > 8 * (width + height) {
        return false;
    }
    let beside = later.iter().map(|blob| blob.bounds).take_while(|inner| inner.top < outer.bottom);
    let inside: Vec<_> =
        beside.filter(|&inner| outer.encloses(inner) && inner.height() >= 7).collect();
    let Some(content) = inside.iter().copied().reduce(Bounds::union) else { return false };
    let is_centred = 4 * (content.left + content.right).abs_diff(outer.left + outer.right) <= width
        && 4 * (content.top + content.bottom).abs_diff(outer.top + outer.bottom) <= height;
    let middle = outer.top + height / 2;
    let waist = blob.runs.iter().filter(|run| run.y == middle).map(blobs::Run::bounds);
    let is_round = waist.reduce(Bounds::union).is_some_and(|waist| waist.width() + 2 >= width);
    let is_wordy = inside.len() > 2 || 2 * content.width() >= 5 * content.height();
    let is_roomy = 5 * content.height() <= 3 * height;
    (is_centred && is_round && is_roomy) || (is_wordy && (is_round || height >= 40))
}
