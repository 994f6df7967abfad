//! Workarounds for GTK 4. It describes the widgets that a control is built of, and not the control.

use atspi_common::{RelationType, State as Flag, StateSet};
use controlfreak_core::backend::{Node, Role, State, States};
use futures_util::future::join_all;
use futures_util::join;

use super::describe::LISTED;
use super::object::{Contents, Object};
use super::protocol::{SELECTION, VALUE};

/// The most widgets that are looked at in search of a drop-down's text.
const MOST_PARTS: usize = 32;

impl Object<'_> {
    /// Adds what GTK 4 says only of a control's parts.
    pub(super) async fn complete_for_gtk4(&self, node: &mut Node, flags: StateSet) {
        match node.role {
            Role::Group | Role::Layout if self.is_gtk4_popover().await => {
                node.role = Role::Group;
                node.states = node.states.with(State::Popover, !node.states.has(State::Hidden));
            }
            Role::Group | Role::Layout if flags.contains(Flag::Focusable) => {
                self.classify_container(node).await;
            }
            Role::Button if is_toggle(node) && self.is_in_drop_down().await => {
                node.role = Role::Ornament;
            }
            Role::Button if flags.contains(Flag::HasPopup) && self.is_in_menu_button().await => {
                node.role = Role::Ornament;
            }
            Role::Button if self.application.omits_padding => {
                self.complete_opener(node, flags).await;
            }
            Role::TextBox if self.has_open_context_menu().await => {
                node.states = node.states.with(State::HoldsElements, true);
            }
            // Its popover is deep among its parts.
            Role::ComboBox if self.is_combo_row().await => {
                let options = self.find_part(Self::has_gtk4_scroll_bars).await;
                node.states = with_openness(node.states, options.is_some());
            }
            // An open drop-down has its popover as a second child.
            Role::ComboBox => {
                let (parts, interfaces) = join!(self.child_count(), self.interfaces());
                // Only a `GtkComboBox` has a selection, and its options have no names.
                node.states = with_openness(node.states, parts > Some(1))
                    .with(State::Undescribed, interfaces.iter().any(|it| it == SELECTION));
            }
            Role::MenuItem => {
                self.add_label(node).await;
                self.add_submenu(node, flags).await;
            }
            Role::ListItem | Role::Cell if !node.states.has(State::Hidden) => {
                self.add_content(node).await;
            }
            // Its item would be taken for the row's only option.
            Role::List if self.is_shown_choice().await => {
                node.role = Role::Ornament;
                node.states = node.states.with(State::Childless, true);
            }
            // It has widgets only for the rows near the screen.
            Role::List | Role::Table if self.application.omits_padding => {
                let (goes_on, omits_a_row) = join!(self.scrolls_itself(), self.omits_a_row());
                node.states = node
                    .states
                    .with(State::Virtualised, goes_on)
                    .with(State::Undescribed, omits_a_row);
            }
            Role::List => node.states = node.states.with(State::Virtualised, self.goes_on().await),
            // A notebook's tabs are all called "Tab".
            Role::Tab if node.name == "Tab" => {
                node.name = async { self.child(0).await?.name().await }.await.unwrap_or_default();
            }
            _ => {}
        }
        node.states = node.states.with(State::DisablesParts, node.states.has(State::Disabled));
        if is_class(&node.name) {
            node.name.clear();
        }
        let label = repeated_label(&node.name).map(String::from);
        if let Some(label) = label.or_else(|| without_mnemonic(node))
            && self.shows_label(&label).await
        {
            node.name = label;
        }
    }

    async fn shows_label(&self, label: &str) -> bool {
        let has_it = async |part: &Self| part.name().await.as_deref() == Some(label);
        // A check box has its label after its box.
        let last = async { self.last_child().await?.name().await };
        self.label().await.as_deref() == Some(label)
            || self.find_part(has_it).await.is_some()
            || last.await.as_deref() == Some(label)
    }

    /// The part that opens a drop-down or a branch.
    pub(super) async fn gtk4_opener(&self, role: Role) -> Option<Self> {
        match role {
            Role::ListItem | Role::Cell => {
                let part = self.child(0).await?;
                part.is_tree_expander().await.then_some(part)
            }
            Role::ComboBox if !self.is_combo_row().await => {
                self.find_part(async |it| it.role().await == Some(Role::Button)).await
            }
            _ => None,
        }
    }

    /// A drop-down's text is in its entry or its label. A `GtkComboBox` may have neither.
    pub(super) async fn gtk4_choice(&self, characters: usize) -> Option<Contents> {
        let has_text = async |part: &Self| {
            matches!(part.role().await, Some(Role::Text | Role::TextBox))
                && part.extents().await.is_some()
        };
        let holder = if self.is_combo_row().await { &self.shown_choice().await? } else { self };
        let part = holder.find_part(has_text).await?;
        if part.role().await? == Role::TextBox {
            return part.gtk4_contents(characters).await;
        }
        part.name().await.filter(|name| !is_class(name)).map(Contents::Text)
    }

    /// Whether this drop-down begins with its title, as libadwaita's `AdwComboRow` does. GTK's own
    /// begin with a button or an entry.
    async fn is_combo_row(&self) -> bool {
        let is_control = async |part: &Self| {
            matches!(part.role().await, Some(Role::Text | Role::TextBox | Role::Button))
        };
        async { self.find_part(is_control).await?.role().await }.await == Some(Role::Text)
    }

    /// The list of one item in which a combo row shows its value. The list of its options scrolls.
    async fn shown_choice(&self) -> Option<Self> {
        let list = self.find_part(async |it| it.role().await == Some(Role::List)).await?;
        (!list.parent().await?.has_gtk4_scroll_bars().await).then_some(list)
    }

    async fn is_shown_choice(&self) -> bool {
        let shown = async {
            let row = self.parent().await?.parent().await?.parent().await?;
            (row.role().await? == Role::ComboBox).then_some(&row)?.shown_choice().await
        };
        shown.await.is_some_and(|list| list.is(self))
    }

    /// Whether it is a `GtkScrolledWindow`. Later versions say so, and list no unused scroll bar.
    pub(super) async fn has_gtk4_scroll_bars(&self) -> bool {
        if self.application.omits_padding {
            return self.role().await == Some(Role::Viewport);
        }
        async { self.last_child().await?.role().await }.await == Some(Role::ScrollBar)
    }

    async fn classify_container(&self, node: &mut Node) {
        let is_scrolled = async { Some(self.parent().await?.has_gtk4_scroll_bars().await) };
        let (scrolls, is_expander, is_scrolled) =
            join!(self.has_gtk4_scroll_bars(), self.is_tree_expander(), is_scrolled);
        if scrolls || is_expander {
            node.role = if scrolls { Role::Viewport } else { Role::Layout };
            node.name.clear();
        } else if is_scrolled == Some(true) && self.may_be_cell_view(node.role).await {
            // A `GtkTreeView` or a `GtkIconView`, whose items are not described.
            (node.role, node.name) = (Role::List, self.name().await.unwrap_or_default());
            node.states = (node.states.with(State::Undescribed, true).with(State::Childless, true))
                .with(State::Hidden, self.extents().await.is_none());
        }
    }

    /// Later versions give it the role of any container. Its only parts are its columns' headers.
    async fn may_be_cell_view(&self, role: Role) -> bool {
        if !self.application.omits_padding {
            return role == Role::Layout;
        }
        let parts = self.children().await.unwrap_or_default();
        join_all(parts.iter().map(Self::role)).await.iter().all(|&it| it == Some(Role::Button))
    }

    /// Only the toggle in a `GtkMenuButton` says that it has a popup.
    pub(super) async fn is_menu_button(&self) -> bool {
        let toggle = async { self.child(0).await?.flags().await };
        self.application.omits_padding && toggle.await.is_some_and(|it| it.contains(Flag::HasPopup))
    }

    async fn is_in_menu_button(&self) -> bool {
        let parent = async { self.parent().await?.role().await };
        self.application.omits_padding && parent.await == Some(Role::Button)
    }

    /// A menu button says that it is expandable only while it is open. It may then be named after
    /// what it shows too, and so is an expander.
    async fn complete_opener(&self, button: &mut Node, flags: StateSet) {
        let (is_open, closed_names) =
            (flags.contains(Flag::Expanded), &self.application.closed_names);
        if self.is_menu_button().await {
            button.states = with_openness(button.states, is_open);
            if !is_open {
                closed_names.borrow_mut().insert(self.id(), button.name.clone());
            }
        }
        if is_open {
            let own = match self.find_part(async |it| it.role().await == Some(Role::Text)).await {
                Some(label) => label.name().await.filter(|it| button.name.starts_with(it)),
                None => closed_names.borrow().get(&self.id()).cloned(),
            };
            button.name = own.unwrap_or_else(|| button.name.clone());
        }
    }

    async fn has_open_context_menu(&self) -> bool {
        let last = async { self.last_child().await?.role().await };
        self.application.omits_padding && last.await == Some(Role::Menu)
    }

    /// GTK 4.18 names neither an item nor its label, which only has a text.
    async fn add_label(&self, item: &mut Node) {
        if item.name.is_empty()
            && let Some(label) = self.related(RelationType::LabelledBy).await.first()
        {
            item.name = label.text(LISTED).await.unwrap_or_default();
        }
    }

    /// An item controls its submenu, which is its child only while it is open. Other submenus
    /// slide into their item's place. What an item says of its own state is left from the last use.
    async fn add_submenu(&self, item: &mut Node, flags: StateSet) {
        let sign = if self.application.omits_padding { Flag::HasPopup } else { Flag::Expandable };
        if !flags.contains(sign) && self.related(RelationType::ControllerFor).await.is_empty() {
            item.states = item.states.without(State::Collapsed);
            return;
        }
        let parts = self.children().await.unwrap_or_default();
        let is_open = join_all(parts.iter().map(Self::role)).await.contains(&Some(Role::Menu));
        item.states = with_openness(item.states, is_open).with(State::Submenu, true);
    }

    /// A row or a cell has the name of the label or the branch in it, and is open if that branch is.
    async fn add_content(&self, row: &mut Node) {
        let Some(part) = self.child(0).await else { return };
        let (role, name, flags, is_branch) =
            join!(part.role(), part.name(), part.flags(), part.is_tree_expander());
        let is_unnamed = row.name.is_empty() || is_class(&row.name);
        if is_unnamed && (is_branch || role == Some(Role::Text)) {
            row.name = name.unwrap_or_default();
        }
        if let Some(flags) = flags.filter(|flags| is_branch && flags.contains(Flag::Expandable)) {
            row.states = with_openness(row.states, flags.contains(Flag::Expanded));
        }
    }

    async fn is_tree_expander(&self) -> bool {
        self.action_name(0).await.is_some_and(|name| name.starts_with("listitem."))
    }

    async fn is_in_drop_down(&self) -> bool {
        let Some(parent) = self.parent().await else { return false };
        let (near, far) = join!(parent.role(), async { parent.parent().await?.role().await });
        [near, far].contains(&Some(Role::ComboBox))
    }

    /// Whether a list's first or last row is not shown.
    async fn goes_on(&self) -> bool {
        let Some(last) = self.child_count().await.and_then(|it| it.checked_sub(1)) else {
            return false;
        };
        let ends = [0, last].map(async |index| {
            Some(self.child(index).await?.is_hidden_in_gtk4(Role::ListItem).await)
        });
        join_all(ends).await != [Some(false); 2]
    }

    /// Whether a list has scroll bars of its own, or its column view's, and reaches past its end.
    async fn scrolls_itself(&self) -> bool {
        let mut bars = self.related(RelationType::ControlledBy).await;
        if let Some(view) = self.parent().await
            && view.role().await == Some(Role::Tree)
        {
            bars.extend(view.related(RelationType::ControlledBy).await);
        }
        let Some(shown) = self.extents().await else { return false };
        let overflows = async |bar: &Self| {
            let (flags, length) = join!(bar.flags(), bar.property::<f64>(VALUE, "MaximumValue"));
            let room = if flags?.contains(Flag::Vertical) { shown.height } else { shown.width };
            Some(length? > f64::from(room))
        };
        join_all(bars.iter().map(overflows)).await.contains(&Some(true))
    }

    /// The first widget in its first child that `is_wanted`. A popover is never the first child.
    async fn find_part(&self, is_wanted: impl AsyncFn(&Self) -> bool) -> Option<Self> {
        let mut parts = vec![self.child(0).await?];
        for _ in 0..MOST_PARTS {
            let part = parts.pop()?;
            if is_wanted(&part).await {
                return Some(part);
            }
            parts.extend(part.children().await?.into_iter().rev());
        }
        None
    }
}

