//! Choosing the nodes that matter.

use std::sync::Arc;

use super::neighbours::{Neighbours, ROW_LABELS};
use super::references::{Ancestry, IdentifyingName};
use super::walk::{Branch, Tree, descendants};
use crate::backend::{Node, Role, State};

enum Verdict {
    Keep,
    /// Its children take its place.
    DropNode,
    DropSubtree,
}

/// A node that has a line in the outline.
pub(super) struct Kept {
    pub node: Node,
    pub depth: usize,
    pub ancestry: Ancestry,
    /// The choices of a closed combo box.
    pub options: Vec<String>,
    /// How many of its children, or of its options, were not fetched.
    pub unread: usize,
}

/// Whether anything below `node` could be kept, or could name it.
pub(super) fn children_matter(node: &Node) -> bool {
    use Role::{Button, CheckBox, ComboBox, Header, Image, Ornament, Radio, Text};
    match node.role {
        _ if node.states.has(State::Childless) => false,
        _ if node.is_masked() && node.role != ComboBox => false,
        Ornament => false,
        _ if node.states.has(State::HoldsElements) => true,
        role if role.has_value() => role == ComboBox || node.states.has(State::HasIcons),
        // A GTK expander holds what it shows.
        Button if node.states.has(State::Expanded) => true,
        Button | CheckBox | Radio | Header | Image | Text => is_blank(&node.name),
        _ => true,
    }
}

/// Whether `node` is a panel that a button will show over the window. Its controls are listed while
/// it is closed, since nothing else tells what such a button leads to.
pub(super) fn is_closed_popover(node: &Node, parent: &Node) -> bool {
    parent.role == Role::Window && node.role == Role::Group && node.states.has(State::Hidden)
}

/// The nodes of `tree` that matter, in reading order. The root always does.
pub(super) fn prune(tree: &Tree, ancestry: &Ancestry) -> Vec<Kept> {
    let mut kept = Vec::new();
    let root = ancestry.root.clone().unwrap_or_else(|| Arc::new(tree[0].node.id.clone()));
    let ancestry = Ancestry { root: Some(root), ..ancestry.clone() };
    visit(tree, &Neighbours::of(tree), 0, None, &ancestry, &mut kept);
    drop_labels(kept)
}

fn judge(tree: &Tree, branch: &Branch, parent: &Node) -> Verdict {
    let node = &branch.node;
    let name = node.name.trim();
    let is_hidden = node.states.has(State::Hidden);
    let has_state = node.states.is_checkable()
        || [State::Expanded, State::Collapsed, State::Clickable]
            .iter()
            .any(|&it| node.states.has(it));
    match node.role {
        Role::Ornament => Verdict::DropSubtree,
        _ if is_hidden && parent.role == Role::ComboBox => Verdict::DropSubtree,
        _ if node.states.has(State::Undescribed) && !is_hidden => Verdict::Keep,
        _ if node.states.has(State::Popover) && parent.role != Role::ComboBox => Verdict::Keep,
        Role::Layout | Role::Viewport => Verdict::DropNode,
        Role::Text | Role::Image | Role::Group | Role::ScrollBar if is_hidden => Verdict::DropNode,
        // A label around its control.
        Role::Text
            if branch.children.iter().any(|&it| tree[it].node.name.trim() == name)
                && !has_state =>
        {
            Verdict::DropNode
        }
        // In a table without rows, only the count of cells tells which column one is in.
        Role::Cell
            if branch.children.is_empty() && matches!(parent.role, Role::Table | Role::Tree) =>
        {
            Verdict::Keep
        }
        Role::Text | Role::Image | Role::Group | Role::Cell | Role::Window
            if !has_state && (name.is_empty() || name == parent.name.trim()) =>
        {
            Verdict::DropNode
        }
        _ => Verdict::Keep,
    }
}

