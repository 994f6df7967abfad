//! Operating an object through whichever interface it offers.

use std::time::Duration;

use atspi_common::{ScrollType, State as Flag, StateSet};
use controlfreak_core::backend::{ElementCommand, Role, State, States, Toolkit, Verb, gone};
use controlfreak_core::{Error, Result};
use controlfreak_helper::Performed;
use futures_util::future::join_all;
use futures_util::join;
use zbus::{Connection, Message, Variant};

use super::mapping;
use super::object::Object;
use super::protocol::{ACTION, COMPONENT, EDITABLE_TEXT, PROPERTIES, SELECTION, VALUE};

/// The names that GTK and browsers give to what a click does, best first.
const CLICKS: &[&str] = &[
    "click",
    "press",
    "jump",
    "toggle",
    "check",
    "uncheck",
    "select",
    "open",
    "activate",
    "dodefault",
    "clickancestor",
];
/// The same for opening or closing a drop-down, a menu or a branch. LibreOffice's `push` is left
/// out, because it crashes LibreOffice.
const OPENERS: &[&str] = &[
    "expand or contract",
    "toggleexpand",
    "togglepopup",
    "expand",
    "collapse",
    "open",
    "press",
    "click",
    "activate",
    "dodefault",
];
const MOST_ACTIONS: i32 = 16;

/// GTK 4 shows a called button as held down for 250 ms. It acts only then, and drops calls until then.
const GTK4_PRESS: Duration = Duration::from_millis(260);

/// The facts that decide which verbs an object offers, and which call does each.
pub(super) struct Capabilities<'a> {
    toolkit: Toolkit,
    role: Role,
    is_writer_document: bool,
    lacks_scroll_to: bool,
    is_on_wayland: bool,
    flags: StateSet,
    states: States,
    interfaces: Vec<String>,
    /// In lower case, by index.
    actions: Vec<String>,
    /// Its parent, if that keeps a selection.
    selection_parent: Option<Object<'a>>,
    /// The part whose first action opens and closes it, in GTK 4.
    opener: Option<Object<'a>>,
}

enum Method<'a> {
    Action(i32),
    FirstActionOf(Object<'a>),
    SelectIn(Object<'a>),
    SetText,
    InsertText,
    SetNumber,
    GrabFocus,
    ScrollTo,
}

impl<'a> Capabilities<'a> {
    pub(super) fn verbs(&self) -> Vec<Verb> {
        Verb::ALL.into_iter().filter(|&verb| self.method(verb).is_some()).collect()
    }

    fn is_pressed_late(&self) -> bool {
        self.toolkit == Toolkit::Gtk4 && matches!(self.role, Role::Button | Role::Link)
    }

    /// `GrabFocus` brings the window to the front. The action of a field in Chromium does not.
    fn focus_within_window(&self) -> Result<Method<'a>> {
        let index = self.actions.iter().position(|name| name == "activate");
        let index = index.filter(|_| self.toolkit == Toolkit::Chromium && self.role.is_field());
        let action = index.and_then(|index| index.try_into().ok()).map(Method::Action);
        action.ok_or_else(|| Error::needs_foreground("That would bring the window to the front."))
    }

    fn method(&self, verb: Verb) -> Option<Method<'a>> {
        let Self { role, states, .. } = *self;
        let offers = |interface| self.interfaces.iter().any(|name| name == interface);
        let action = |names: &[&str]| {
            let index =
                names.iter().find_map(|name| self.actions.iter().position(|a| a == name))?;
            index.try_into().ok().map(Method::Action)
        };
        let is_menu = matches!(role, Role::ComboBox | Role::Menu);
        match verb {
            Verb::Expand | Verb::Collapse if self.opener.is_some() => {
                self.opener.clone().map(Method::FirstActionOf)
            }
            // Mutter refuses Qt a popup unless the latest input was a press.
            Verb::Expand if self.toolkit == Toolkit::Qt && self.is_on_wayland => None,
            Verb::Expand | Verb::Collapse if self.toolkit == Toolkit::Qt => {
                action(&["showmenu"]).filter(|_| matches!(role, Role::ComboBox | Role::MenuItem))
            }
            Verb::ScrollIntoView if self.lacks_scroll_to => None,
            Verb::Focus if self.toolkit == Toolkit::Gtk4 => None,
            // In GTK, a text field's only action presses Enter.
            Verb::Invoke if !role.is_field() || is_menu => action(CLICKS),
            // In GTK 3, a cell's `toggle` activates the row, as a double click does.
            Verb::Toggle if role == Role::Cell && self.toolkit == Toolkit::Gtk3 => None,
            Verb::Toggle if states.is_checkable() => action(CLICKS),
            Verb::Select if matches!(role, Role::MenuItem | Role::Radio) => action(CLICKS),
            // GTK 3's tables mostly decline `SelectChild`, and select the row that takes the focus.
            Verb::Select if role == Role::Cell && self.toolkit == Toolkit::Gtk3 => {
                Some(Method::GrabFocus)
            }
            Verb::Select if role.is_option() => action(&["select", "click", "dodefault"])
                .or_else(|| self.selection_parent.clone().map(Method::SelectIn)),
            Verb::Expand if is_menu || states.has(State::Collapsed) => action(OPENERS),
            Verb::Collapse if states.has(State::Expanded) => action(OPENERS),
            // LibreOffice does not draw a number that is set in a cell, and cannot undo it.
            Verb::SetValue if matches!(role, Role::ProgressBar | Role::Cell) => None,
            Verb::SetValue if offers(VALUE) && (offers(EDITABLE_TEXT) || !role.is_field()) => {
                Some(Method::SetNumber)
            }
            Verb::SetValue if offers(EDITABLE_TEXT) => Some(Method::SetText),
            // A LibreOffice Writer document takes text through its paragraphs.
            Verb::InsertText if offers(EDITABLE_TEXT) || self.is_writer_document => {
                Some(Method::InsertText)
            }
            Verb::Focus if self.flags.contains(Flag::Focusable) => Some(Method::GrabFocus),
            Verb::ScrollIntoView if offers(COMPONENT) => Some(Method::ScrollTo),
            _ => None,
        }
    }
}

