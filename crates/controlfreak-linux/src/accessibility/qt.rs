//! What Qt leaves unsaid about its objects.

use controlfreak_core::elements::{Role, State, States};

use super::object::Object;
use super::vocabulary::{self, Flag, Flags};

impl Object<'_> {
    /// Every state, as far as Qt lets it be worked out.
    pub(super) async fn qt_states(&self, native_role: u32, role: Role, flags: Flags) -> States {
        let states = vocabulary::states(native_role, role, flags);
        // An item that is scrolled out of its view counts as invisible.
        let is_shown = flags.has(Flag::Showing);
        let states =
            states.with(if role.is_row() { State::Offscreen } else { State::Hidden }, !is_shown);
        match role {
            // The current tab counts as focused.
            Role::Tab => {
                states.without(State::Focused).with(State::Selected, flags.has(Flag::Focused))
            }
            Role::ComboBox | Role::MenuItem => match self.is_popup_open().await {
                Some(is_open) => {
                    states.with(State::Expanded, is_open).with(State::Collapsed, !is_open)
                }
                None => states,
            },
            // A view always counts as showing, and so do its items, but a closed one has no size.
            Role::List | Role::Tree | Role::Table => {
                states.with(State::Hidden, self.extents().await.is_none())
            }
            Role::ListItem => {
                let view = async { self.parent().await?.extents().await };
                states.with(State::Hidden, is_shown && view.await.is_none())
            }
            _ => states,
        }
    }

    /// `None` if it has no menu or list.
    async fn is_popup_open(&self) -> Option<bool> {
        self.child_count().await.filter(|&count| count > 0)?;
        Some(self.child(0).await?.extents().await.is_some())
    }
}

/// A tool tip without the markup that it may have.
pub(super) fn plain_text(tip: String) -> String {
    if !tip.starts_with('<') {
        return tip;
    }
    tip.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tool_tip_loses_its_markup() {
        assert_eq!(super::plain_text("<p style='x'>Count <b>all</b></p>".into()), "Count all");
        assert_eq!(super::plain_text("a < b > c".into()), "a < b > c");
    }
}
