//! Connected components, found from runs of marked pixels.

use std::ops::Range;

use crate::bounds::Bounds;
use crate::plane::Plane;

/// Marked pixels side by side.
#[derive(Clone)]
pub(super) struct Run {
    pub y: usize,
    pub columns: Range<usize>,
}

/// Marked pixels that touch, if only at a corner.
pub(super) struct Blob {
    pub bounds: Bounds,
    /// From the top.
    pub runs: Vec<Run>,
}

impl Run {
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::new(self.columns.clone(), self.y..self.y + 1)
    }
}

impl Blob {
    pub(super) fn pixel_count(&self) -> usize {
        self.runs.iter().map(|run| run.columns.len()).sum()
    }
}

/// The blobs of the pixels that have a bit of `mask`, ordered by their top row.
pub(super) fn find(marks: &Plane, mask: u8) -> Vec<Blob> {
    let mut runs: Vec<Run> = Vec::new();
    let mut parents: Vec<usize> = Vec::new();
    let mut above = 0..0;
    for y in 0..marks.height {
        let first = runs.len();
        for columns in runs_in(marks.row(y), mask) {
            let index = runs.len();
            parents.push(index);
            above.start +=
                runs[above.clone()].iter().take_while(|r| r.columns.end < columns.start).count();
            for other in above.clone().take_while(|&other| runs[other].columns.start <= columns.end)
            {
                let (a, b) = (root(&mut parents, index), root(&mut parents, other));
                parents[a.max(b)] = a.min(b);
            }
            runs.push(Run { y, columns });
        }
        above = first..runs.len();
    }

    // A parent comes before its children, so each entry can give way to its blob's number.
    let mut blobs: Vec<Blob> = Vec::new();
    for (index, run) in runs.into_iter().enumerate() {
        if parents[index] == index {
            parents[index] = blobs.len();
            blobs.push(Blob { bounds: run.bounds(), runs: vec![run] });
        } else {
            parents[index] = parents[parents[index]];
            let blob = &mut blobs[parents[index]];
            blob.bounds = blob.bounds.union(run.bounds());
            blob.runs.push(run);
        }
    }
    blobs
}

fn runs_in(row: &[u8], mask: u8) -> impl Iterator<Item = Range<usize>> {
    let wide_mask = u128::from_ne_bytes([mask; 16]);
    let mut end = 0;
    std::iter::from_fn(move || {
        // Most of a screen is blank.
        let chunks = row[end..].as_chunks().0.iter();
        end +=
            16 * chunks.take_while(|&&chunk| u128::from_ne_bytes(chunk) & wide_mask == 0).count();
        let start = end + row[end..].iter().position(|mark| mark & mask != 0)?;
        end = start + row[start..].iter().take_while(|&mark| mark & mask != 0).count();
        Some(start..end)
    })
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_that_touch_are_one_blob() {
        let picture = ["#.#..#", "#.#...", ".#..##"];
        let values = picture.concat().bytes().map(|pixel| u8::from(pixel == b'#')).collect();
        let blobs = find(&Plane { width: 6, height: 3, values }, 1);
        let found: Vec<_> = blobs.iter().map(|blob| (blob.bounds, blob.pixel_count())).collect();
        let expected = [(0..3, 0..3, 5), (5..6, 0..1, 1), (4..6, 2..3, 2)];
        assert_eq!(
            found,
            expected.map(|(columns, rows, count)| (Bounds::new(columns, rows), count))
        );
    }
}
