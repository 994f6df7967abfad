//! Turning an object into a node, with no more questions than its role needs.

use controlfreak_core::backend::{INSPECTED_CHARACTERS, Inspection, Node};
use controlfreak_core::elements::{Role, State};
use futures_util::join;

use super::application::{Toolkit, scaled};
use super::object::{ACCESSIBLE, Address, Object, SELECTION, TEXT, VALUE};
use super::vocabulary::{self, Flag, Flags};

/// `ATSPI_RELATION_LABELLED_BY`.
const LABELLED_BY: u32 = 2;

impl Object<'_> {
    /// Chromium and Electron build their trees once a client asks either of these.
    pub(super) async fn wake(&self) {
        let ask = |method| self.send(self.connection(), ACCESSIBLE, method, &());
        drop(join!(ask("GetAttributes"), ask("GetRelationSet")));
    }

    pub(super) async fn describe(&self, characters: usize) -> Option<Node> {
        let (native_role, flags) = join!(self.native_role(), self.flags());
        let (native_role, flags) = (native_role?, flags.filter(|f| !f.has(Flag::Defunct))?);
        let role = vocabulary::role(native_role, flags);
        let (name, value, absence, is_toggle) = join!(
            self.name(role),
            self.value(role, characters),
            self.absence(role, flags),
            // GTK marks a cell with a check box in no other way.
            async { role == Role::Cell && self.first_action().await.as_deref() == Some("toggle") },
        );
        let mut states = vocabulary::states(native_role, role, flags)
            .with(State::Unchecked, is_toggle && !flags.has(Flag::Checked))
            .with(
                State::Adorned,
                role == Role::TextBox && self.application.toolkit == Toolkit::Gtk3,
            );
        if let Some(absence) = absence {
            states = states.with(absence, true);
        }
        // GTK names an unlabelled combo box after its choice.
        let name = if role == Role::ComboBox && value.as_ref() == Some(&name) { "" } else { &name };
        Some(Node { id: self.id(), role, name: name.to_owned(), value, states })
    }

    pub(super) async fn inspect(&self) -> Option<Inspection> {
        let (node, extents, means) =
            join!(self.describe(INSPECTED_CHARACTERS + 1), self.extents(), self.means());
        let bounds = extents.zip(self.application.scale.get());
        let bounds = bounds.map(|(extents, scale)| scaled(extents, scale));
        Some(Inspection { node: node?, bounds, verbs: means?.verbs() })
    }

    /// `Offscreen` or `Hidden`, unless it is on show.
    async fn absence(&self, role: Role, flags: Flags) -> Option<State> {
        if flags.has(Flag::Showing) {
            // GTK says that every cell is showing, and lays out only those that are.
            return (role == Role::Cell && self.extents().await.is_none())
                .then_some(State::Offscreen);
        }
        let is_laid_out = async || flags.has(Flag::Visible) && self.extents().await.is_some();
        Some(if role == Role::Cell || is_laid_out().await {
            State::Offscreen
        } else {
            State::Hidden
        })
    }

    async fn name(&self, role: Role) -> String {
        if matches!(role, Role::Layout | Role::Viewport | Role::Ornament | Role::ScrollBar) {
            return String::new();
        }
        let own = self.property::<String>(ACCESSIBLE, "Name").await.unwrap_or_default();
        let needs_one = role.has_value()
            || matches!(role, Role::Password | Role::Button | Role::CheckBox | Role::List);
        if !needs_one || (!own.is_empty() && role != Role::ComboBox) {
            return own;
        }
        let (label, description) = join!(self.label(), self.property(ACCESSIBLE, "Description"));
        [label, Some(own), description]
            .into_iter()
            .flatten()
            .find(|n| !n.is_empty())
            .unwrap_or_default()
    }

    async fn label(&self) -> Option<String> {
        let relations: Vec<(u32, Vec<Address>)> =
            self.call(ACCESSIBLE, "GetRelationSet", &()).await?;
        let (_, labels) = relations.into_iter().find(|(kind, _)| *kind == LABELLED_BY)?;
        self.at(labels.into_iter().next()?)?.property(ACCESSIBLE, "Name").await
    }

    async fn value(&self, role: Role, characters: usize) -> Option<String> {
        match role {
            _ if !role.has_value() => None,
            Role::ComboBox => self.choice(characters).await,
            Role::Slider | Role::ProgressBar | Role::ScrollBar => {
                self.property::<f64>(VALUE, "CurrentValue").await.map(|number| number.to_string())
            }
            _ => self.text(characters).await,
        }
    }

    async fn text(&self, characters: usize) -> Option<String> {
        let length: i32 = self.property(TEXT, "CharacterCount").await?;
        if length == 0 {
            return Some(String::new());
        }
        self.call(TEXT, "GetText", &(0, length.min(characters.try_into().ok()?))).await
    }

    /// Toolkits keep the selection on the combo box or on its list. One with neither is typed into.
    async fn choice(&self, characters: usize) -> Option<String> {
        let (interfaces, list, flags) = join!(self.interfaces(), self.child(0), self.flags());
        if flags?.has(Flag::Editable) {
            return self.text(characters).await;
        }
        let holder = if interfaces.iter().any(|name| name == SELECTION) { self } else { &list? };
        let chosen = self.at(holder.call(SELECTION, "GetSelectedChild", &0).await?)?;
        chosen.property(ACCESSIBLE, "Name").await
    }
}
