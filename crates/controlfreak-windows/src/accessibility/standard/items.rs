//! The items of combo boxes, list boxes, list views and tab controls.

use std::mem::offset_of;
use std::ops::Range;

use controlfreak_core::Result;
use controlfreak_core::backend::{Node, Verb};
use controlfreak_core::elements::{Role, State, States, gone};
use controlfreak_core::geometry::Rect;
use controlfreak_helper::Performed;
use windows::Win32::UI::Controls::{self as cc, LIST_VIEW_ITEM_STATE_FLAGS, LVITEMW, TCITEMW};
use windows::Win32::UI::WindowsAndMessaging as wm;

use super::super::{Part, not_selected, place};
use super::remote::Remote;
use super::{Control, messages, send};
use crate::window::Window;

/// The styles of a list box in which several items can be selected.
const MULTIPLE: i32 = wm::LBS_MULTIPLESEL | wm::LBS_EXTENDEDSEL;

/// A control that has items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    ComboBox,
    ListBox,
    /// The open list of a combo box, which only a click closes properly.
    DropDown,
    ListView,
    Tabs,
}

impl Holder {
    /// `None` also where the items cannot be read this way, which leaves them to MSAA.
    pub(super) fn of(window: Window, class: &str) -> Option<Self> {
        let style = window.style().0.cast_signed();
        let has_text = |drawn: i32, kept: i32| style & drawn == 0 || style & kept != 0;
        let combo_box =
            has_text(wm::CBS_OWNERDRAWFIXED | wm::CBS_OWNERDRAWVARIABLE, wm::CBS_HASSTRINGS);
        let list_box =
            has_text(wm::LBS_OWNERDRAWFIXED | wm::LBS_OWNERDRAWVARIABLE, wm::LBS_HASSTRINGS);
        match class {
            "combobox" if combo_box => Some(Self::ComboBox),
            "listbox" if list_box => Some(Self::ListBox),
            "combolbox" if list_box => Some(Self::DropDown),
            "syslistview32" => Remote::new(window).map(|_| Self::ListView),
            "systabcontrol32" => Remote::new(window).map(|_| Self::Tabs),
            _ => None,
        }
    }

    pub(super) fn role(self) -> Role {
        match self {
            Self::ComboBox => Role::ComboBox,
            Self::ListBox | Self::DropDown | Self::ListView => Role::List,
            Self::Tabs => Role::TabList,
        }
    }

    pub(super) fn count(self, window: Window) -> usize {
        let message = match self {
            Self::ComboBox => wm::CB_GETCOUNT,
            Self::ListBox | Self::DropDown => wm::LB_GETCOUNT,
            Self::ListView => cc::LVM_GETITEMCOUNT,
            Self::Tabs => cc::TCM_GETITEMCOUNT,
        };
        send(window, message, 0, 0).try_into().unwrap_or(0)
    }

    /// The first item on show.
    pub(super) fn top(self, window: Window) -> usize {
        let message = match self {
            Self::ListBox | Self::DropDown => wm::LB_GETTOPINDEX,
            Self::ListView => cc::LVM_GETTOPINDEX,
            Self::ComboBox | Self::Tabs => return 0,
        };
        send(window, message, 0, 0).try_into().unwrap_or(0)
    }
}

/// What a control's items have in common, asked once for all of them.
pub(super) struct Siblings {
    states: States,
    edges: Option<Rect>,
    /// No other item can be in sight.
    near: Range<usize>,
    /// The selected index, in a control that has only one.
    current: Option<isize>,
}

impl Siblings {
    pub(super) fn of(control: &Control, holder: Holder) -> Self {
        /// More rows than a list box shows on any display.
        const MOST_IN_SIGHT: usize = 300;
        let (window, style) = (control.window, control.style());
        // The options of a combo box are seen in its drop-down, which is a window of its own.
        let is_hidden = holder == Holder::ComboBox || !messages::is_shown(window);
        let states = States::from_iter([
            (State::Disabled, control.is_disabled()),
            (State::Hidden, is_hidden),
            (State::Positional, true),
            (State::Childless, true),
        ]);
        let current = match holder {
            Holder::ComboBox => Some(wm::CB_GETCURSEL),
            Holder::Tabs => Some(cc::TCM_GETCURSEL),
            Holder::ListBox | Holder::DropDown if style & MULTIPLE == 0 => Some(wm::LB_GETCURSEL),
            _ => None,
        };
        let top = holder.top(window);
        let is_one_column = holder == Holder::ListBox && style & wm::LBS_MULTICOLUMN == 0;
        Self {
            states,
            edges: control.bounds(),
            near: if is_one_column { top..top + MOST_IN_SIGHT } else { 0..usize::MAX },
            current: current.map(|message| send(window, message, 0, 0)),
        }
    }
}

pub(in super::super) struct Item {
    pub(super) control: Control,
    pub(super) holder: Holder,
    pub(super) index: usize,
}

