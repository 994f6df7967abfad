//! Filling in by OCR what a window's tree leaves unsaid.

use super::prune::Kept;
use super::references::{Ancestry, Entry, Subject};
use super::{Cancelled, Elements, ReadText, one_call};
use crate::backend::{Node, NodeId, Role, State, States, TextLine, WindowFacts, gone, stale};
use crate::geometry::Rect;
use crate::{ErrorCode, Result};

/// What has a line in an outline, and what its reference will name.
pub(super) type Element = (Subject, Kept);

pub(super) fn of_tree(kept: Kept) -> Element {
    (Subject::Node { id: kept.node.id.clone(), role: kept.node.role }, kept)
}

pub(super) fn needs_ocr(Kept { node, .. }: &Kept) -> bool {
    node.states.has(State::Undescribed) && node.value.is_none()
}

/// A window that has no tree, and its text as its children.
pub(super) fn recognize(window: &WindowFacts, ocr: ReadText<'_>) -> Result<Vec<Element>> {
    let top = (Subject::Window(window.handle), plain(Role::Window, window.title.clone(), 0));
    let lines = of_lines(&ocr(window.handle)?, 1, |_| true);
    Ok([top].into_iter().chain(lines).collect())
}

impl Elements {
    /// The elements of `tree`, with the text of each part that is not described, or of the whole window
    /// if nothing in it has a name. Without OCR, or while the window is away, they stay as they are.
    pub(super) fn supplement(
        &self,
        window: &WindowFacts,
        tree: Vec<Kept>,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Element>> {
        let says_nothing = |Kept { node, .. }: &Kept| {
            node.name.trim().is_empty() && !node.role.has_value() && !node.role.is_field()
        };
        if window.is_on_screen() && tree.iter().skip(1).all(says_nothing) {
            let whole = (tree.len(), 1, window.bounds);
            return with_lines(window, tree, &[whole], ocr);
        }
        self.supplement_parts(window, tree, ocr, cancelled)
    }

    /// The same, for a `tree` that is only a part of its window.
    pub(super) fn supplement_parts(
        &self,
        window: &WindowFacts,
        tree: Vec<Kept>,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Element>> {
        let mut parts = Vec::new();
        for (index, kept @ Kept { node, depth, ancestry, .. }) in tree.iter().enumerate() {
            // The window's own pixels are those under its popups.
            if window.is_on_screen() && needs_ocr(kept) && !ancestry.in_popup {
                let found = self.inspect_one(&node.id, one_call(cancelled))?;
                parts.extend(found.and_then(|it| Some((index + 1, depth + 1, it.bounds?))));
            }
        }
        with_lines(window, tree, &parts, ocr)
    }
}

/// Each of `parts` says where its lines go, how deep, and from which area.
fn with_lines(
    window: &WindowFacts,
    tree: Vec<Kept>,
    parts: &[(usize, usize, Rect)],
    ocr: ReadText<'_>,
) -> Result<Vec<Element>> {
    let mut elements: Vec<_> = tree.into_iter().map(of_tree).collect();
    if parts.is_empty() {
        return Ok(elements);
    }
    let lines = match ocr(window.handle) {
        Err(error) if error.code == ErrorCode::OcrUnavailable => Vec::new(),
        lines => lines?,
    };
    for (index, &(after, depth, _)) in parts.iter().enumerate().rev() {
        // Where parts overlap, a line is listed once, in the last: that is the innermost.
        let home = |line: &TextLine| {
            parts.iter().rposition(|(_, _, area)| area.contains(line.bounds.centre()))
        };
        let inside = of_lines(&lines, depth, |line| home(line) == Some(index));
        elements.splice(after..after, inside);
    }
    Ok(elements)
}

/// An element for each of `lines` that `is_listed`.
fn of_lines(
    lines: &[TextLine],
    depth: usize,
    is_listed: impl Fn(&TextLine) -> bool,
) -> Vec<Element> {
    let of_line = |line: &TextLine| {
        let TextLine { text, bounds, .. } = line;
        let has_twin = lines.iter().any(|other| other.text == *text && other.bounds != *bounds);
        let beside = if has_twin { texts_beside(lines, line) } else { Vec::new() };
        let subject = Subject::Ocr { text: text.clone(), bounds: *bounds, beside };
        let mut kept = plain(Role::Text, text.clone(), depth);
        kept.node.states = States::default().with(State::Doubtful, line.doubt().is_some());
        (subject, kept)
    };
    lines.iter().filter(|line| is_listed(line)).map(of_line).collect()
}

/// The bounds of the line that `entry` names, which must be in the same place, in the same row.
pub(super) fn find_line(entry: &Entry, ocr: ReadText<'_>) -> Result<Rect> {
    let Subject::Ocr { text, bounds, beside } = &entry.subject else { return Err(gone()) };
    let lines = ocr(entry.window)?;
    let line = lines.iter().find(|it| it.text == *text && it.bounds.contains(bounds.centre()));
    let line = line.ok_or_else(|| stale("gone", "That text is no longer there"))?;
    let beside_now = texts_beside(&lines, line);
    if !beside.iter().all(|text| beside_now.contains(text)) {
        return Err(stale("content_changed", "That row now shows something else"));
    }
    Ok(line.bounds)
}

fn texts_beside(lines: &[TextLine], line: &TextLine) -> Vec<String> {
    let level = line.bounds.centre().y;
    let is_beside = |it: &&TextLine| {
        it.bounds != line.bounds && (it.bounds.top..it.bounds.bottom()).contains(&level)
    };
    lines.iter().filter(is_beside).map(|it| it.text.clone()).collect()
}

fn plain(role: Role, name: String, depth: usize) -> Kept {
    let (id, states) = (NodeId(String::new()), States::default());
    let node = Node { id, role, name, value: None, range: None, states };
    Kept { node, depth, ancestry: Ancestry::default(), options: Vec::new(), unread: 0 }
}
