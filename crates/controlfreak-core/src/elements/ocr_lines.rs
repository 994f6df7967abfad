//! Filling in by OCR what a window's tree leaves unsaid.

use super::prune::Kept;
use super::references::{Ancestry, Subject};
use super::{Cancelled, Elements, ReadText, one_call};
use crate::backend::{Node, NodeId, Role, State, States, TextLine, WindowFacts};
use crate::{ErrorCode, Result};

/// What has a line in an outline, and what its reference will name.
pub(super) type Element = (Subject, Kept);

pub(super) fn of_tree(kept: Kept) -> Element {
    (Subject::Node { id: kept.node.id.clone(), role: kept.node.role }, kept)
}

/// A window that has no tree, and its text as its children.
pub(super) fn recognize(window: &WindowFacts, ocr: ReadText<'_>) -> Result<Vec<Element>> {
    let top = (Subject::Window(window.handle), plain(Role::Window, window.title.clone(), 0));
    let lines = ocr(window.handle)?.into_iter().map(|line| of_line(line, 1));
    Ok([top].into_iter().chain(lines).collect())
}

impl Elements {
    /// The elements of `tree`, with the text of a part that is not described, or of the whole window
    /// if nothing in it has a name. Without OCR, or while the window is away, they stay as they are.
    pub(super) fn supplement(
        &self,
        window: &WindowFacts,
        tree: Vec<Kept>,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Element>> {
        let part = tree.iter().position(|kept| kept.node.states.has(State::Undescribed));
        let says_nothing = |Kept { node, .. }: &Kept| {
            node.name.trim().is_empty() && !node.role.has_value() && !node.role.is_field()
        };
        let (after, depth, area) = match part {
            _ if !window.is_on_screen() => (0, 0, None),
            _ if tree.iter().skip(1).all(says_nothing) => (tree.len(), 1, Some(window.bounds)),
            Some(part) => {
                let found = self.inspect_one(&tree[part].node.id, one_call(cancelled))?;
                (part + 1, tree[part].depth + 1, found.and_then(|found| found.bounds))
            }
            None => (0, 0, None),
        };
        let mut elements: Vec<_> = tree.into_iter().map(of_tree).collect();
        let Some(area) = area else { return Ok(elements) };
        let lines = match ocr(window.handle) {
            Err(error) if error.code == ErrorCode::OcrUnavailable => Vec::new(),
            lines => lines?,
        };
        let inside = lines.into_iter().filter(|line| area.contains(line.bounds.centre()));
        elements.splice(after..after, inside.map(|line| of_line(line, depth)));
        Ok(elements)
    }
}

fn of_line(line: TextLine, depth: usize) -> Element {
    let mut kept = plain(Role::Text, line.text.clone(), depth);
    kept.node.states = States::default().with(State::Doubtful, line.doubt().is_some());
    (Subject::Ocr { text: line.text, bounds: line.bounds }, kept)
}

fn plain(role: Role, name: String, depth: usize) -> Kept {
    let (id, states) = (NodeId(String::new()), States::default());
    let node = Node { id, role, name, value: None, range: None, states, label_for: Vec::new() };
    Kept { node, depth, ancestry: Ancestry::default(), options: Vec::new(), unread: 0 }
}
