//! The state in which a verb should leave an element.

use crate::backend::{Node, Role, State, Verb};

/// A state that an operation is meant to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal(State);

impl Goal {
    /// `None` for a verb that is always carried out, such as `invoke`.
    pub(super) fn of(verb: Verb, role: Role) -> Option<Self> {
        match verb {
            Verb::Expand => Some(Self(State::Expanded)),
            Verb::Collapse => Some(Self(State::Collapsed)),
            Verb::Select if role == Role::Radio => Some(Self(State::Checked)),
            _ => None,
        }
    }

    pub(super) fn is_reached(self, node: &Node) -> bool {
        node.states.has(self.0)
    }
}