fn visit(
    tree: &Tree,
    neighbours: &Neighbours<'_>,
    index: usize,
    parent: Option<usize>,
    above: &Ancestry,
    kept: &mut Vec<Kept>,
) {
    let branch = &tree[index];
    let verdict = parent.map_or(Verdict::Keep, |parent| judge(tree, branch, &kept[parent].node));
    let mut ancestry = above.clone();
    ancestry.quotes_masked = branch.node.states.has(State::QuotesMasked);
    let starts_row = branch.node.role.is_row() && (branch.node.role != Role::Cell || !above.in_row);
    if starts_row || (branch.node.states.has(State::Positional) && !above.in_row) {
        ancestry.row_labels = row_labels(tree, neighbours, index);
        ancestry.in_row = branch.node.role == Role::Row;
    }
    let holder = match verdict {
        Verdict::DropSubtree => return,
        Verdict::DropNode => parent.unwrap_or_default(),
        Verdict::Keep => {
            let depth = parent.map_or(0, |parent| kept[parent].depth + 1);
            kept.push(keep(tree, neighbours, index, depth, ancestry.clone()));
            kept.len() - 1
        }
    };
    kept[holder].unread += branch.unread;
    if branch.node.holds_popup() {
        ancestry.viewports = Arc::default();
        (ancestry.in_document, ancestry.in_popup) = (false, true);
    } else if branch.node.role.clips() {
        ancestry.in_document |= branch.node.role == Role::Document;
        ancestry.viewports = ancestry.viewports.iter().chain([&branch.node.id]).cloned().collect();
    }
    for &child in &branch.children {
        visit(tree, neighbours, child, Some(holder), &ancestry, kept);
    }
    let says_nothing = branch.node.role.is_container() && is_blank(&branch.node.name);
    let awaits_ocr = branch.node.states.has(State::Undescribed);
    if says_nothing && !awaits_ocr && parent.is_some() && holder + 1 == kept.len() {
        kept.pop();
    }
}

fn keep(
    tree: &Tree,
    neighbours: &Neighbours<'_>,
    index: usize,
    depth: usize,
    mut ancestry: Ancestry,
) -> Kept {
    let mut node = tree[index].node.clone();
    // A window is the same one whatever its title.
    let is_window = matches!(node.role, Role::Window | Role::Dialog);
    let is_named = !is_window && (node.role.has_value() || neighbours.has_steady_name(index));
    let mut names = Vec::from_iter(is_named.then(|| IdentifyingName::of(&node)));
    // GTK puts each page below its tab, so the names around a tab change with the page on show.
    let is_native_tab = node.role == Role::Tab && !ancestry.in_document;
    if !is_native_tab && ancestry.row_labels.iter().all(|label| label.node == node.id) {
        let labels =
            neighbours.labels(index).into_iter().map(|it| IdentifyingName::of(&tree[it].node));
        ancestry.row_labels = ancestry.row_labels.iter().cloned().chain(labels).collect();
    }
    if let Some(label) = label_inside(tree, index) {
        names.push(IdentifyingName::of(label));
        node.name.clone_from(&label.name);
    }
    let (mut options, mut unread) = (Vec::new(), 0);
    if node.role == Role::ComboBox {
        let closed = tree[index]
            .children
            .iter()
            .filter(|&&child| tree[child].node.states.has(State::Hidden));
        for branch in closed.flat_map(|&child| descendants(tree, child)).map(|index| &tree[index]) {
            unread += branch.unread;
            if branch.node.role.is_option() && !is_blank(&branch.node.name) {
                options.push(branch.node.name.clone());
            }
        }
    }
    ancestry.names = names.into();
    Kept { node, depth, ancestry, options, unread }
}

/// The text or the image that names a node which has no name of its own.
pub(super) fn label_inside(tree: &Tree, index: usize) -> Option<&Node> {
    Some(&tree[index].node).filter(|it| is_blank(&it.name) && it.role.is_named_by_content())?;
    let label = descendants(tree, index).map(|it| &tree[it].node).find(|it| !is_blank(&it.name));
    label.filter(|label| matches!(label.role, Role::Text | Role::Image))
}

/// The first names in a row, short of any rows that are nested in it.
fn row_labels(tree: &Tree, neighbours: &Neighbours<'_>, row: usize) -> Arc<[IdentifyingName]> {
    descendants(tree, row)
        .map(|index| (index, &tree[index].node))
        .take_while(|&(index, node)| {
            index == row || node.role == Role::Cell || !node.role.is_option()
        })
        .filter(|&(index, node)| !is_blank(&node.name) && neighbours.has_steady_name(index))
        .take(ROW_LABELS)
        .map(|(_, node)| IdentifyingName::of(node))
        .collect()
}

/// Drops text that only repeats the name of the control beside it.
fn drop_labels(kept: Vec<Kept>) -> Vec<Kept> {
    let bare = |kept: &Kept| kept.node.name.trim().trim_end_matches(':').to_owned();
    let is_label = |index: usize| {
        let text = &kept[index];
        let names = |other: &Kept| other.node.role != Role::Text && bare(other) == bare(text);
        let next = kept.get(index + 1);
        index > 0
            && text.node.role == Role::Text
            && next.is_none_or(|next| next.depth <= text.depth)
            && (next.is_some_and(names) || names(&kept[index - 1]))
    };
    let labels: Vec<bool> = (0..kept.len()).map(is_label).collect();
    kept.into_iter().zip(labels).filter_map(|(kept, label)| (!label).then_some(kept)).collect()
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
