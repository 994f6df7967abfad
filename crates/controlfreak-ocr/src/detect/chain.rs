//! Chains letters, words and marks into rows.

use std::cmp::Reverse;

use super::row::Row;
use crate::bounds::Bounds;
use crate::plane::Plane;

/// Anything lower is punctuation or an accent.
pub(super) const SHORTEST_LETTER: usize = 5;

/// Backgrounds that differ by more belong to different controls.
const SAME_BACKGROUND: u8 = 24;

struct Chain {
    row: Row,
    links: Vec<Row>,
}

/// Joins `links`, the single letters and marks, into rows. A row may be too long: `phrases` splits
/// it once the size of its text is known.
pub(super) fn rows(links: Vec<Row>, luma: &Plane) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut pending = sweep(links);
    while let Some(chain) = pending.pop() {
        match gap_between_lines(&chain, luma) {
            Some(y) => {
                let (upper, lower) = cut(chain.links, y, &mut rows);
                pending.extend(sweep(upper).into_iter().chain(sweep(lower)));
            }
            None => rows.push(chain.row),
        }
    }
    rows
}

/// Goes from left to right, adding each link to the chains that last passed through its rows.
fn sweep(mut links: Vec<Row>) -> Vec<Chain> {
    let Some(all) = links.iter().map(|link| link.bounds).reduce(Bounds::union) else {
        return Vec::new();
    };
    links.sort_by_key(|link| (link.bounds.left, link.bounds.top));
    let mut chains: Vec<Option<Chain>> = Vec::new();
    let mut passing: Vec<Vec<usize>> = vec![Vec::new(); all.height()];
    for link in links {
        let near = link.bounds.grown(3 + link.bounds.height() / 3, all);
        let mut candidates = Vec::new();
        for indices in &mut passing[near.top - all.top..near.bottom - all.top] {
            indices
                .retain(|&index| chains[index].as_ref().is_some_and(|c| c.may_reach(link.bounds)));
            candidates.extend_from_slice(indices);
        }
        candidates.sort_unstable();
        candidates.dedup();
        let row = |index: usize| chains[index].as_ref().map(|chain| chain.row);
        candidates.retain(|&index| row(index).is_some_and(|row| are_in_one_row(row, link)));
        // A mark between two lines goes to the nearer one, and does not tie them together.
        if candidates
            .iter()
            .filter_map(|&index| row(index))
            .all(|row| is_mark(link.bounds, row.bounds))
        {
            candidates
                .sort_by_key(|&index| row(index).map(|row| distance(row.bounds, link.bounds)));
            candidates.truncate(1);
        }

        let joined = candidates.iter().filter_map(|&index| chains[index].take());
        let chain = joined.fold(Chain { row: link, links: vec![link] }, Chain::merge);
        for y in chain.row.bounds.rows() {
            passing[y - all.top].push(chains.len());
        }
        chains.push(Some(chain));
    }
    chains.into_iter().flatten().collect()
}

impl Chain {
    fn merge(self, other: Self) -> Self {
        let width = |chain: &Self| chain.row.bounds.width();
        let (mut long, short) =
            if width(&self) > width(&other) { (self, other) } else { (other, self) };
        long.row.bounds = long.row.bounds.union(short.row.bounds);
        long.row.shading = long.row.shading.max(short.row.shading);
        long.links.extend(short.links);
        long
    }

    fn may_reach(&self, link: Bounds) -> bool {
        self.row.bounds.columns_between(link) <= 2 * self.row.bounds.height().max(16)
    }
}