impl Item {
    fn name(&self) -> Option<String> {
        let Self { control: Control { window, .. }, index, .. } = *self;
        match self.holder {
            Holder::ComboBox => {
                messages::item_text(window, (wm::CB_GETLBTEXTLEN, wm::CB_GETLBTEXT), index)
            }
            Holder::ListBox | Holder::DropDown => {
                messages::item_text(window, (wm::LB_GETTEXTLEN, wm::LB_GETTEXT), index)
            }
            _ if index >= self.holder.count(window) => None,
            Holder::ListView => Remote::new(window)?.text(
                // `LVM_GETITEMTEXT` is not supported where the application keeps the items.
                cc::LVM_GETITEMW,
                0,
                offset_of!(LVITEMW, pszText),
                |text, size| LVITEMW {
                    mask: cc::LVIF_TEXT,
                    iItem: index.try_into().unwrap_or(-1),
                    pszText: text,
                    cchTextMax: size,
                    ..LVITEMW::default()
                },
            ),
            Holder::Tabs => Remote::new(window)?.text(
                cc::TCM_GETITEMW,
                index,
                offset_of!(TCITEMW, pszText),
                |text, size| TCITEMW {
                    mask: cc::TCIF_TEXT,
                    pszText: text,
                    cchTextMax: size,
                    ..TCITEMW::default()
                },
            ),
        }
    }

    pub(super) fn node_among(&self, siblings: &Siblings) -> Option<Node> {
        let Self { control: Control { window, .. }, index, .. } = *self;
        let name = self.name()?;
        let is_selected = match (siblings.current, self.holder) {
            (Some(current), _) => current == index.cast_signed(),
            (None, Holder::ListView) => {
                let mask = cc::LVIS_SELECTED.0.cast_signed() as isize;
                send(window, cc::LVM_GETITEMSTATE, index, mask) != 0
            }
            (None, _) => send(window, wm::LB_GETSEL, index, 0) > 0,
        };
        let is_in_sight = || {
            siblings.near.contains(&index)
                && self
                    .bounds()
                    .zip(siblings.edges)
                    .is_some_and(|(a, b)| a.intersection(b).is_some())
        };
        let states = (siblings.states)
            .with(State::Selected, is_selected)
            .with(State::Offscreen, !siblings.states.has(State::Hidden) && !is_in_sight());
        let role = if self.holder == Holder::Tabs { Role::Tab } else { Role::ListItem };
        Some(Node {
            id: place::below(&self.control.id, index),
            role,
            name,
            value: None,
            range: None,
            states,
        })
    }

    fn select(&self) -> Option<Performed> {
        let Self { control: Control { window, .. }, index, .. } = *self;
        Some(match self.holder {
            Holder::ComboBox => {
                if send(window, wm::CB_SETCURSEL, index, 0) < 0 {
                    return Some(not_selected());
                }
                messages::notify_parent(window, wm::CBN_SELENDOK);
                messages::notify_parent(window, wm::CBN_SELCHANGE)
            }
            Holder::ListBox | Holder::DropDown => {
                let answer = if self.control.style() & MULTIPLE == 0 {
                    send(window, wm::LB_SETCURSEL, index, 0)
                } else {
                    send(window, wm::LB_SETSEL, 0, -1);
                    send(window, wm::LB_SETSEL, 1, index.cast_signed())
                };
                if answer < 0 {
                    return Some(not_selected());
                }
                messages::notify_parent(window, wm::LBN_SELCHANGE)
            }
            Holder::ListView => {
                let remote = Remote::new(window)?;
                let mask = cc::LVIS_SELECTED.0 | cc::LVIS_FOCUSED.0;
                // The largest index means every item.
                for (index, state) in [(usize::MAX, 0), (index, mask)] {
                    let [state, mask] = [state, mask].map(LIST_VIEW_ITEM_STATE_FLAGS);
                    let change = LVITEMW { state, stateMask: mask, ..LVITEMW::default() };
                    if remote.exchange(cc::LVM_SETITEMSTATE, index, &change)? == 0 && state.0 != 0 {
                        return Some(not_selected());
                    }
                }
                Performed::Taken
            }
            Holder::Tabs => messages::trigger(window, cc::TCM_SETCURFOCUS, index, 0),
        })
    }
}

impl Part for Item {
    fn node(&self, _: usize) -> Option<Node> {
        self.node_among(&Siblings::of(&self.control, self.holder))
    }

    fn bounds(&self) -> Option<Rect> {
        let Self { control: Control { window, .. }, index, .. } = *self;
        let area = match self.holder {
            Holder::ComboBox => None,
            Holder::ListBox | Holder::DropDown => messages::list_box_item_area(window, index),
            Holder::ListView => {
                Remote::new(window)?.area(cc::LVM_GETITEMRECT, index, cc::LVIR_LABEL.cast_signed())
            }
            Holder::Tabs => Remote::new(window)?.area(cc::TCM_GETITEMRECT, index, 0),
        };
        messages::on_screen(window, area?)
    }

    fn offers(&self, _: &Node, verb: Verb) -> bool {
        match verb {
            Verb::Select if self.holder == Holder::Tabs => {
                self.control.style() & cc::TCS_BUTTONS.cast_signed() == 0
            }
            Verb::Select => self.holder != Holder::DropDown,
            Verb::ScrollIntoView => self.holder.role() == Role::List,
            _ => false,
        }
    }

    fn perform(&self, verb: Verb, _: &str) -> Result<Performed> {
        if verb == Verb::Select {
            return self.select().ok_or_else(gone);
        }
        let is_view = self.holder == Holder::ListView;
        let message = if is_view { cc::LVM_ENSUREVISIBLE } else { wm::LB_SETTOPINDEX };
        Ok(messages::trigger(self.control.window, message, self.index, 0))
    }
}
