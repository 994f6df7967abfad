//! Workarounds for Swing's bridge to AT-SPI.

use atspi_common::{RelationType, State as Flag, StateSet};
use controlfreak_core::backend::{Role, Toolkit};
use controlfreak_core::geometry::Rect;

use super::object::Object;

/// Swing calls the items of lists, trees and tables labels.
pub(super) fn role_of_label(flags: StateSet) -> Role {
    if flags.contains(Flag::Collapsed) || flags.contains(Flag::Expanded) {
        Role::TreeItem
    } else if !flags.contains(Flag::Transient) {
        Role::Text
    } else if flags.contains(Flag::Selectable) {
        Role::ListItem
    } else {
        Role::Cell
    }
}

impl Object<'_> {
    /// The extents of a top-level object. In Swing only its root pane has any.
    pub(super) async fn frame_extents(&self) -> Option<Rect> {
        if self.application.toolkit == Toolkit::Swing {
            return self.child(0).await?.extents().await;
        }
        self.extents().await
    }

    /// A label says which control it is for, but the control does not say which its label is.
    pub(super) async fn swing_label(&self) -> Option<String> {
        let before = usize::try_from(self.index().await?).ok()?.checked_sub(1)?;
        let label = self.parent().await?.child(before).await?;
        label.related(RelationType::LabelFor).await.iter().find(|it| it.is(self))?;
        label.name().await
    }
}
