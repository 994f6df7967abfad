//! The states that GTK 4's widgets have from their surroundings, and do not report.

use atspi_common::{RelationType, State as Flag};
use controlfreak_core::backend::{Node, Role, State, States};
use futures_util::future::join_all;
use futures_util::join;

use super::object::Object;

/// No row of a group of preferences is lower than this.
const LOWEST_ROW: u32 = 40;

/// A longer list is no group of preferences.
const MOST_ROWS: usize = 32;

impl Object<'_> {
    /// Marks those of its `children`, whose `nodes` are given in the same order, that do not show.
    pub(super) async fn mark_gtk4_children(&self, children: &[Self], nodes: &mut [Option<Node>]) {
        let (states, marked): (&[_], _) = match self.role().await {
            Some(Role::Window) => {
                (&[State::Hidden, State::Childless], self.are_tooltips(children).await)
            }
            Some(Role::List) => (&[State::Offscreen], self.are_scrolled_away(children).await),
            _ => return,
        };
        for (node, is_marked) in nodes.iter_mut().zip(marked.unwrap_or_default()) {
            if let Some(node) = node {
                node.states = states.iter().fold(node.states, |all, &it| all.with(it, is_marked));
            }
        }
    }

    /// Its own `states`, and what follows from the widgets above it. A call would still reach it on a
    /// page that was left, or behind a dialog in its window.
    pub(super) async fn with_gtk4_surroundings(&self, states: States) -> Option<States> {
        let path = self.path_up(|_| false).await?;
        let is_blocked =
            async { self.application.omits_padding && Self::is_behind_gtk4_dialog(&path).await };
        let flags = join_all(path.iter().map(|(it, _)| it.flags()));
        let (is_hidden, is_blocked, flags) =
            join!(Self::has_put_away_widget(&path), is_blocked, flags);
        let is_disabled = flags.into_iter().flatten().any(|it| !it.contains(Flag::Sensitive));
        let states = states.with(State::Hidden, is_hidden).with(State::DisablesParts, is_disabled);
        Some(states.with(State::Disabled, is_disabled || is_blocked))
    }

    /// A tooltip has no role, and claims the window's corner. Its own window is read by OCR.
    async fn are_tooltips(&self, children: &[Self]) -> Option<Vec<bool>> {
        let window = self.extents().await?;
        let is_tooltip = async |(index, child): (usize, &Self)| {
            let (extents, is_popover) = join!(child.extents(), child.is_gtk4_popover());
            let is_in_corner =
                extents.is_some_and(|it| it.origin() == window.origin() && it.width < window.width);
            index > 0 && is_in_corner && !is_popover
        };
        Some(join_all(children.iter().enumerate().map(is_tooltip)).await)
    }

    async fn are_scrolled_away(&self, rows: &[Self]) -> Option<Vec<bool>> {
        let path = self.path_up(|_| false).await?;
        let (pane, _) = path.iter().find(|(_, role)| *role == Role::Viewport)?;
        let (pane, rows) = join!(pane.extents(), join_all(rows.iter().map(Self::extents)));
        let pane = pane?;
        Some(
            rows.into_iter()
                .map(|it| it.is_some_and(|it| it.intersection(pane).is_none()))
                .collect(),
        )
    }

    /// Whether it is a group of preferences with room for a row that it does not list. libadwaita
    /// leaves out its spin rows.
    pub(super) async fn omits_a_row(&self) -> bool {
        let unlisted = async {
            self.related(RelationType::DescribedBy).await.first()?;
            let (own, count) = join!(self.extents(), self.child_count());
            let rows = self.children_at(0..count.filter(|&it| it <= MOST_ROWS)?).await;
            let rows = join_all(rows.iter().map(Self::extents)).await.into_iter().flatten();
            own?.height.checked_sub(rows.map(|it| it.height).sum())
        };
        unlisted.await >= Some(LOWEST_ROW)
    }
}
