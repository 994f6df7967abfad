//! Keeping the values of masked fields out of everything that a client is told.
//!
//! A node loses its secret as it arrives from the backend. So no outline, search, expectation,
//! read-back or error can repeat the value, or confirm a guess at it.

use crate::backend::{Node, NodeId, Role, State};

/// Removes the value of a masked field, and marks it unless its role already says so.
pub(super) fn withhold_value(node: &mut Node) {
    if node.is_masked() {
        node.value = None;
        node.states = node.states.with(State::Masked, node.role != Role::Password);
    }
}

/// Removes what a node may have taken from a masked field. Chromium builds the name of a cell or a
/// heading from the fields in it, and that of a control from the fields in its label. A combo box
/// has the value of the field in it.
pub(super) fn withhold_quotation(node: &mut Node) {
    node.states = node.states.with(State::QuotesMasked, true);
    node.name.clear();
    if node.role == Role::ComboBox && node.value.take().is_some() {
        node.states = node.states.with(State::Masked, true);
    }
}

/// The nodes that may quote `field`, which is masked and lies below `ancestors`.
pub(super) fn quoting<'a>(
    field: &'a Node,
    ancestors: impl Iterator<Item = &'a Node>,
) -> impl Iterator<Item = NodeId> {
    let takes_contents = |node: &&Node| {
        node.role.is_named_by_content() || matches!(node.role, Role::Row | Role::Cell | Role::Text)
            // A backend that has seen the mask itself has already left the value out.
            || (node.role == Role::ComboBox && !node.is_masked())
    };
    ancestors.filter(takes_contents).map(|node| &node.id).chain(&field.label_for).cloned()
}