fn is_toggle(button: &Node) -> bool {
    button.name == "GtkToggleButton" || button.states.is_checkable()
}

/// GTK 4 names a widget that has no label after its class.
fn is_class(name: &str) -> bool {
    let class = name.strip_prefix("Gtk").or(name.strip_prefix("Adw"));
    class
        .is_some_and(|it| it.starts_with(char::is_uppercase) && it.chars().all(char::is_alphabetic))
}

/// A button with a mnemonic has its label twice, and so has a cell whose icon is named after it.
fn repeated_label(name: &str) -> Option<&str> {
    let mut halves = name.match_indices(' ').map(|(at, _)| (&name[..at], &name[at + 1..]));
    let is_repeated = |(first, second): &(&str, &str)| {
        first.len().abs_diff(second.len()) <= 1
            && (first == second || first.replacen('_', "", 1) == *second)
    };
    halves.find(is_repeated).map(|(_, second)| second)
}

/// The name of a check box or a tab keeps the underscore that marks its mnemonic.
fn without_mnemonic(Node { role, name, .. }: &Node) -> Option<String> {
    let has_one = matches!(role, Role::CheckBox | Role::Radio | Role::Tab) && name.contains('_');
    has_one.then(|| name.replacen('_', "", 1))
}

fn with_openness(states: States, is_open: bool) -> States {
    let states = states.without(State::Expanded).without(State::Collapsed);
    states.with(if is_open { State::Expanded } else { State::Collapsed }, true)
}

#[cfg(test)]
mod tests {
    use super::repeated_label;

    #[test]
    fn a_label_that_is_said_twice_is_found() {
        assert_eq!(repeated_label("my_file.txt my_file.txt"), Some("my_file.txt"));
        assert_eq!(repeated_label("_Save All Save All"), Some("Save All"));
        assert_eq!(repeated_label("Save All"), None);
    }
}
