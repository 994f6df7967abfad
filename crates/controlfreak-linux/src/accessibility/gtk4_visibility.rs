//! Which of GTK 4's widgets are out of sight. It says of none that it is not showing.

use atspi_common::{CoordType, RelationType, State as Flag};
use controlfreak_core::backend::Role;
use controlfreak_core::geometry::{Point, Rect};
use futures_util::future::join_all;
use futures_util::join;

use super::object::Object;
use super::protocol::ACTION;

impl Object<'_> {
    pub(super) async fn is_hidden_in_gtk4(&self, role: Role) -> bool {
        match self.extents().await {
            None if !matches!(role, Role::Group | Role::Layout) => true,
            extents => self.is_put_away(role, extents).await,
        }
    }

    /// A row that has scrolled away, and a page that was left, keep the place that they last had.
    pub(super) async fn is_put_away(&self, role: Role, extents: Option<Rect>) -> bool {
        match (role, extents) {
            // A revealer that has slid shut, whose contents keep their size.
            (_, None) if self.is_collapsed().await => true,
            _ if self.application.omits_padding => {
                role == Role::Group && self.is_page_without_widget().await
            }
            (Role::ListItem | Role::Row, Some(extents)) => {
                let list = async { self.parent().await?.extents().await };
                let (list, flags, is_mapped) = join!(list, self.flags(), self.is_mapped(extents));
                list.is_some_and(|list| list.intersection(extents).is_none())
                    || (!is_mapped && flags.is_some_and(|it| it.contains(Flag::Sensitive)))
            }
            // A page has no extents of its own.
            (Role::Group, None) => self.is_left_page().await == Some(true),
            _ => false,
        }
    }

    /// Of a widget that its parent lists. Before 4.10 that includes those that are not mapped.
    pub(super) async fn is_on_show(&self) -> bool {
        self.application.omits_padding
            || async { Some(self.is_mapped(self.extents().await?).await) }.await == Some(true)
    }

    /// The page of a stack is none, and so has no actions.
    pub(super) async fn is_widget(&self) -> bool {
        self.interfaces().await.iter().any(|it| it == ACTION)
    }

    /// A page that was left lists nothing, or the widget of a later page.
    async fn is_page_without_widget(&self) -> bool {
        if self.is_widget().await {
            return false;
        }
        let of_next_page = async {
            let next = usize::try_from(self.index().await?).ok()? + 1;
            self.parent().await?.child(next).await?.child(0).await
        };
        let (own, of_next_page) = join!(self.child(0), of_next_page);
        own.is_none_or(|own| of_next_page.is_some_and(|it| it.is(&own)))
    }

    async fn is_collapsed(&self) -> bool {
        let extents = self.extents_even_if_empty(CoordType::Window).await;
        extents.is_some_and(|it| (it.width == 0) != (it.height == 0))
    }

    async fn is_left_page(&self) -> Option<bool> {
        if let Some(tab) = self.related(RelationType::LabelledBy).await.first()
            && tab.role().await? == Role::Tab
        {
            return Some(!tab.flags().await?.contains(Flag::Selected));
        }
        let is_shown = async |page: &Self| {
            let content = page.child(0).await?;
            Some(content.is_mapped(content.extents().await?).await)
        };
        if is_shown(self).await? {
            return Some(false);
        }
        let stack = self.parent().await?;
        let pages = stack.children_at(0..stack.child_count().await?).await;
        Some(join_all(pages.iter().map(is_shown)).await.contains(&Some(true)))
    }

    /// Only a mapped and enabled widget answers a hit test, and only with itself or a part that has
    /// been asked for before. So this asks for the parts, and tries the padding first.
    async fn is_mapped(&self, extents: Rect) -> bool {
        self.children().await;
        let padding = Point::new(extents.left - 1, extents.centre().y);
        for point in [padding, extents.origin(), extents.centre()] {
            if self.descendant_at(point).await.is_some() {
                return true;
            }
        }
        false
    }

    /// Since 4.10, a widget that no longer shows keeps its parent and its place, but is not listed.
    pub(super) async fn is_listed_in(&self, parent: &Self) -> bool {
        let has_it =
            async |holder: &Self, index| holder.child(index).await.is_some_and(|it| it.is(self));
        if let Some(Ok(index)) = self.index().await.map(usize::try_from) {
            return has_it(parent, index).await;
        }
        // The widget of a page may give the stack as its parent.
        let pages = parent.children_at(0..parent.child_count().await.unwrap_or(0)).await;
        join_all(pages.iter().map(|page| has_it(page, 0))).await.contains(&true)
    }
}
