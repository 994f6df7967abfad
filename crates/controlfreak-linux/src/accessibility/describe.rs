//! Turning an object into a node, with only the calls that its role needs.

use atspi_common::{RelationType, Role as NativeRole, State as Flag, StateSet};
use controlfreak_core::backend::{
    INSPECTED_CHARACTERS, Inspection, LISTED_CHARACTERS, Node, NodeId, Role, State, States, Toolkit,
};
use controlfreak_core::geometry::Rect;
use futures_util::join;

use super::object::{Contents, Object};
use super::protocol::ACCESSIBLE;
use super::{mapping, qt};

/// How much of a value a listing fetches.
pub(super) const LISTED: usize = LISTED_CHARACTERS + 1;

/// How far into a menu an item that can show is looked for.
const MOST_HIDDEN_ITEMS: usize = 16;

impl Object<'_> {
    /// Chromium and Electron build their trees once a client asks either of these.
    pub(super) async fn request_browser_tree(&self) {
        let ask = |method| self.send(self.connection(), ACCESSIBLE, method, &());
        drop(join!(ask("GetAttributes"), ask("GetRelationSet")));
    }

    pub(super) async fn describe(&self, characters: usize) -> Option<Node> {
        let (native_role, flags) = join!(self.native_role(), self.flags());
        let (native_role, flags) = (native_role?, flags.filter(|f| !f.contains(Flag::Defunct))?);
        let role = mapping::role(self.application.toolkit, native_role, flags);
        let (name, contents, range, states) = join!(
            self.display_name(role),
            self.contents(role, flags, characters),
            self.range(role),
            self.states(native_role, role, flags),
        );
        let (value, states) = match contents {
            Some(Contents::Text(text)) => (Some(text), states),
            Some(Contents::Masked) => (None, states.with(State::Masked, true)),
            None => (None, states),
        };
        // GTK and Qt name an unlabelled combo box after its value.
        let name = match role {
            Role::ComboBox if value.as_ref() == Some(&name) => String::new(),
            Role::ComboBox if value.is_none() && self.application.toolkit == Toolkit::Qt => {
                self.label().await.unwrap_or_default()
            }
            _ => name,
        };
        let mut node = Node { id: self.id(), role, name, value, range, states };
        match self.application.toolkit {
            Toolkit::Chromium | Toolkit::Firefox => {
                Box::pin(self.complete_for_browser(&mut node, native_role, flags)).await;
            }
            Toolkit::Gtk4 => Box::pin(self.complete_for_gtk4(&mut node, flags)).await,
            _ if self.application.is_libreoffice => {
                Box::pin(self.complete_for_libreoffice(&mut node, native_role)).await;
            }
            // A PDF viewer has the text only of the pages near the screen.
            Toolkit::Gtk3 if native_role == NativeRole::Page => {
                node.states = node.states.with(State::Hidden, !flags.contains(Flag::Showing));
            }
            Toolkit::Gtk3 if role == Role::Document => {
                let second = async { self.child(1).await?.native_role().await };
                node.states =
                    node.states.with(State::Paged, second.await == Some(NativeRole::Page));
            }
            _ => {}
        }
        Some(node)
    }

    /// What its name is built from.
    pub(super) async fn labels(&self) -> Vec<NodeId> {
        self.related(RelationType::LabelledBy).await.iter().map(Self::id).collect()
    }

    pub(super) async fn inspect(&self) -> Option<Inspection> {
        let (node, bounds, capabilities) =
            join!(self.describe(INSPECTED_CHARACTERS + 1), self.bounds(), self.capabilities());
        let mut node = node?;
        if node.role == Role::Document && self.is_writer_document(self.native_role().await?) {
            node.value = self.document_text(INSPECTED_CHARACTERS + 1).await;
        }
        let toolkit = self.application.toolkit;
        if toolkit == Toolkit::Gtk4 {
            node.states = Box::pin(self.with_gtk4_surroundings(node.states)).await?;
        }
        Some(Inspection { node, bounds, verbs: capabilities?.verbs(), toolkit })
    }

    /// Its extent on the screen.
    pub(super) async fn bounds(&self) -> Option<Rect> {
        let extents = async {
            match self.application.toolkit {
                Toolkit::Swing => Box::pin(self.swing_extents()).await,
                _ if self.application.is_libreoffice => Box::pin(self.libreoffice_extents()).await,
                _ => self.extents().await,
            }
        };
        let (extents, error, placement, part) =
            join!(extents, self.position_error(), self.placement(), self.clickable_part());
        let whole = extents?.offset_by(error?);
        let extents = part.map_or(whole, |part| part.of(whole));
        if self.application.toolkit == Toolkit::Gtk4 {
            return self.gtk4_bounds(extents).await;
        }
        Some(placement?.to_screen(extents))
    }

    /// In GTK 3, only this action tells that a cell has a check box.
    pub(super) async fn is_toggle(&self) -> bool {
        self.action_name(0).await.as_deref() == Some("toggle")
    }

    async fn states(&self, native_role: NativeRole, role: Role, flags: StateSet) -> States {
        let toolkit = self.application.toolkit;
        if self.is_writer_document(native_role) {
            return self.document_states(mapping::states(native_role, role, flags)).await;
        }
        if toolkit == Toolkit::Qt {
            return self.qt_states(native_role, role, flags).await;
        }
        let may_toggle = role == Role::Cell && self.cell.is_none() && self.row.is_none();
        let hides_openness = match role {
            Role::ComboBox => toolkit == Toolkit::Gtk3,
            Role::Menu => {
                matches!(toolkit, Toolkit::Gtk3 | Toolkit::Swing)
                    && flags.contains(Flag::Selectable)
            }
            _ => false,
        };
        let (is_open, invisibility, is_toggle, is_sheet) = join!(
            async {
                let popup = hides_openness.then_some(self)?.popup(role).await?;
                Some(popup.flags().await?.contains(Flag::Showing))
            },
            self.invisibility(role, flags),
            async { may_toggle && self.is_toggle().await },
            async { role == Role::Table && self.is_sheet().await },
        );
        let states = mapping::states(native_role, role, flags)
            .with(State::Unchecked, is_toggle && !flags.contains(Flag::Checked))
            .with(State::HasIcons, role == Role::TextBox && toolkit == Toolkit::Gtk3)
            .with(State::Expanded, is_open == Some(true))
            .with(State::Collapsed, is_open == Some(false))
            .with(State::Sheet, is_sheet)
            .with(
                State::InWebPage,
                native_role == NativeRole::DocumentWeb
                    || (role.is_field() && self.application.may_be_browser()),
            )
            .with(
                State::Childless,
                self.cell.is_some() || (self.row.is_some() && role != Role::TreeItem),
            );
        invisibility.map_or(states, |invisibility| states.with(invisibility, true))
    }

    /// What shows while it is open. That is the first child, but a drop-down that LibreOffice draws
    /// has its text there, and a GTK menu may begin with items that never show.
    async fn popup(&self, role: Role) -> Option<Self> {
        if role == Role::Menu && self.application.toolkit == Toolkit::Gtk3 {
            for index in 0..MOST_HIDDEN_ITEMS {
                let Some(item) = self.child(index).await else { break };
                if item.flags().await?.contains(Flag::Visible) {
                    return Some(item);
                }
            }
        }
        match self.libreoffice_text_part().await {
            Some(_) => self.child(1).await,
            None => self.child(0).await,
        }
    }

    /// `Offscreen` or `Hidden`, or `None` if it is showing.
    async fn invisibility(&self, role: Role, flags: StateSet) -> Option<State> {
        if self.application.toolkit == Toolkit::Gtk4 {
            return Box::pin(self.is_hidden_in_gtk4(role)).await.then_some(State::Hidden);
        }
        if flags.contains(Flag::Showing) {
            let if_not_laid_out = match role {
                // GTK 3 says that every cell is showing, and lays out only those that are.
                Role::Cell => State::Offscreen,
                // Web pages give no size to a field that only catches keys.
                Role::TextBox if self.application.may_be_browser() => State::Offscreen,
                // LibreOffice keeps a menu bar of its own, with no height, behind GTK's.
                Role::MenuBar if self.application.is_libreoffice => State::Hidden,
                _ => return None,
            };
            return self.extents().await.is_none().then_some(if_not_laid_out);
        }
        // The items of a Swing menu keep their extents once it has closed.
        if self.application.toolkit == Toolkit::Swing && matches!(role, Role::Menu | Role::MenuItem)
        {
            return Some(State::Hidden);
        }
        let is_laid_out = async || flags.contains(Flag::Visible) && self.extents().await.is_some();
        let is_row = role == Role::Cell || (self.row.is_some() && role.is_row());
        Some(if is_row || is_laid_out().await { State::Offscreen } else { State::Hidden })
    }

    /// Its own name, or for an unnamed control its label or description.
    async fn display_name(&self, role: Role) -> String {
        if matches!(role, Role::Layout | Role::Viewport | Role::Ornament | Role::ScrollBar) {
            return String::new();
        }
        let own = self.name().await.unwrap_or_default();
        if own.is_empty() && role == Role::Text && self.application.is_libreoffice {
            return self.text(LISTED).await.unwrap_or_default();
        }
        let needs_name = role.has_value()
            || matches!(role, Role::Password | Role::Button | Role::CheckBox)
            || matches!(role, Role::List | Role::Table | Role::Tree);
        if !needs_name || (!own.is_empty() && role != Role::ComboBox) {
            return own;
        }
        let (label, description) = join!(self.label(), self.property(ACCESSIBLE, "Description"));
        [label, Some(own), description.map(qt::plain_text)]
            .into_iter()
            .flatten()
            .find(|n| !n.is_empty())
            .unwrap_or_default()
    }

    pub(super) async fn label(&self) -> Option<String> {
        if self.application.toolkit == Toolkit::Swing {
            return self.swing_label().await;
        }
        for label in self.related(RelationType::LabelledBy).await {
            // Qt reports a group's title as the label of everything in the group.
            if self.application.toolkit != Toolkit::Qt
                || label.native_role().await == Some(NativeRole::Label)
            {
                return label.name().await;
            }
        }
        None
    }
}
