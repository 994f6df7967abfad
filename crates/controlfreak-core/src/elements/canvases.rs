//! Finding the parts that an application draws by itself and does not describe, such as a sheet.

use super::walk::{Branch, Tree, ancestors};
use super::{Elements, FieldPicture};
use crate::Result;
use crate::backend::{Node, NodeId, Role, State, Timeouts};
use crate::geometry::Rect;

/// Anything smaller is a swatch or a spacer.
const SMALLEST: (u32, u32) = (240, 120);

/// The most that a border takes up.
const BORDER: u32 = 4;

impl Elements {
    /// Marks each canvas of `tree` as undescribed. A canvas is a large, empty container that
    /// shows something, where no other element is.
    pub(super) fn mark_canvases(&self, tree: &mut Tree, timeouts: Timeouts<'_>) -> Result<()> {
        // A browser lays empty panels over its pages.
        if tree.iter().any(|branch| branch.in_document) {
            return Ok(());
        }
        let empty: Vec<_> = (0..tree.len()).filter(|&it| is_empty_container(&tree[it])).collect();
        let mut large = self.places_of(tree, empty, timeouts)?;
        large.retain(|&(index, it)| {
            let is_bar = tree[index].node.role == Role::StatusBar;
            it.width >= SMALLEST.0 && it.height >= if is_bar { 3 * BORDER } else { SMALLEST.1 }
        });
        if large.is_empty() {
            return Ok(());
        }
        let insides: Vec<_> = large.iter().map(|&(_, bounds)| inside(bounds)).collect();
        let mut pictures = (self.take_pictures)(&insides).into_iter();
        large.retain(|_| !pictures.next().flatten().is_some_and(is_blank));
        let named = (0..tree.len()).filter(|&it| !large.is_empty() && says_something(&tree[it]));
        let others = self.places_of(tree, named.collect(), timeouts)?;
        for (index, bounds) in large {
            let is_in_it = |&(other, place): &(usize, Rect)| {
                other != index
                    && bounds.contains(place.centre())
                    && ancestors(tree, index).all(|above| above != other)
            };
            if !others.iter().any(is_in_it) {
                let node = &mut tree[index].node;
                node.states = node.states.with(State::Undescribed, true);
            }
        }
        Ok(())
    }

    fn places_of(
        &self,
        tree: &Tree,
        indices: Vec<usize>,
        timeouts: Timeouts<'_>,
    ) -> Result<Vec<(usize, Rect)>> {
        if indices.is_empty() {
            return Ok(Vec::new());
        }
        let ids: Vec<NodeId> = indices.iter().map(|&it| tree[it].node.id.clone()).collect();
        let places = indices.into_iter().zip(self.backend.bounds(&ids, timeouts)?);
        Ok(places.filter_map(|(index, bounds)| Some((index, bounds?))).collect())
    }
}

fn is_empty_container(branch: &Branch) -> bool {
    let Node { role, name, .. } = &branch.node;
    // GTK and Win32 status bars do not list what an application adds to them.
    let is_silent_bar = *role == Role::StatusBar && name.trim().is_empty();
    (is_silent_bar || matches!(role, Role::Group | Role::Viewport | Role::Layout))
        && branch.children.is_empty()
        && !branch.is_pending
        && is_on_show(branch)
}

/// A scroll bar may lie over what it scrolls.
fn says_something(branch: &Branch) -> bool {
    let Node { role, name, .. } = &branch.node;
    is_on_show(branch) && *role != Role::ScrollBar && (!name.is_empty() || role.has_value())
}

fn is_on_show(Branch { node, .. }: &Branch) -> bool {
    !node.states.has(State::Hidden) && !node.states.has(State::Offscreen)
}

fn inside(bounds: Rect) -> Rect {
    let inset = BORDER.cast_signed();
    let (width, height) = (bounds.width - 2 * BORDER, bounds.height - 2 * BORDER);
    Rect::new(bounds.left + inset, bounds.top + inset, width, height)
}

fn is_blank(picture: FieldPicture) -> bool {
    picture.pixels.into_values().array_windows().all(|[one, next]| one == next)
}