fn are_in_one_row(a: Row, b: Row) -> bool {
    let (tall, short) = if a.bounds.height() > b.bounds.height() {
        (a.bounds, b.bounds)
    } else {
        (b.bounds, a.bounds)
    };
    let (gap, height) = (tall.columns_between(short), tall.height());
    let is_level = if is_mark(short, tall) {
        // A whole line of small text is not a mark on a large icon.
        short.width() <= 3 * height && tall.rows_between(short) <= height / 5 + 1
    } else {
        2 * tall.shared_rows(short) >= short.height() || is_comma(short, tall)
    };
    let is_smaller_text = short.height() >= 2 * SHORTEST_LETTER && 2 * short.height() < height;
    let reach = if is_smaller_text { height / 2 } else { height * 7 / 4 };
    let reach = reach.clamp(6, 12 + 4 * short.height().max(short.width()));
    let difference = a.background.abs_diff(b.background).saturating_sub(a.shading.max(b.shading));
    is_level && gap <= reach && difference <= SAME_BACKGROUND
}

fn is_mark(part: Bounds, line: Bounds) -> bool {
    part.height() < SHORTEST_LETTER || 3 * part.height() <= line.height()
}

/// In large text a comma is as tall as a small letter, and hangs mostly below the line.
fn is_comma(part: Bounds, line: Bounds) -> bool {
    let is_small = 5 * part.height() <= 3 * line.height() && part.width() < part.height();
    let hangs = part.top < line.bottom && part.bottom > line.bottom;
    is_small && hangs && 2 * line.columns_between(part) <= line.height()
}

fn distance(line: Bounds, mark: Bounds) -> (bool, usize) {
    (
        line.height() < SHORTEST_LETTER,
        line.rows_between(mark) + usize::from(line.shared_rows(mark) == 0),
    )
}

/// A nearly blank row between two lines that were chained by an icon or by letters that touch.
fn gap_between_lines(chain: &Chain, luma: &Plane) -> Option<usize> {
    let Row { bounds, background, .. } = chain.row;
    // Dots and descenders, which stand apart in large text, are less than half a letter tall.
    let mut heights: Vec<_> = chain.links.iter().map(|link| link.bounds.height()).collect();
    heights.sort_unstable();
    let line = (heights[heights.len() / 2] * 4 / 9).max(SHORTEST_LETTER + 2);
    if bounds.height() < 2 * line || 2 * bounds.width() < 3 * bounds.height() {
        return None;
    }
    let ink = |value: &u8| usize::from(value.abs_diff(background));
    let rows: Vec<usize> =
        bounds.rows().map(|y| luma.row(y)[bounds.columns()].iter().map(ink).sum()).collect();
    // Half a line's rows are well filled, whereas an accent or an underscore fills one or two.
    let level = |side: &[usize]| {
        let mut side = side.to_vec();
        let index = side.len() - SHORTEST_LETTER;
        *side.select_nth_unstable(index).1
    };
    let deepest = (line..=rows.len() - line)
        .filter(|&y| 3 * rows[y] < level(&rows[..y]).min(level(&rows[y..])))
        .min_by_key(|&y| (rows[y], Reverse(y)))?;
    Some(bounds.top + deepest)
}

/// Divides `links` into those above and below row `y`. An icon beside both lines goes to `alone`.
fn cut(links: Vec<Row>, y: usize, alone: &mut Vec<Row>) -> (Vec<Row>, Vec<Row>) {
    let (mut upper, mut lower) = (Vec::new(), Vec::new());
    let leftmost = links.iter().map(|link| link.bounds.left).min();
    for link in links {
        let Bounds { left, top, bottom, .. } = link.bounds;
        let (above, below) = (y.saturating_sub(top), bottom.saturating_sub(y));
        let part = |rows| Row { bounds: Bounds::new(link.bounds.columns(), rows), ..link };
        if above.min(below) < SHORTEST_LETTER {
            if above > below {
                upper.push(part(top..bottom.min(y + 1)));
            } else {
                lower.push(part(top.max(y)..bottom));
            }
        } else if link.bounds.is_squarish() && Some(left) == leftmost {
            alone.push(link);
        } else {
            upper.push(part(top..y));
            lower.push(part(y..bottom));
        }
    }
    (upper, lower)
}
