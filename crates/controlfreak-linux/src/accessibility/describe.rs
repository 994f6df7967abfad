//! Turning an object into a node, with no more questions than its role needs.

use std::collections::HashMap;

use controlfreak_core::backend::{INSPECTED_CHARACTERS, Inspection, Node};
use controlfreak_core::elements::{Role, Span, State, States, number_text};
use futures_util::join;

use super::LISTED;
use super::application::{Toolkit, scaled};
use super::object::{ACCESSIBLE, Address, Object, SELECTION, TEXT, VALUE};
use super::qt;
use super::vocabulary::{self, Flag, Flags, native};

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
        let role = vocabulary::role(self.application.toolkit, native_role, flags);
        let (name, value, range, states) = join!(
            self.name(role),
            self.value(role, flags, characters),
            self.range(role),
            self.states(native_role, role, flags),
        );
        // GTK and Qt name an unlabelled combo box after its choice.
        let name = if role == Role::ComboBox && value.as_ref() == Some(&name) { "" } else { &name };
        Some(Node { id: self.id(), role, name: name.to_owned(), value, range, states })
    }

    pub(super) async fn inspect(&self) -> Option<Inspection> {
        let (node, extents, shift, means) = join!(
            self.describe(INSPECTED_CHARACTERS + 1),
            self.extents(),
            self.shift(),
            self.means()
        );
        let extents = extents.zip(shift).map(|(extents, shift)| extents.offset_by(shift));
        let bounds = extents.zip(self.application.scale.get());
        let bounds = bounds.map(|(extents, scale)| scaled(extents, scale));
        Some(Inspection { node: node?, bounds, verbs: means?.verbs() })
    }

    async fn states(&self, native_role: u32, role: Role, flags: Flags) -> States {
        let toolkit = self.application.toolkit;
        if toolkit == Toolkit::Qt {
            return self.qt_states(native_role, role, flags).await;
        }
        let may_toggle = role == Role::Cell && self.cell.is_none();
        let (absence, is_toggle, is_sheet) = join!(
            self.absence(role, flags),
            // GTK marks a cell with a check box in no other way.
            async { may_toggle && self.first_action().await.as_deref() == Some("toggle") },
            async { role == Role::Table && self.is_sheet().await },
        );
        let states = vocabulary::states(native_role, role, flags)
            .with(State::Unchecked, is_toggle && !flags.has(Flag::Checked))
            .with(State::Adorned, role == Role::TextBox && toolkit == Toolkit::Gtk3)
            .with(State::Sheet, is_sheet)
            .with(State::Childless, self.cell.is_some());
        absence.map_or(states, |absence| states.with(absence, true))
    }

    /// `Offscreen` or `Hidden`, unless it is on show.
    async fn absence(&self, role: Role, flags: Flags) -> Option<State> {
        if flags.has(Flag::Showing) {
            let if_not_laid_out = match role {
                // GTK says that every cell is showing, and lays out only those that are.
                Role::Cell => State::Offscreen,
                // A page hides a field that only takes keys by giving it no size.
                Role::TextBox if self.application.toolkit == Toolkit::Other => State::Offscreen,
                // LibreOffice keeps a menu bar of its own, with no height, behind GTK's.
                Role::MenuBar if self.application.is_office => State::Hidden,
                _ => return None,
            };
            return self.extents().await.is_none().then_some(if_not_laid_out);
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
        if own.is_empty() && role == Role::Text && self.application.is_office {
            return self.text(LISTED).await.unwrap_or_default();
        }
        let needs_one = role.has_value()
            || matches!(role, Role::Password | Role::Button | Role::CheckBox | Role::List);
        if !needs_one || (!own.is_empty() && role != Role::ComboBox) {
            return own;
        }
        let (label, description) = join!(self.label(), self.property(ACCESSIBLE, "Description"));
        [label, Some(own), description.map(qt::plain_text)]
            .into_iter()
            .flatten()
            .find(|n| !n.is_empty())
            .unwrap_or_default()
    }

    async fn label(&self) -> Option<String> {
        let relations: Vec<(u32, Vec<Address>)> =
            self.call(ACCESSIBLE, "GetRelationSet", &()).await?;
        let labels = relations.into_iter().filter(|(kind, _)| *kind == LABELLED_BY);
        for label in labels.flat_map(|(_, labels)| labels).filter_map(|label| self.at(label)) {
            // To Qt, a group's title labels everything in it.
            if self.application.toolkit != Toolkit::Qt
                || label.native_role().await == Some(native::LABEL)
            {
                return label.property(ACCESSIBLE, "Name").await;
            }
        }
        None
    }

    async fn value(&self, role: Role, flags: Flags, characters: usize) -> Option<String> {
        let is_browser = self.application.toolkit == Toolkit::Other;
        match role {
            _ if !role.has_value() && self.cell.is_none() => None,
            Role::ComboBox if self.application.toolkit == Toolkit::Qt => {
                self.property(ACCESSIBLE, "Name").await
            }
            Role::ComboBox => self.choice(characters).await,
            Role::Slider | Role::ProgressBar | Role::ScrollBar => self.number().await,
            // The parts of a browser's date field have a number, and no text.
            Role::SpinButton if is_browser && !flags.has(Flag::Editable) => self.number().await,
            Role::SpinButton if is_browser => self.typed_number(characters).await,
            _ => self.text(characters).await,
        }
    }

    /// Chromium can keep reporting the old text of an `<input type=number>`, whose number is current.
    /// Only the text shows an empty field, and a page's own spin button may have no true number.
    async fn typed_number(&self, characters: usize) -> Option<String> {
        let (text, number) = join!(self.text(characters), self.number());
        let narrow =
            |text: &str| if text.is_empty() { Some(0.0) } else { text.parse::<f32>().ok() };
        let numbers = text.as_deref().and_then(narrow).zip(number.as_deref().and_then(narrow));
        let differ = numbers.is_some_and(|(written, held)| written.total_cmp(&held).is_ne());
        if differ && self.is_number_input().await { number } else { text }
    }

    pub(super) async fn attributes(&self) -> Option<HashMap<String, String>> {
        self.call(ACCESSIBLE, "GetAttributes", &()).await
    }

    async fn is_number_input(&self) -> bool {
        let attributes = self.attributes().await;
        attributes.is_some_and(|all| all.get("text-input-type").is_some_and(|it| it == "number"))
    }

    async fn number(&self) -> Option<String> {
        self.property(VALUE, "CurrentValue").await.map(number_text)
    }

    async fn range(&self, role: Role) -> Option<Span> {
        if !role.has_range() {
            return None;
        }
        let (least, most) =
            join!(self.property(VALUE, "MinimumValue"), self.property(VALUE, "MaximumValue"));
        // A browser's number field that has no upper limit gives 0.
        let may_be_open = role == Role::SpinButton && self.application.toolkit == Toolkit::Other;
        Span::new(least?, most.filter(|&most: &f64| !may_be_open || most != 0.0)?)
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
