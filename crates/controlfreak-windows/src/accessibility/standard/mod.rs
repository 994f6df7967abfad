//! The standard controls, through their own messages. Unlike MSAA's proxies, these tell the
//! application of a new value or choice, as it would be told of a user's.

mod items;
mod messages;
mod remote;
mod trackbar;

use controlfreak_core::Result;
use controlfreak_core::backend::{Children, Node, NodeId, Page, Verb};
use controlfreak_core::elements::{Role, State, States};
use controlfreak_core::geometry::Rect;
use controlfreak_helper::Performed;
use windows::Win32::UI::Controls::{EM_GETPASSWORDCHAR, EM_SETSEL};
use windows::Win32::UI::WindowsAndMessaging::{
    self as wm, BM_CLICK, BM_GETCHECK, CB_GETDROPPEDSTATE, CB_SHOWDROPDOWN, DLGC_HASSETSEL,
    GW_HWNDPREV, WM_GETDLGCODE, WS_DISABLED,
};

use super::{LISTED, Part, place};
use crate::window::Window;
use items::{Holder, Item, Siblings};
pub(super) use messages::{focus_of, send, shown_children};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Button,
    Edit,
    Static,
    Trackbar,
    Holder(Holder),
}

/// A window of a standard class.
#[derive(Clone)]
pub(super) struct Control {
    window: Window,
    id: NodeId,
    class: Class,
}

/// Frameworks give their edit controls names of their own, such as `TEdit` or `RICHEDIT50W`.
pub(super) fn is_edit(window: Window) -> bool {
    let class = window.class_name().to_lowercase();
    let selects_text =
        || send(window, WM_GETDLGCODE, 0, 0).cast_unsigned() & DLGC_HASSETSEL as usize != 0;
    class == "edit" || ((class.contains("edit") || class.contains("textbox")) && selects_text())
}

impl Control {
    pub(super) fn new(window: Window, id: NodeId) -> Option<Self> {
        let class = match window.class_name().to_lowercase().as_str() {
            "button" => Class::Button,
            "static" => Class::Static,
            "msctls_trackbar32" => Class::Trackbar,
            _ if is_edit(window) => Class::Edit,
            name => Class::Holder(Holder::of(window, name)?),
        };
        Some(Self { window, id, class })
    }

    pub(super) fn is_combo_box(&self) -> bool {
        self.class == Class::Holder(Holder::ComboBox)
    }

    pub(super) fn is_edit(&self) -> bool {
        self.class == Class::Edit
    }

    pub(super) fn item(&self, index: usize) -> Option<Item> {
        let Class::Holder(holder) = self.class else { return None };
        Some(Item { control: self.clone(), holder, index })
    }

    fn style(&self) -> i32 {
        self.window.style().0.cast_signed()
    }

    fn role(&self) -> Role {
        /// `SS_TYPEMASK`, and the types that show text: left, centre, right, simple, unwrapped.
        const STATIC_TYPE: (i32, [i32; 5]) = (0x1F, [0, 1, 2, 0xB, 0xC]);
        let style = self.style();
        match self.class {
            Class::Button => match style & wm::BS_TYPEMASK {
                wm::BS_CHECKBOX | wm::BS_AUTOCHECKBOX | wm::BS_3STATE | wm::BS_AUTO3STATE => {
                    Role::CheckBox
                }
                wm::BS_RADIOBUTTON | wm::BS_AUTORADIOBUTTON => Role::Radio,
                wm::BS_GROUPBOX => Role::Group,
                _ => Role::Button,
            },
            Class::Edit if style & wm::ES_PASSWORD != 0 => Role::Password,
            Class::Edit if send(self.window, EM_GETPASSWORDCHAR, 0, 0) != 0 => Role::Password,
            Class::Edit => Role::TextBox,
            Class::Static if STATIC_TYPE.1.contains(&(style & STATIC_TYPE.0)) => Role::Text,
            Class::Static => Role::Layout,
            Class::Trackbar => Role::Slider,
            Class::Holder(holder) => holder.role(),
        }
    }

    /// Its text as it is drawn, without the mark of its access key.
    fn caption(&self) -> String {
        const SS_NOPREFIX: i32 = 0x80;
        let text = messages::text(self.window, LISTED * 2);
        let is_literal = self.class == Class::Static && self.style() & SS_NOPREFIX != 0;
        if is_literal { text } else { without_access_key(&text) }
    }

    /// By convention, a field's label is the static text just before it. The edit control in a
    /// combo box has that of the box.
    fn label(&self) -> Option<String> {
        let is_box = |parent: &Window| parent.class_name().to_lowercase().starts_with("combobox");
        let boxes = |&window: &Window| messages::parent(window).filter(is_box);
        let field = std::iter::successors(Some(self.window), boxes).last()?;
        let previous = messages::relative(field, GW_HWNDPREV)?;
        let label = Self::new(previous, place::id_of(previous)?)?;
        (messages::is_shown(previous) && label.role() == Role::Text).then(|| label.caption())
    }

