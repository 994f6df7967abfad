//! GTK's controls of which only a part takes a click as the control itself.

use atspi_common::{Role as NativeRole, State as Flag};
use controlfreak_core::backend::Toolkit;
use controlfreak_core::geometry::Rect;

use super::object::Object;

/// An expander's extents cover its contents, but it takes clicks only on its arrow and label.
const ARROW_SIZE: u32 = 16;

/// No spin button has less room for its text than this.
const NARROWEST_TEXT: u32 = 28;

/// That part.
#[derive(Clone, Copy)]
pub(super) enum ClickablePart {
    Arrow,
    /// A spin button's minus and plus are not described, and may reach beyond its middle.
    Text {
        is_at_right: bool,
    },
}

impl Object<'_> {
    /// `None` if all of it takes a click.
    pub(super) async fn clickable_part(&self) -> Option<ClickablePart> {
        let expander = match self.application.toolkit {
            Toolkit::Gtk3 => NativeRole::ToggleButton,
            Toolkit::Gtk4 => NativeRole::Button,
            _ => return None,
        };
        let role = self.native_role().await?;
        if role == NativeRole::SpinButton {
            return Some(ClickablePart::Text { is_at_right: self.is_right_to_left().await });
        }
        let is_expander = role == expander
            && self.flags().await?.contains(Flag::Expandable)
            && !self.is_menu_button().await;
        is_expander.then_some(ClickablePart::Arrow)
    }
}

impl ClickablePart {
    pub(super) fn of(self, whole: Rect) -> Rect {
        match self {
            Self::Arrow => {
                Rect { width: ARROW_SIZE, height: ARROW_SIZE.min(whole.height), ..whole }
            }
            // An upright one has its text between the two buttons.
            Self::Text { .. } if whole.height > whole.width => whole,
            Self::Text { is_at_right } => {
                // Each of the two buttons is a little wider than it is high.
                let buttons =
                    (whole.height * 9 / 4).min(whole.width.saturating_sub(NARROWEST_TEXT));
                let left = whole.left + if is_at_right { buttons.cast_signed() } else { 0 };
                Rect { left, width: whole.width - buttons, ..whole }
            }
        }
    }
}
