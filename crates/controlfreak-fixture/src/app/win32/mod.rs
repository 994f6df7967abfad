//! The fixture on Windows. Everything here runs on one thread.

#![expect(unsafe_code, reason = "Win32 is a C interface")]

mod census;
mod errands;
mod input;
mod procedure;
mod windows;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::process;

use ::windows::Win32::Foundation::{HWND, LPARAM, WPARAM};
use ::windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use ::windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DispatchMessageW, GA_ROOT, GetAncestor, GetMessageW, IDC_ARROW, LoadCursorW,
    MSG, PostMessageW, RegisterClassW, TranslateMessage, WINDOW_EX_STYLE, WM_APP, WM_KEYDOWN,
    WNDCLASSW, WS_POPUP,
};
use ::windows::core::{PCWSTR, w};
use anyhow::Result;
use controlfreak_fixture::{Event, Pane};

use self::windows::Win32;
use crate::canvas::Canvas;
use crate::script::Script;

const CLASS: PCWSTR = w!("Fixture");

/// There are commands to obey.
const WM_ORDERS: u32 = WM_APP;
/// Opens the menu, whose loop must run while nothing is borrowed.
const WM_OPEN_MENU: u32 = WM_APP + 1;

/// An open window.
#[derive(Clone, Copy)]
struct Shown {
    window: HWND,
    field: Option<HWND>,
}

// Window procedures re-enter. Only the script is borrowed across calls, and only by posted messages.
thread_local! {
    static SCRIPT: RefCell<Option<Script>> = const { RefCell::new(None) };
    static PANES: RefCell<BTreeMap<Pane, Shown>> = const { RefCell::new(BTreeMap::new()) };
    static CANVAS: RefCell<Canvas> = RefCell::new(Canvas::plain(Pane::Main));
    static MENU_IS_OPEN: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn run() -> Result<()> {
    if let [_, errand, arguments @ ..] = &std::env::args().collect::<Vec<_>>()[..] {
        return errands::run(errand, arguments);
    }
    // SAFETY: the class refers only to a static name and to a procedure of the right type.
    let doorbell = unsafe {
        SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)?;
        RegisterClassW(&WNDCLASSW {
            lpfnWndProc: Some(procedure::for_windows),
            hCursor: LoadCursorW(None, IDC_ARROW)?,
            lpszClassName: CLASS,
            ..WNDCLASSW::default()
        });
        let style = WINDOW_EX_STYLE::default();
        CreateWindowExW(style, CLASS, None, WS_POPUP, 0, 0, 0, 0, None, None, None, None)?
    };
    let doorbell = doorbell.0 as usize;
    SCRIPT.set(Some(Script::start(move || {
        // SAFETY: the message carries no pointer.
        unsafe { PostMessageW(Some(HWND(doorbell as _)), WM_ORDERS, WPARAM(0), LPARAM(0)) }
            .expect("the queue has room");
    })));

    let mut message = MSG::default();
    // SAFETY: `message` is writable.
    while unsafe { GetMessageW(&raw mut message, None, 0, 0) }.as_bool() {
        // SAFETY: any handle may be asked about.
        let window = unsafe { GetAncestor(message.hwnd, GA_ROOT) };
        let received = pane_of(window).zip(input::decode(&message, window));
        if message.message == WM_KEYDOWN {
            with_script(|script| {
                script.dawdle();
                Ok(())
            });
        }
        if let Some((pane, event)) = received {
            receive(pane, event);
        }
        // SAFETY: the message is as the system delivered it.
        unsafe {
            let _ = TranslateMessage(&raw const message);
            DispatchMessageW(&raw const message);
        }
    }
    Ok(())
}

fn receive(pane: Pane, event: Event) {
    with_script(|script| script.receive(pane, event, &mut Win32));
}

/// An error cannot be returned through a window procedure, so it ends the process.
#[expect(clippy::print_stderr, reason = "the test that started the fixture shows this")]
fn with_script(work: impl FnOnce(&mut Script) -> Result<()>) {
    if let Some(Err(error)) = SCRIPT.with_borrow_mut(|script| script.as_mut().map(work)) {
        eprintln!("{error:?}");
        process::exit(1);
    }
}

fn shown(pane: Pane) -> Option<Shown> {
    PANES.with_borrow(|panes| panes.get(&pane).copied())
}

fn pane_of(window: HWND) -> Option<Pane> {
    PANES.with_borrow(|panes| panes.iter().find(|(_, s)| s.window == window).map(|(pane, _)| *pane))
}
