//! The fixture's open windows, which its window procedures must reach without a context.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use controlfreak_fixture::Pane;
use windows::Win32::Foundation::HWND;
use windows::Win32::UI::WindowsAndMessaging::WM_APP;
use windows::core::{PCWSTR, w};

use crate::canvas::Canvas;
use crate::script::Script;

pub(super) const CLASS: PCWSTR = w!("Fixture");

/// There are commands to obey.
pub(super) const WM_COMMANDS_WAITING: u32 = WM_APP;
/// Opens the menu, whose loop must run while nothing is borrowed.
pub(super) const WM_OPEN_MENU: u32 = WM_APP + 1;

/// An open window.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub(super) window: HWND,
    pub(super) field: Option<HWND>,
}

// Window procedures re-enter. Only the script is borrowed across calls, and only by posted messages.
thread_local! {
    pub(super) static SCRIPT: RefCell<Option<Script>> = const { RefCell::new(None) };
    pub(super) static PANES: RefCell<BTreeMap<Pane, Shown>> = const { RefCell::new(BTreeMap::new()) };
    pub(super) static CANVAS: RefCell<Canvas> = RefCell::new(Canvas::plain(Pane::Main));
    pub(super) static MENU_IS_OPEN: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn shown(pane: Pane) -> Option<Shown> {
    PANES.with_borrow(|panes| panes.get(&pane).copied())
}

pub(super) fn pane_of(window: HWND) -> Option<Pane> {
    PANES.with_borrow(|panes| panes.iter().find(|(_, s)| s.window == window).map(|(pane, _)| *pane))
}