impl<'a> Object<'a> {
    pub(super) async fn capabilities(&self) -> Option<Capabilities<'a>> {
        let (native_role, flags, interfaces) =
            join!(self.native_role(), self.flags(), self.interfaces());
        let (native_role, flags) = (native_role?, flags?);
        let actions = async {
            interfaces.iter().find(|name| *name == ACTION)?;
            let count = self.property::<i32>(ACTION, "NActions").await?.min(MOST_ACTIONS);
            let names = (0..count).map(async |index| {
                let name = self.action_name(index).await;
                name.unwrap_or_default().to_lowercase()
            });
            Some(join_all(names).await)
        };
        let selection_parent = async {
            let parent = flags.contains(Flag::Selectable).then_some(self)?.parent().await?;
            // LibreOffice tells no listener of what is selected in an editable drop-down's list.
            if self.application.is_libreoffice && parent.flags().await?.contains(Flag::Editable) {
                return None;
            }
            parent.interfaces().await.iter().any(|name| name == SELECTION).then_some(parent)
        };
        let role = mapping::role(self.application.toolkit, native_role, flags);
        let opener = async {
            Box::pin((self.application.toolkit == Toolkit::Gtk4).then_some(self)?.gtk4_opener(role))
                .await
        };
        let (actions, selection_parent, opener) = join!(actions, selection_parent, opener);
        let actions = actions.unwrap_or_default();
        let is_toggle = role == Role::Cell && actions.first().is_some_and(|name| name == "toggle");
        let states = mapping::states(native_role, role, flags).with(State::Unchecked, is_toggle);
        Some(Capabilities {
            toolkit: self.application.toolkit,
            role,
            lacks_scroll_to: self.lacks_scroll_to(),
            is_on_wayland: self.application.is_on_wayland.get(),
            is_writer_document: self.is_writer_document(native_role),
            flags,
            states,
            interfaces,
            actions,
            selection_parent,
            opener,
        })
    }

    /// Whether its toolkit has the interface, and not the method. LibreOffice, and a web view that
    /// GTK 3 embeds, answer for themselves.
    fn lacks_scroll_to(&self) -> bool {
        match self.application.toolkit {
            Toolkit::Gtk3 => !self.application.is_libreoffice && !self.is_embedded(),
            toolkit => matches!(toolkit, Toolkit::Qt | Toolkit::Gtk4 | Toolkit::Swing),
        }
    }

    pub(super) async fn perform(&self, command: &ElementCommand) -> Result<Performed> {
        let ElementCommand { verb, ref value, in_background, .. } = *command;
        let capabilities = self.capabilities().await.ok_or_else(gone)?;
        let method = match capabilities.method(verb).ok_or_else(gone)? {
            Method::GrabFocus if in_background => capabilities.focus_within_window()?,
            method => method,
        };
        let dedicated = match self.peer() {
            Some((address, _)) => self.application.connect_for_call(address).await,
            None => None,
        };
        let connection = dedicated.as_ref().unwrap_or(self.connection());
        let reply = self.call_method(connection, method, value).await;
        self.application.finish_call().await;
        if verb == Verb::Invoke && capabilities.is_pressed_late() {
            std::thread::sleep(GTK4_PRESS);
            // It answers this only after the press.
            self.flags().await;
        }
        match reply?.map(|reply| reply.body().deserialize::<bool>()) {
            Ok(Ok(false)) if verb == Verb::ScrollIntoView => Err(Error::unsupported(
                "This application cannot scroll to that element. Use `scroll_mouse` over its list \
                 or pane.",
            )),
            Ok(Ok(false)) => Ok(Performed::InDoubt("the application declined it".into())),
            Ok(_) => Ok(Performed::Taken),
            // The text of a D-Bus error could repeat the value.
            Err(_) => Ok(Performed::InDoubt("the application gave no proper answer".into())),
        }
    }

    async fn call_method(
        &self,
        connection: &Connection,
        method: Method<'_>,
        value: &str,
    ) -> Result<zbus::Result<Message>> {
        Ok(match method {
            Method::Action(index) => self.send(connection, ACTION, "DoAction", &index).await,
            Method::FirstActionOf(part) => part.send(connection, ACTION, "DoAction", &0).await,
            Method::SelectIn(parent) => {
                let index = self.index().await.ok_or_else(gone)?;
                if parent.flags().await.is_some_and(|flags| flags.contains(Flag::Multiselectable)) {
                    drop(parent.send(connection, SELECTION, "ClearSelection", &()).await);
                }
                parent.send(connection, SELECTION, "SelectChild", &index).await
            }
            Method::SetText => {
                self.send(connection, EDITABLE_TEXT, "SetTextContents", &value).await
            }
            Method::InsertText => Box::pin(self.insert(connection, value)).await?,
            Method::SetNumber => {
                let number = Variant::from(controlfreak_core::backend::parse_number(value)?);
                self.send(connection, PROPERTIES, "Set", &(VALUE, "CurrentValue", number)).await
            }
            Method::GrabFocus => self.send(connection, COMPONENT, "GrabFocus", &()).await,
            Method::ScrollTo => {
                self.send(connection, COMPONENT, "ScrollTo", &(ScrollType::Anywhere as u32)).await
            }
        })
    }
}
