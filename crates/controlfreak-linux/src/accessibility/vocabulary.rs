//! AT-SPI's roles and states, in our terms.

use controlfreak_core::elements::{Role, State, States};

use super::application::Toolkit;

/// `AtspiStateType`.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    Checked = 4,
    Defunct = 6,
    Editable = 7,
    Enabled = 8,
    Expandable = 9,
    Expanded = 10,
    Focusable = 11,
    Focused = 12,
    Multiselectable = 18,
    Pressed = 20,
    Selectable = 22,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
    Visible = 30,
    ManagesDescendants = 31,
    Indeterminate = 32,
    Checkable = 41,
    ReadOnly = 43,
}

/// `AtspiStateSet`.
#[derive(Clone, Copy)]
pub(super) struct Flags(u64);

impl Flags {
    pub(super) fn new(words: &[u32]) -> Self {
        Self(words.iter().take(2).rev().fold(0, |set, &word| set << 32 | u64::from(word)))
    }

    pub(super) fn has(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u8 != 0
    }
}

/// The values of `AtspiRole` that matter beyond the role that they map to.
pub(super) mod native {
    pub(in super::super) const ALERT: u32 = 2;
    pub(in super::super) const CHECK_MENU_ITEM: u32 = 8;
    pub(in super::super) const DIRECTORY_PANE: u32 = 17;
    pub(in super::super) const FILLER: u32 = 20;
    pub(in super::super) const LABEL: u32 = 29;
    pub(in super::super) const PANEL: u32 = 39;
    pub(in super::super) const PASSWORD: u32 = 40;
    pub(in super::super) const RADIO_MENU_ITEM: u32 = 45;
    pub(in super::super) const ROOT_PANE: u32 = 46;
    pub(in super::super) const SPREADSHEET: u32 = 92;
    pub(in super::super) const TOGGLE_BUTTON: u32 = 62;
}

pub(super) fn role(toolkit: Toolkit, native_role: u32, flags: Flags) -> Role {
    match native_role {
        // Qt's scroll areas have no role of their own, and every widget cuts off its children.
        native::FILLER if toolkit == Toolkit::Qt => Role::Viewport,
        23 | 69 => Role::Window,
        9 | 16 | 19 | 22 => Role::Dialog,
        native::ALERT | 101 | 102 => Role::Alert,
        82 | native::SPREADSHEET..=96 => Role::Document,
        49 | 68 => Role::Viewport,
        native::FILLER | 30 | native::ROOT_PANE | 53 => Role::Layout,
        50 | 59 => Role::Ornament,
        48 => Role::ScrollBar,
        63 => Role::Toolbar,
        54 => Role::StatusBar,
        34 => Role::MenuBar,
        33 | 41 => Role::Menu,
        native::CHECK_MENU_ITEM | 35 | native::RADIO_MENU_ITEM => Role::MenuItem,
        43 | native::TOGGLE_BUTTON | 129 => Role::Button,
        7 | 130 => Role::CheckBox,
        44 => Role::Radio,
        11 => Role::ComboBox,
        native::PASSWORD => Role::Password,
        61 | 77 | 79 => Role::TextBox,
        52 => Role::SpinButton,
        15 | 51 => Role::Slider,
        42 | 103 => Role::ProgressBar,
        88 => Role::Link,
        38 => Role::TabList,
        37 => Role::Tab,
        31 | 98 => Role::List,
        32 => Role::ListItem,
        65 | 66 => Role::Tree,
        91 => Role::TreeItem,
        55 => Role::Table,
        10 | 47 | 57 | 58 => Role::Header,
        90 => Role::Row,
        56 => Role::Cell,
        83 => Role::Heading,
        native::LABEL | 64 | 81 | 116 => Role::Text,
        3 | 26 | 27 => Role::Image,
        60 => Role::Terminal,
        // Editable parts of a web page have the roles of ordinary sections.
        _ if flags.has(Flag::Editable) && flags.has(Flag::Focusable) => Role::TextBox,
        _ => Role::Group,
    }
}

/// Every state but whether it is on show, which the flags alone do not tell.
pub(super) fn states(native_role: u32, role: Role, flags: Flags) -> States {
    use native::{CHECK_MENU_ITEM, RADIO_MENU_ITEM, TOGGLE_BUTTON};
    let has = |flag| flags.has(flag);
    let is_checkable = has(Flag::Checkable)
        || matches!(role, Role::CheckBox | Role::Radio)
        || matches!(native_role, CHECK_MENU_ITEM | RADIO_MENU_ITEM | TOGGLE_BUTTON);
    let is_mixed = is_checkable && has(Flag::Indeterminate);
    let is_checked = has(Flag::Checked) || (native_role == TOGGLE_BUTTON && has(Flag::Pressed));
    let is_disabled = !has(Flag::Enabled) && !has(Flag::Sensitive) && !has(Flag::ReadOnly);
    let is_read_only = has(Flag::ReadOnly) || (role == Role::TextBox && !has(Flag::Editable));
    States::from_iter([
        (State::Mixed, is_mixed),
        (State::Checked, is_checked && !is_mixed),
        (State::Unchecked, is_checkable && !is_checked && !is_mixed),
        (State::Expanded, has(Flag::Expanded)),
        (State::Collapsed, has(Flag::Expandable) && !has(Flag::Expanded)),
        (State::Selected, has(Flag::Selected)),
        (State::Focused, has(Flag::Focused)),
        (State::Disabled, is_disabled),
        (State::ReadOnly, role.is_field() && is_read_only && !is_disabled),
        // File managers draw their icons themselves.
        (State::Undescribed, native_role == native::DIRECTORY_PANE),
    ])
}
