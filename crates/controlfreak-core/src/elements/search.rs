//! Searching the values that are too long for an outline to list.

use std::collections::HashMap;
use std::time::Duration;

use super::comparison::excerpt;
use super::prune::Kept;
use super::snapshot::Scope;
use super::{Cancelled, Elements, Limit};
use crate::backend::{INSPECTED_CHARACTERS, LISTED_CHARACTERS, Node, NodeId, State, Timeouts};
use crate::time::OVERRUN;

/// What an outline is to list.
pub(super) struct Search<'a> {
    pub scope: &'a Scope,
    /// The nodes that have the name in a long value, with that passage.
    pub matches: HashMap<NodeId, String>,
}

impl Elements {
    /// The [`Search::matches`] among `kept`. Adds a limit if some value was not read to its end.
    pub(super) fn search_long_values<'a>(
        &self,
        kept: impl Iterator<Item = &'a Kept>,
        scope: &Scope,
        deadline: Duration,
        limits: &mut Vec<Limit>,
        cancelled: Cancelled<'_>,
    ) -> HashMap<NodeId, String> {
        let mut matches = HashMap::new();
        let Some(name) = &scope.name else { return matches };
        let may_have_it = |node: &&Node| {
            (is_longer(node, LISTED_CHARACTERS) || node.states.has(State::Paged))
                && scope.role.is_none_or(|role| role == node.role)
                && !node.name.to_lowercase().contains(name)
        };
        let mut is_whole = true;
        for node in kept.map(|kept| &kept.node).filter(may_have_it) {
            let left = deadline.checked_sub(self.clock.now());
            let timeouts = left.map(|left| Timeouts { timeout: left + OVERRUN, cancelled });
            let whole = timeouts.and_then(|it| self.inspect_one(&node.id, it).ok()?);
            let value = whole.as_ref().and_then(|it| it.node.value.as_deref());
            match value.and_then(|value| Some(excerpt(value, offset_of(name, value)?))) {
                Some(passage) => drop(matches.insert(node.id.clone(), passage)),
                None => {
                    is_whole &= value.is_some_and(|it| it.chars().count() <= INSPECTED_CHARACTERS);
                }
            }
        }
        limits.extend((!is_whole).then_some(Limit::LongValue));
        matches
    }
}

fn is_longer(node: &Node, characters: usize) -> bool {
    node.value.as_ref().is_some_and(|value| value.chars().count() > characters)
}

/// Where `text` first has `wanted`, which is in lower case.
fn offset_of(wanted: &str, text: &str) -> Option<usize> {
    let mut left = text.to_lowercase().find(wanted)?;
    // A letter may have another length in lower case.
    text.char_indices().find_map(|(offset, letter)| {
        let Some(rest) = left.checked_sub(letter.to_lowercase().map(char::len_utf8).sum()) else {
            return Some(offset);
        };
        left = rest;
        None
    })
}
