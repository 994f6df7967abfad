//! Looking for text among the elements that are on show.

use super::prune::prune;
use super::references::Ancestry;
use super::walk::{Coverage, Walk};
use super::{Cancelled, Elements, ReadOptions};
use crate::backend::{INSPECTED_CHARACTERS, LISTED_CHARACTERS, Node, State, WindowFacts};
use crate::{Error, ErrorCode, Result};

impl Elements {
    /// Whether an element on show in `windows`, the target and then its popups, has `text` in its
    /// name or value, in any case. `None` if it may be in a part that could not be read.
    pub fn shows_text(
        &self,
        windows: &[WindowFacts],
        text: &str,
        cancelled: Cancelled<'_>,
    ) -> Result<Option<bool>> {
        let wanted = text.trim().to_lowercase();
        let has_it = |node: &Node| node.mentions(&wanted);
        let is_cut =
            |node: &Node, most| node.value.as_ref().is_some_and(|v| v.chars().count() > most);
        let ReadOptions { max_elements, timeout, .. } = ReadOptions::default();
        let deadline = self.clock.now() + timeout;
        let mut walk = Walk::new(self, Coverage::NearScreen(max_elements), deadline, cancelled);
        let mut is_whole = true;
        for (index, window) in windows.iter().enumerate() {
            let tree = walk.window(window)?;
            let Some(tree) = tree.filter(|tree| prune(tree, &Ancestry::default()).len() > 1) else {
                if index == 0 {
                    let message = "This window lists no elements.";
                    return Err(Error::new(ErrorCode::AccessibilityUnavailable, message));
                }
                is_whole = false;
                continue;
            };
            let nodes = tree.iter().map(|branch| &branch.node);
            let is_shown = |node: &&Node| {
                !node.states.has(State::Hidden) && !node.states.has(State::Offscreen)
            };
            let shown = nodes.filter(is_shown);
            if shown.clone().any(has_it) {
                return Ok(Some(true));
            }
            for long in shown.filter(|node| is_cut(node, LISTED_CHARACTERS)) {
                let found = self.inspect_one(&long.id, walk.timeouts())?;
                if found.as_ref().is_some_and(|found| has_it(&found.node)) {
                    return Ok(Some(true));
                }
                is_whole &= found.is_some_and(|found| !is_cut(&found.node, INSPECTED_CHARACTERS));
            }
        }
        Ok((is_whole && walk.limits.is_empty()).then_some(false))
    }
}