    /// A modal dialog disables the whole window, which says nothing about its controls.
    fn is_disabled(&self) -> bool {
        let top = self.window.top_level();
        let line = std::iter::successors(Some(self.window), |&window| messages::parent(window));
        line.take_while(|&window| window != top).any(|window| window.style().contains(WS_DISABLED))
    }

    fn is_dropped(&self) -> bool {
        self.is_combo_box() && send(self.window, CB_GETDROPPEDSTATE, 0, 0) != 0
    }
}

impl Part for Control {
    fn node(&self, characters: usize) -> Option<Node> {
        let role = self.role();
        let name = match self.class {
            Class::Button | Class::Static if role != Role::Layout => self.caption(),
            Class::Edit | Class::Trackbar | Class::Holder(_) if role != Role::TabList => {
                self.label().unwrap_or_default()
            }
            _ => String::new(),
        };
        let (value, range) = if self.class == Class::Trackbar {
            (Some(trackbar::position(self.window).to_string()), trackbar::range(self.window))
        } else {
            // A character may take two units.
            (role.has_value().then(|| messages::text(self.window, characters * 2)), None)
        };
        let is_checkable = matches!(role, Role::CheckBox | Role::Radio);
        let check = is_checkable.then(|| send(self.window, BM_GETCHECK, 0, 0));
        let is_dropped = self.is_dropped();
        let states = States::from_iter([
            (State::Unchecked, check == Some(0)),
            (State::Checked, check == Some(1)),
            (State::Mixed, check == Some(2)),
            (State::Expanded, is_dropped),
            (State::Collapsed, self.is_combo_box() && !is_dropped),
            (State::Focused, focus_of(self.window) == Some(self.window)),
            (State::Disabled, self.is_disabled()),
            (State::ReadOnly, self.is_edit() && self.style() & wm::ES_READONLY != 0),
            (State::Hidden, !messages::is_shown(self.window)),
        ]);
        self.window.creator().map(|_| Node {
            id: self.id.clone(),
            role,
            name,
            value,
            range,
            states,
        })
    }

    fn bounds(&self) -> Option<Rect> {
        self.window.outer_bounds()
    }

    fn offers(&self, node: &Node, verb: Verb) -> bool {
        match verb {
            Verb::Invoke => matches!(node.role, Role::Button | Role::CheckBox | Role::Radio),
            Verb::Toggle => node.states.is_checkable(),
            Verb::Select => node.role == Role::Radio,
            Verb::Expand | Verb::Collapse => self.is_combo_box(),
            Verb::SetValue => matches!(self.class, Class::Edit | Class::Trackbar),
            Verb::Focus => self.class != Class::Static && node.role != Role::Group,
            Verb::ScrollIntoView => false,
        }
    }

    fn children(&self, page: &Page) -> Option<Children> {
        let (count, top, siblings) = match self.class {
            Class::Holder(it) => {
                (it.count(self.window), it.top(self.window), Some(Siblings::of(self, it)))
            }
            _ => (0, 0, None),
        };
        let windows: Vec<_> = shown_children(self.window).collect();
        let total = count + windows.len();
        let nodes =
            page.range(total, Some(top)).filter_map(|index| match index.checked_sub(count) {
                None => self.item(index)?.node_among(siblings.as_ref()?),
                Some(index) => place::of_window(windows[index])?.node(LISTED),
            });
        Some(Children { nodes: nodes.collect(), total })
    }

    fn perform(&self, verb: Verb, value: &str) -> Result<Performed> {
        let window = self.window;
        Ok(match verb {
            Verb::Focus => messages::focus(window),
            Verb::Expand | Verb::Collapse => {
                messages::trigger(window, CB_SHOWDROPDOWN, (verb == Verb::Expand).into(), 0)
            }
            Verb::SetValue if self.class == Class::Trackbar => {
                trackbar::set_position(window, value)?
            }
            // `WM_SETTEXT` would bypass the length limit, undo and the document's modified flag.
            Verb::SetValue => {
                send(window, EM_SETSEL, 0, -1);
                messages::replace_selection(window, &value.replace('\n', "\r\n"));
                Performed::Taken
            }
            _ => messages::trigger(window, BM_CLICK, 0, 0),
        })
    }
}

fn without_access_key(text: &str) -> String {
    text.split("&&").map(|part| part.replace('&', "")).collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_access_key_loses_its_mark_and_a_doubled_one_is_an_ampersand() {
        assert_eq!(super::without_access_key("&Save && E&xit"), "Save & Exit");
    }
}
