//! Finding where text may be without reading it, which needs no model.

use controlfreak_core::Result;
use controlfreak_core::backend::{Ink, InkFinder};
use controlfreak_pixels::Frame;

use crate::detect::{self, EdgeFindings};
use crate::phrases::{self, Piece};
use crate::plane::Plane;
use crate::strip::Strip;

/// Finds ink on flat backgrounds by its edges.
pub struct EdgeInk;

impl InkFinder for EdgeInk {
    fn find_ink(&self, frame: &Frame, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Vec<Ink>> {
        if frame.bytes().is_empty() {
            return Ok(Vec::new());
        }
        let mut luma = Plane::luma(frame);
        let EdgeFindings { rows, edges, clutter } = detect::find_by_edges(&mut luma, cancelled)?;
        let patches = clutter.patches(&rows);
        let rows = rows
            .iter()
            .filter(|&&row| !patches.overlap(row.bounds) || detect::is_clearly_text(&luma, row));
        let strips = rows.filter_map(|&row| Strip::extract(&luma, &edges, row));
        let phrases = strips.flat_map(|strip| phrases::split(&strip));
        let pieces = phrases.flat_map(|phrase| phrase.pieces);
        Ok(pieces
            .map(|piece| Ink { bounds: piece.strip.bounds.into(), is_icon: is_icon(&piece) })
            .collect())
    }
}

/// Letters have gaps between them, or at least an uneven outline. A bar or a box has neither.
fn is_icon(Piece { strip, stands_out, .. }: &Piece) -> bool {
    let (width, height) = (strip.bounds.width(), strip.bounds.height());
    *stands_out || width > 4 * height * strip.ink_runs().len()
}
