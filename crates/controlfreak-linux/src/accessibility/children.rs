//! Listing an object's children, a page at a time.

use std::ops::Range;

use atspi_common::{Role as NativeRole, State as Flag};
use controlfreak_core::backend::{Children, Page, Role, Toolkit};
use controlfreak_core::geometry::Rect;
use futures_util::future::join_all;
use futures_util::join;

use super::describe::LISTED;
use super::object::Object;

/// How many evenly spaced children each round of the search for one on screen looks at.
const SAMPLE_SIZES: [usize; 3] = [16, 128, 1024];

impl Object<'_> {
    pub(super) async fn list(&self, page: &Page) -> Option<Children> {
        let (total, is_sheet, stand_in) =
            join!(self.child_count(), self.is_sheet(), self.firefox_open_list());
        if let Some(list) = stand_in {
            return Box::pin(list.list(page)).await;
        }
        if is_sheet {
            return self.list_cells(page).await;
        }
        let total = total?;
        if total == 0 && self.application.may_be_browser() {
            let lists = self.popups().await;
            let nodes = join_all(lists.iter().map(|list| list.describe(LISTED))).await;
            let nodes: Vec<_> = nodes
                .into_iter()
                .flatten()
                .filter(|it| matches!(it.role, Role::List | Role::Menu))
                .collect();
            return Some(Children { total: nodes.len(), nodes });
        }
        let on_screen =
            if page.needs_anchor(total) { self.child_on_screen(total).await } else { None };
        let children = match page.range(total, on_screen) {
            range if range.is_empty() => Vec::new(),
            range if self.has_swing_rows().await => {
                let rows = join_all(range.map(|index| self.row_at(index))).await;
                rows.into_iter().flatten().collect()
            }
            // GTK 4 leaves the pages of a stack out of a whole listing.
            range if range.len() == total && self.application.toolkit != Toolkit::Gtk4 => {
                self.children().await?
            }
            range => self.children_at(range).await,
        };
        // A search goes through all pages, and would take twice as long.
        let is_first_page = page.start.is_none_or(|start| start == 0);
        let children = if is_first_page && self.is_qt_tree().await {
            Box::pin(self.earlier_qt_cells(children)).await
        } else {
            children
        };
        let nodes = join_all(children.iter().map(|child| child.describe(LISTED)));
        let (mut nodes, is_backwards) = join!(nodes, self.lists_backwards(&children));
        if self.application.omits_padding {
            Box::pin(self.mark_gtk4_children(&children, &mut nodes)).await;
        }
        if is_backwards {
            nodes.reverse();
        }
        let mut nodes: Vec<_> = nodes.into_iter().flatten().collect();
        self.hide_behind_gtk4_dialog(&mut nodes).await;
        Some(Children { nodes, total })
    }

    pub(super) async fn children_at(&self, indices: Range<usize>) -> Vec<Self> {
        join_all(indices.map(|index| self.child(index))).await.into_iter().flatten().collect()
    }

    async fn list_cells(&self, page: &Page) -> Option<Children> {
        let cells = self.cells_on_screen().await?;
        let nodes = cells[page.range(cells.len(), None)].iter().map(|cell| cell.describe(LISTED));
        let nodes = join_all(nodes).await.into_iter().flatten().collect();
        Some(Children { nodes, total: cells.len() })
    }

    /// A GTK 3 grid lists its children in the reverse of the order in which they were added.
    async fn lists_backwards(&self, children: &[Self]) -> bool {
        let ([first, .., last], Toolkit::Gtk3) = (children, self.application.toolkit) else {
            return false;
        };
        let (role, first, last) = join!(self.native_role(), first.extents(), last.extents());
        let follows = |(one, other): (Rect, Rect)| {
            one.top >= other.bottom() || (one.bottom() > other.top && one.left >= other.right())
        };
        role == Some(NativeRole::Panel) && first.zip(last).is_some_and(follows)
    }

    async fn child_on_screen(&self, total: usize) -> Option<usize> {
        // Swing's extents are those of the whole table, and not of the part that shows.
        if self.application.toolkit != Toolkit::Swing
            && matches!(self.role().await?, Role::Table | Role::Tree)
            && let Some(index) = self.child_in_the_middle().await
        {
            return Some(index);
        }
        for size in SAMPLE_SIZES {
            let samples = (0..total).step_by(total.div_ceil(size)).map(async |index| {
                self.child(index).await?.flags().await?.contains(Flag::Showing).then_some(index)
            });
            if let Some(index) = join_all(samples).await.into_iter().flatten().next() {
                return Some(index);
            }
        }
        None
    }

    async fn child_in_the_middle(&self) -> Option<usize> {
        let found = self.descendant_at(self.extents().await?.centre()).await?;
        let (parent, index) = join!(found.parent(), found.index());
        parent?.is(self).then_some(index?)?.try_into().ok()
    }
}
