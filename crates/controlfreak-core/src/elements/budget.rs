//! Fitting lines into an outline of limited length.

use std::fmt::Write;

use super::line::Line;
use crate::backend::Role;

/// Renders at most `most` of `lines`, and says whether that left any out.
///
/// What is off screen goes first, then the ends of long runs of siblings, so that a long list
/// cannot crowd out the buttons below it. A parent says how many of its children are missing.
pub(super) fn render(lines: &[Line], most: usize) -> (String, bool) {
    let parents = parents(lines);
    let mut ranks: Vec<(bool, usize)> = Vec::with_capacity(lines.len());
    let mut rows_on_screen = vec![0; lines.len()];
    for (line, &parent) in lines.iter().zip(&parents) {
        let mut rank = (line.offscreen, 0);
        if let Some(parent) = parent {
            if (line.role.is_row() || line.role == Role::Text) && !line.offscreen {
                rows_on_screen[parent] += 1;
                rank.1 = rows_on_screen[parent];
            }
            rank = rank.max(ranks[parent]);
        }
        ranks.push(rank);
    }
    // The sort is stable and no child outranks its parent, so a line never loses its ancestors.
    let mut order: Vec<usize> = (0..lines.len()).collect();
    order.sort_by_key(|&index| ranks[index]);
    let (shown, cut) = order.split_at_mut(most.min(lines.len()));
    shown.sort_unstable();
    let mut missing: Vec<usize> = lines.iter().map(|line| line.unread).collect();
    for parent in cut.iter().filter_map(|&index| parents[index]) {
        missing[parent] += 1;
    }
    let mut text = String::new();
    for &index in &*shown {
        let line = &lines[index];
        // Writing to a string cannot fail.
        let _ = write!(text, "{:1$}{line}", "", line.depth);
        if missing[index] > 0 {
            let _ = write!(text, " +{} more", missing[index]);
        }
        text.push('\n');
    }
    text.pop();
    (text, !cut.is_empty())
}

/// The index of each line's parent.
pub(super) fn parents(lines: &[Line]) -> Vec<Option<usize>> {
    let mut path: Vec<usize> = Vec::new();
    let parent_of = |(index, line): (usize, &Line)| {
        while path.pop_if(|last| lines[*last].depth >= line.depth).is_some() {}
        let parent = path.last().copied();
        path.push(index);
        parent
    };
    lines.iter().enumerate().map(parent_of).collect()
}
