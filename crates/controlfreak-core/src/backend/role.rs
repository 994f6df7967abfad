//! The kinds of element, the same on every platform.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

macro_rules! roles {
    ($($role:ident $name:literal $(| $alias:literal)*,)*) => {
        /// What an element is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Role {
            /// Only arranges its children.
            Layout,
            /// Shows a scrolled part of its children.
            Viewport,
            /// A separator or a title bar.
            Ornament,
            $(#[doc = concat!("`", $name, "`")] $role,)*
        }

        impl Role {
            const OUTLINED: &[(Self, &[&str])] = &[$((Self::$role, &[$name, $($alias),*]),)*];

            /// Its word in an outline.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Layout | Self::Viewport | Self::Ornament => "group",
                    $(Self::$role => $name,)*
                }
            }
        }
    };
}

roles! {
    Window "window" | "frame",
    Dialog "dialog",
    Alert "alert",
    Document "document",
    Group "group" | "pane" | "panel",
    Toolbar "toolbar",
    StatusBar "statusbar",
    MenuBar "menubar",
    Menu "menu",
    MenuItem "menuitem",
    Button "button" | "pushbutton" | "togglebutton",
    CheckBox "checkbox" | "switch",
    Radio "radio" | "radiobutton",
    ComboBox "combobox" | "dropdown" | "select",
    TextBox "textbox" | "edit" | "entry" | "input" | "textfield",
    Password "password",
    SpinButton "spinbutton" | "spinner",
    Slider "slider",
    ProgressBar "progressbar",
    ScrollBar "scrollbar",
    Link "link" | "hyperlink",
    TabList "tablist",
    Tab "tab" | "tabitem",
    List "list" | "listbox",
    ListItem "listitem" | "option",
    Tree "tree",
    TreeItem "treeitem",
    Table "table" | "grid",
    Header "header" | "columnheader",
    Row "row",
    Cell "cell",
    Heading "heading",
    Text "text" | "label" | "static",
    Image "image" | "icon",
    Terminal "terminal",
}

impl Role {
    /// Whether text can be typed into it.
    pub fn is_field(self) -> bool {
        matches!(self, Self::TextBox | Self::Password | Self::SpinButton | Self::ComboBox)
    }

    /// Whether a backend should fetch its value.
    pub fn has_value(self) -> bool {
        self.has_range() || matches!(self, Self::TextBox | Self::ComboBox | Self::Terminal)
    }

    /// Whether its value is a number between limits.
    pub fn has_range(self) -> bool {
        matches!(self, Self::SpinButton | Self::Slider | Self::ProgressBar | Self::ScrollBar)
    }

    /// Whether it is one of many, so that an application may reuse it for other content.
    pub fn is_row(self) -> bool {
        matches!(self, Self::ListItem | Self::TreeItem | Self::Row | Self::Cell)
    }

    /// Whether the text inside it is its name, unless it has another.
    pub(crate) fn is_named_by_content(self) -> bool {
        use Role::{Button, CheckBox, Header, Heading, Link, ListItem, MenuItem, Radio, TreeItem};
        matches!(
            self,
            Button | CheckBox | Radio | Link | Header | Heading | ListItem | TreeItem | MenuItem
        )
    }

    /// Whether it takes a click for itself, and not for whatever it is in.
    pub fn takes_clicks(self) -> bool {
        use Role::{Button, CheckBox, Link, Radio, ScrollBar, Slider};
        self.is_field() || matches!(self, Button | CheckBox | Radio | Link | Slider | ScrollBar)
    }

    /// Whether `select` can choose it by name.
    pub fn is_option(self) -> bool {
        self.is_row() || matches!(self, Self::MenuItem | Self::Tab | Self::Radio)
    }

    /// Whether its children are cut off at its edges.
    pub fn clips(self) -> bool {
        use Role::{Document, List, Table, Tree, Viewport, Window};
        matches!(self, Window | Viewport | Document | List | Tree | Table)
    }

    /// Whether its children open in a popup, outside whatever cuts off the element itself.
    pub(crate) fn opens_popup(self) -> bool {
        matches!(self, Self::ComboBox | Self::Menu | Self::MenuItem)
    }

    /// Whether it says nothing unless it has a name or children.
    pub(crate) fn is_container(self) -> bool {
        use Role::{Alert, Menu, MenuBar, Row, StatusBar, TabList, Toolbar};
        matches!(self, Alert | Toolbar | StatusBar | MenuBar | Menu | TabList | Row)
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.replace([' ', '_', '-'], "").to_lowercase();
        let found = Self::OUTLINED.iter().find(|(_, names)| names.contains(&word.as_str()));
        found.map(|&(role, _)| role).ok_or_else(|| {
            let names: Vec<_> = Self::OUTLINED.iter().map(|(role, _)| role.name()).collect();
            Error::invalid_arguments(format!("`role` must be one of: {}.", names.join(", ")))
        })
    }
}
