//! libadwaita's dialogs, which lie within their window and block all the rest of it.

use controlfreak_core::backend::{Node, Role, State, Toolkit};

use super::object::Object;

/// The holder of a window's contents and its dialogs is no further below the window than this.
const MOST_DEPTH: usize = 2;

impl Object<'_> {
    /// Whether a dialog blocks the start of `path`, which leads up to its window.
    pub(super) async fn is_behind_gtk4_dialog(path: &[(Self, Role)]) -> bool {
        for [(part, _), (holder, _)] in path.array_windows().rev().take(MOST_DEPTH + 1) {
            if holder.topmost_dialog().await.is_some_and(|it| !it.is(part)) {
                return true;
            }
        }
        false
    }

    /// Hides those of its `children` that a dialog among them blocks, as a web page does.
    pub(super) async fn hide_behind_gtk4_dialog(&self, children: &mut [Node]) {
        if let [blocked @ .., last] = children
            && is_dialog(last.role)
            && self.topmost_dialog().await.is_some()
        {
            for node in blocked {
                node.states = node.states.with(State::Hidden, true);
            }
        }
    }

    /// Its last child, if that is a dialog and covers it.
    async fn topmost_dialog(&self) -> Option<Self> {
        (self.application.toolkit == Toolkit::Gtk4).then_some(())?;
        let last = self.last_child().await?;
        last.role().await.filter(|&it| is_dialog(it))?;
        (last.extents().await? == self.extents().await?).then_some(last)
    }
}

fn is_dialog(role: Role) -> bool {
    matches!(role, Role::Dialog | Role::Alert)
}
