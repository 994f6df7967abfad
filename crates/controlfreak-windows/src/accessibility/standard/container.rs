//! The kinds of standard control that have items.

use controlfreak_core::backend::Role;
use windows::Win32::Foundation::HWND;
use windows::Win32::UI::{Controls as cc, WindowsAndMessaging as wm};

use super::messages::send;
use super::remote::RemoteBuffer;
use crate::window::Window;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    ComboBox,
    ListBox,
    /// The open list of a combo box, which only a click closes properly.
    DropDown,
    ListView,
    Tabs,
}

impl Container {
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
            "syslistview32" => RemoteBuffer::new(window).map(|_| Self::ListView),
            "systabcontrol32" | "_wx_systabctl32" => RemoteBuffer::new(window).map(|_| Self::Tabs),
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

    /// How many cells each item has.
    pub(super) fn columns(self, window: Window) -> usize {
        if self != Self::ListView || window.style().0 & cc::LVS_TYPEMASK != cc::LVS_REPORT {
            return 1;
        }
        let header = Window::new(HWND(send(window, cc::LVM_GETHEADER, 0, 0) as _));
        header.and_then(|it| send(it, cc::HDM_GETITEMCOUNT, 0, 0).try_into().ok()).unwrap_or(1)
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
