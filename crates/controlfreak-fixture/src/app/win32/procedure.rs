//! The messages that the fixture's windows and dialogs answer.

use std::cell::Cell;
use std::process;

use anyhow::Result;
use controlfreak_fixture::{Event, MENU_ITEMS, Pane};
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{
    BITMAPINFO, BITMAPINFOHEADER, BeginPaint, DIB_RGB_COLORS, EndPaint, HDC, InvalidateRect,
    PAINTSTRUCT, SetDIBitsToDevice,
};
use windows::Win32::UI::Input::KeyboardAndMouse::SetFocus;
use windows::Win32::UI::WindowsAndMessaging::{
    self as wm, AppendMenuW, CreatePopupMenu, DefWindowProcW, DestroyMenu, GetClientRect,
    KillTimer, SetTimer, TrackPopupMenu,
};
use windows::core::HSTRING;

use super::state::{
    CANVAS, MENU_IS_OPEN, SCRIPT, WM_COMMANDS_WAITING, WM_OPEN_MENU, pane_of, shown,
};
use super::windows::Win32;
use crate::canvas::Canvas;
use crate::script::{Script, Toolkit};

pub(super) extern "system" fn for_windows(
    window: HWND,
    message: u32,
    w: WPARAM,
    l: LPARAM,
) -> LRESULT {
    if answer(window, message, w, l) {
        return LRESULT(0);
    }
    // SAFETY: the message is as the system delivered it.
    unsafe { DefWindowProcW(window, message, w, l) }
}

pub(super) extern "system" fn for_dialogs(
    window: HWND,
    message: u32,
    w: WPARAM,
    l: LPARAM,
) -> isize {
    answer(window, message, w, l).into()
}

fn toolkit() -> Win32 {
    Win32 { dialog_procedure: Some(for_dialogs) }
}

pub(super) fn receive(pane: Pane, event: Event) {
    with_script(|script| script.receive(pane, event, &mut toolkit()));
}

/// An error cannot be returned through a window procedure, so it ends the process.
#[expect(clippy::print_stderr, reason = "the test that started the fixture shows this")]
pub(super) fn with_script(work: impl FnOnce(&mut Script) -> Result<()>) {
    if let Some(Err(error)) = SCRIPT.with_borrow_mut(|script| script.as_mut().map(work)) {
        eprintln!("{error:?}");
        process::exit(1);
    }
}

thread_local! {
    static TIMER_IS_SET: Cell<bool> = const { Cell::new(false) };
}

/// Returns whether the message has been dealt with.
fn answer(window: HWND, message: u32, w: WPARAM, l: LPARAM) -> bool {
    // SAFETY: `window` is this thread's own, and `WM_PRINTCLIENT` carries a device context.
    unsafe {
        match (message, pane_of(window)) {
            // Commands must run after pending input. A posted message overtakes input, but a timer
            // fires only when the queue is empty. Setting a running timer would restart it, so
            // frequent commands would never run.
            (WM_COMMANDS_WAITING, _) => {
                if !TIMER_IS_SET.replace(true) {
                    SetTimer(Some(window), 1, 1, None);
                }
            }
            (wm::WM_TIMER, None) => {
                let _ = KillTimer(Some(window), 1);
                TIMER_IS_SET.set(false);
                with_script(|script| script.run_commands(&mut toolkit()));
            }
            (WM_OPEN_MENU, Some(pane)) => run_menu(pane, window, w.0.cast_signed(), l.0),
            (wm::WM_PAINT, Some(pane)) => {
                let mut painting = PAINTSTRUCT::default();
                paint(pane, window, BeginPaint(window, &raw mut painting));
                let _ = EndPaint(window, &raw const painting);
            }
            (wm::WM_PRINTCLIENT, Some(pane)) => paint(pane, window, HDC(w.0 as _)),
            (wm::WM_SIZE, _) => drop(InvalidateRect(Some(window), None, false)),
            (wm::WM_SETFOCUS, Some(pane)) => {
                let _ = SetFocus(Some(shown(pane).and_then(|shown| shown.field).unwrap_or(window)));
            }
            (wm::WM_CLOSE, Some(pane)) => drop(toolkit().close(pane)),
            // Alt alone would put the window in its menu loop, which takes the keys that follow.
            (wm::WM_SYSCOMMAND, _) if w.0 & 0xfff0 == wm::SC_KEYMENU as usize => {}
            _ => return false,
        }
    }
    true
}

fn paint(pane: Pane, window: HWND, context: HDC) {
    let mut client = RECT::default();
    // SAFETY: `client` is writable.
    let _ = unsafe { GetClientRect(window, &raw mut client) };
    let (width, height) = (client.right.unsigned_abs(), client.bottom.unsigned_abs());
    let frame = match pane {
        Pane::Main => CANVAS.with_borrow(|canvas| canvas.render(width, height)),
        _ => Canvas::plain(pane).render(width, height),
    };
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>().try_into().expect("a small structure"),
        biWidth: client.right,
        biHeight: -client.bottom,
        biPlanes: 1,
        biBitCount: 32,
        ..BITMAPINFOHEADER::default()
    };
    let info = BITMAPINFO { bmiHeader: header, ..BITMAPINFO::default() };
    let pixels = frame.bytes().as_ptr().cast();
    // SAFETY: `info` describes exactly the pixels of `frame`.
    unsafe {
        SetDIBitsToDevice(
            context,
            0,
            0,
            width,
            height,
            0,
            0,
            0,
            height,
            pixels,
            &raw const info,
            DIB_RGB_COLORS,
        );
    }
}

fn run_menu(pane: Pane, window: HWND, x: isize, y: isize) {
    let [x, y] = [x, y].map(|value| value.try_into().expect("a screen position"));
    MENU_IS_OPEN.set(true);
    // SAFETY: the menu is made and destroyed here, and copies its labels.
    let choice = unsafe {
        let menu = CreatePopupMenu().expect("a menu");
        for (id, label) in (1..).zip(MENU_ITEMS) {
            AppendMenuW(menu, wm::MF_STRING, id, &HSTRING::from(label)).expect("a menu item");
        }
        let choice =
            TrackPopupMenu(menu, wm::TPM_RETURNCMD | wm::TPM_NOANIMATION, x, y, None, window, None);
        let _ = DestroyMenu(menu);
        choice.0
    };
    MENU_IS_OPEN.set(false);
    if let Ok(item) = usize::try_from(choice - 1) {
        receive(pane, Event::MenuChoice(item));
    }
}
