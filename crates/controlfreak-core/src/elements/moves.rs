//! Finding the lines that have changed places between two outlines.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};

use super::budget::parents;
use super::line::Line;
use super::references::Reference;

/// Where a line is now.
#[derive(Clone, Copy)]
pub(super) enum Place {
    After(Reference),
    /// Before all the other children of this parent.
    First(Option<Reference>),
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::After(sibling) => write!(out, "moved_after={sibling}"),
            Self::First(Some(parent)) => write!(out, "moved_first_in={parent}"),
            Self::First(None) => out.write_str("moved_first"),
        }
    }
}

/// The fewest lines whose moving turns the order of `before` into that of `after`. What is inside
/// a line moves with it.
pub(super) fn moves(before: &[Line], after: &[Line]) -> HashMap<Reference, Place> {
    let mut earlier = HashMap::new();
    for (parent, children) in families(before) {
        earlier.extend(children.into_iter().enumerate().map(|(at, child)| (child, (parent, at))));
    }
    let mut moves = HashMap::new();
    for (parent, children) in families(after) {
        let old_place = |child| earlier.get(child).filter(|it| it.0 == parent).map(|it| it.1);
        let unmoved = longest_rising(&children.iter().filter_map(old_place).collect::<Vec<_>>());
        let mut place = Place::First(parent);
        for child in &children {
            if earlier.contains_key(child)
                && old_place(child).is_none_or(|it| !unmoved.contains(&it))
            {
                moves.insert(*child, place);
            }
            place = Place::After(*child);
        }
    }
    moves
}

/// The children of each parent, in order.
fn families(lines: &[Line]) -> HashMap<Option<Reference>, Vec<Reference>> {
    let mut families: HashMap<_, Vec<_>> = HashMap::new();
    for (line, parent) in lines.iter().zip(parents(lines)) {
        families.entry(parent.map(|it| lines[it].reference)).or_default().push(line.reference);
    }
    families
}

/// The members of a longest increasing subsequence.
fn longest_rising(numbers: &[usize]) -> HashSet<usize> {
    // `ends[n]` is the least number that ends a subsequence of `n + 1`.
    let (mut ends, mut previous) = (Vec::new(), HashMap::new());
    for &number in numbers {
        let length = ends.partition_point(|&end| end < number);
        previous.extend(ends[..length].last().map(|&end| (number, end)));
        match ends.get_mut(length) {
            Some(end) => *end = number,
            None => ends.push(number),
        }
    }
    std::iter::successors(ends.last().copied(), |number| previous.get(number).copied()).collect()
}
