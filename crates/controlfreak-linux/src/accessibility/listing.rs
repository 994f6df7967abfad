//! Finding objects: by their parent, or by a point.

use controlfreak_core::backend::{Children, Page};
use controlfreak_core::elements::Role;
use controlfreak_core::geometry::{Point, Rect};
use futures_util::future::join_all;
use futures_util::join;

use super::LISTED;
use super::application::Toolkit;
use super::object::{COMPONENT, ON_SCREEN, Object};
use super::vocabulary::{Flag, native};

/// Into how many parts each search for a child on screen cuts a long run of children.
const SAMPLINGS: [usize; 3] = [16, 128, 1024];

pub(super) const MOST_ANCESTORS: usize = 128;

impl Object<'_> {
    pub(super) async fn list(&self, page: &Page) -> Option<Children> {
        let (total, is_sheet) = join!(self.child_count(), self.is_sheet());
        if is_sheet {
            return self.list_cells(page).await;
        }
        let total = total?;
        let on_screen =
            if page.needs_anchor(total) { self.child_on_screen(total).await } else { None };
        let children = match page.range(total, on_screen) {
            range if range.is_empty() => Vec::new(),
            range if range.len() == total => self.children().await?,
            range => {
                let children = join_all(range.map(|index| self.child(index))).await;
                children.into_iter().flatten().collect()
            }
        };
        let nodes = join_all(children.iter().map(|child| child.describe(LISTED)));
        let (mut nodes, is_backwards) = join!(nodes, self.lists_backwards(&children));
        if is_backwards {
            nodes.reverse();
        }
        Some(Children { nodes: nodes.into_iter().flatten().collect(), total })
    }

    /// A GTK 3 grid lists the child that was added last first.
    async fn lists_backwards(&self, children: &[Self]) -> bool {
        let ([first, .., last], Toolkit::Gtk3) = (children, self.application.toolkit) else {
            return false;
        };
        let (role, first, last) = join!(self.native_role(), first.extents(), last.extents());
        let follows = |(one, other): (Rect, Rect)| {
            one.top >= other.bottom() || (one.bottom() > other.top && one.left >= other.right())
        };
        role == Some(native::PANEL) && first.zip(last).is_some_and(follows)
    }

    async fn child_on_screen(&self, total: usize) -> Option<usize> {
        if matches!(self.role().await?, Role::Table | Role::Tree)
            && let Some(index) = self.child_in_the_middle().await
        {
            return Some(index);
        }
        for parts in SAMPLINGS {
            let samples = (0..total).step_by(total.div_ceil(parts)).map(async |index| {
                self.child(index).await?.flags().await?.has(Flag::Showing).then_some(index)
            });
            if let Some(index) = join_all(samples).await.into_iter().flatten().next() {
                return Some(index);
            }
        }
        None
    }

    async fn child_in_the_middle(&self) -> Option<usize> {
        let found = self.below(self.extents().await?.centre()).await?;
        let (parent, index) = join!(found.parent(), found.index());
        parent?.is(self).then_some(index?)?.try_into().ok()
    }

    /// The child, or some deeper descendant, at a point in the application's own units.
    pub(super) async fn below(&self, Point { x, y }: Point) -> Option<Self> {
        self.at(self.call(COMPONENT, "GetAccessibleAtPoint", &(x, y, ON_SCREEN)).await?)
    }

    /// This object and its ancestors, up to the document that it is in.
    async fn line_to_document(&self) -> Option<Vec<Self>> {
        let mut line = vec![self.clone()];
        for _ in 0..MOST_ANCESTORS {
            let last = line.last()?;
            let (role, parent) = join!(last.role(), last.parent());
            if role? == Role::Document {
                return Some(line);
            }
            line.push(parent?);
        }
        None
    }

    pub(super) async fn is_covered(&self, point: Point) -> Option<bool> {
        let scale = i32::from(self.application.scale.get()?);
        let (mine, shift) = (self.line_to_document().await?, self.shift().await?);
        let point = Point::new(point.x / scale, point.y / scale).relative_to(shift);
        let top = mine.last()?.below(point).await?;
        let theirs = top.line_to_document().await?;
        Some(!mine.iter().any(|it| it.is(&top)) && !theirs.iter().any(|it| it.is(self)))
    }
}
