//! What each toolkit's accessibility calls get wrong. Each row names the cell of
//! `cargo xtask toolkits`, or the scenario, that fails without it.

use self::Fault::{DamagesEmoji, LeavesEditOpen, NeedsCtrlTab, OpensByArrow, UnlikeInput};
use crate::backend::Toolkit::{
    Chromium, Firefox, Gtk3, Gtk4, Qt, QtWebEngine, Swing, Win32, WinForms, WinUi, Wpf,
};
use crate::backend::Verb::{Collapse, Expand, InsertText, Invoke, Select, SetValue, Toggle};
use crate::backend::{Inspection, Node, Role, State, Toolkit, Verb};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    /// The call does not do what a person's input does, so real input takes its place.
    UnlikeInput,
    /// The call changes a field, but the application does not hear that the edit has ended.
    LeavesEditOpen,
    /// No call moves the focus, so only Ctrl+Tab ends the edit in a field that keeps Tab for itself.
    NeedsCtrlTab,
    /// The call damages characters that take two UTF-16 units, so a text with any is typed.
    DamagesEmoji,
    /// Of all input, only a click on its arrow is sure to open the drop-down.
    OpensByArrow,
}

/// The toolkits, the verbs, the elements, and what is wrong there.
type Row = (&'static [Toolkit], &'static [Verb], fn(&Node) -> bool, Fault);

const TABLE: &[Row] = &[
    // `committing/set_value`, `number/set_value`: the application takes a value as its field is left.
    (&[Win32, WinForms, WinUi, Wpf], &[SetValue], |it| it.role.is_field(), LeavesEditOpen),
    // `tree/collapse`: a tree view tells its application only of an item's first opening.
    (&[Win32], &[Expand, Collapse], |it| it.role == Role::TreeItem, UnlikeInput),
    // `dialog/invoke`: WinForms does not answer until a dialog has closed.
    (&[WinForms], &[Invoke], |_| true, UnlikeInput),
    // `committing/set_value`: the field never has the focus, so it never loses it.
    (&[Gtk3, Gtk4, Qt, Swing], &[SetValue], is_text_field, LeavesEditOpen),
    // `a_gtk_4_text_area_hears_that_its_edit_has_ended`
    (&[Gtk4], &[SetValue], |it| it.states.has(State::Multiline), NeedsCtrlTab),
    // `slider/set_value`: Swing's bridge sets no number.
    (&[Swing], &[SetValue], |it| it.role.has_range(), UnlikeInput),
    // `field/set_value-emoji`
    (&[Swing], &[SetValue], is_text_field, DamagesEmoji),
    // `list/select-far`: GTK 4 counts the rows of its model, and describes only some of them.
    (&[Gtk4], &[Select], |it| it.role.is_row(), UnlikeInput),
    // `check-box/toggle`, `dialog/invoke`: Qt ticks a box without `clicked`, leaves a menu open, and
    // does not answer until a dialog has closed.
    (&[Qt], &[Invoke, Toggle, Select], |_| true, UnlikeInput),
    // `submenu/expand`: a menu that is opened by a call is not tied to its parent.
    (&[Qt], &[Expand], |it| it.role != Role::ComboBox, UnlikeInput),
    // `editable-drop-down/select`: it may be mostly a field, and on Wayland a busy Qt opens no list
    // for a chord.
    (&[Qt], &[Expand], |it| it.role == Role::ComboBox, OpensByArrow),
    // `field/set_value`, `field/insert_text`: Qt emits `textEdited` only for keys.
    (
        &[Qt],
        &[SetValue, InsertText],
        |it| it.role.is_field() && !it.states.has(State::Multiline),
        UnlikeInput,
    ),
    // `lines/set_value`, `slider/set_value`, `editable-drop-down/select`: Qt accepts these calls for a
    // page, and passes none of them on.
    (&[QtWebEngine], &[Invoke, Toggle, Select, Expand, Collapse, SetValue], |_| true, UnlikeInput),
    // `field/set_value`, `field/insert_text`: Firefox accepts the call, and changes nothing.
    (&[Firefox], &[SetValue, InsertText], |it| it.role.is_field(), UnlikeInput),
    // `drop-down/select`: the same for an option of a closed drop-down.
    (&[Firefox], &[Select], |it| it.states.has(State::Hidden), UnlikeInput),
    // `drop-down/collapse`: the call that opens a popup does not close it.
    (&[Gtk3, Gtk4, Chromium, Firefox], &[Collapse], has_popup, UnlikeInput),
    // `tree/expand`: a page has only the one action, a click, which selects a branch.
    (&[Chromium, Firefox], &[Expand, Collapse], |it| it.role.is_row(), UnlikeInput),
    // `widgets_that_a_page_builds_itself_are_operated`: the call clicks a tab, and not its link.
    (&[Chromium, Firefox], &[Invoke, Select], |it| it.role == Role::Tab, UnlikeInput),
    // `drop-down/select`, `submenu/expand`: Swing highlights an item without choosing it, and
    // leaves menus open.
    (&[Swing], &[Invoke, Toggle, Select, Expand, Collapse], is_item, UnlikeInput),
];

/// Whether the element offers a call for `verb` that does what a person's input would.
pub(super) fn has_call(element: &Inspection, verb: Verb) -> bool {
    element.verbs.contains(&verb) && !has_fault(element, verb, UnlikeInput)
}

/// Whether the element offers a call that sets this very value.
pub(super) fn can_set(element: &Inspection, value: &str) -> bool {
    let has_emoji = || value.chars().any(|character| character.len_utf16() > 1);
    has_call(element, SetValue) && !(has_fault(element, SetValue, DamagesEmoji) && has_emoji())
}

/// Whether the focus must leave the field after its value has been set by a call.
pub(super) fn leaves_edit_open(field: &Inspection) -> bool {
    has_fault(field, SetValue, LeavesEditOpen)
}

/// Whether that takes Ctrl+Tab.
pub(super) fn is_left_by_ctrl_tab(field: &Inspection) -> bool {
    has_fault(field, SetValue, NeedsCtrlTab)
}

pub(super) fn opens_by_arrow(drop_down: &Inspection) -> bool {
    has_fault(drop_down, Expand, OpensByArrow)
}

fn has_fault(element: &Inspection, verb: Verb, wanted: Fault) -> bool {
    TABLE.iter().any(|&(toolkits, verbs, applies_to, fault)| {
        fault == wanted
            && toolkits.contains(&element.toolkit)
            && verbs.contains(&verb)
            && applies_to(&element.node)
    })
}

fn is_text_field(node: &Node) -> bool {
    node.role.is_field() && node.role != Role::SpinButton
}

fn has_popup(node: &Node) -> bool {
    node.role.opens_popup()
}

fn is_item(node: &Node) -> bool {
    matches!(node.role, Role::ListItem | Role::Cell | Role::Menu | Role::MenuItem)
}
