//! Opening and arranging windows.

use anyhow::{Context, Result};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_fixture::{FIELD, Pane, PaneState, Spec, State};
use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{ClientToScreen, InvalidateRect, UpdateWindow};
use windows::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows::Win32::UI::Controls::EM_SETLIMITTEXT;
use windows::Win32::UI::Input::KeyboardAndMouse::{
    EnableWindow, SetFocus, SwapMouseButton, VK_CAPITAL,
};
use windows::Win32::UI::WindowsAndMessaging::{self as wm, WINDOW_EX_STYLE, WINDOW_STYLE};
use windows::core::{HSTRING, w};

use super::input;
use super::state::{CANVAS, CLASS, MENU_IS_OPEN, PANES, Shown, WM_OPEN_MENU, shown};
use crate::canvas::Canvas;
use crate::script::Toolkit;

pub(super) struct Win32 {
    pub(super) dialog_procedure: wm::DLGPROC,
}

impl Toolkit for Win32 {
    fn open(&mut self, pane: Pane, spec: &Spec) -> Result<()> {
        let window = match pane.owner() {
            Some(owner) => create_dialog(window(owner)?, self.dialog_procedure)?,
            None => create_window(spec)?,
        };
        let field = spec.has_field.then(|| create_field(window)).transpose()?;
        PANES.with_borrow_mut(|panes| panes.insert(pane, Shown { window, field }));
        if pane == Pane::Main {
            CANVAS.set(Canvas::plain(pane));
        }
        self.retitle(pane, &spec.title)?;
        self.place(pane, spec.bounds)?;
        // SAFETY: the window is this thread's own.
        unsafe {
            let _ = wm::ShowWindow(window, wm::SW_SHOW);
            let _ = UpdateWindow(window);
        }
        self.focus(pane)
    }

    fn open_extra(&mut self, spec: &Spec) -> Result<()> {
        let window = create_window(spec)?;
        // SAFETY: the window is this thread's own, and copies the text.
        unsafe {
            wm::SetWindowTextW(window, &HSTRING::from(&spec.title))?;
            let _ = wm::ShowWindow(window, wm::SW_SHOWNOACTIVATE);
        }
        Ok(())
    }

    fn close(&mut self, pane: Pane) -> Result<()> {
        let closing = window(pane)?;
        PANES.with_borrow_mut(|panes| panes.remove(&pane));
        // SAFETY: the windows are this thread's own.
        unsafe {
            if let Some(owner) = pane.owner() {
                let _ = EnableWindow(window(owner)?, true);
            }
            Ok(wm::DestroyWindow(closing)?)
        }
    }

    fn place(&mut self, pane: Pane, bounds: Rect) -> Result<()> {
        let window = window(pane)?;
        let (client, mut outer) = (client_area(window)?, RECT::default());
        // SAFETY: the window is this thread's own, and `outer` is writable.
        unsafe {
            wm::GetWindowRect(window, &raw mut outer)?;
            let left = outer.left + bounds.left - client.left;
            let top = outer.top + bounds.top - client.top;
            let width = outer.right + bounds.right() - client.right() - left;
            let height = outer.bottom + bounds.bottom() - client.bottom() - top;
            let flags = wm::SWP_NOZORDER | wm::SWP_NOACTIVATE;
            Ok(wm::SetWindowPos(window, None, left, top, width, height, flags)?)
        }
    }

    fn focus(&mut self, pane: Pane) -> Result<()> {
        let Shown { window, field } = shown(pane).context("the window is not open")?;
        // SAFETY: these calls take any handle or thread, and the queues are parted again.
        unsafe {
            if !wm::SetForegroundWindow(window).as_bool() {
                // Windows refuses a background process, unless it shares the foreground's queue.
                let in_front = wm::GetWindowThreadProcessId(wm::GetForegroundWindow(), None);
                let _ = AttachThreadInput(GetCurrentThreadId(), in_front, true);
                let _ = wm::SetForegroundWindow(window);
                let _ = AttachThreadInput(GetCurrentThreadId(), in_front, false);
            }
            let _ = SetFocus(Some(field.unwrap_or(window)));
        }
        Ok(())
    }

    fn minimize(&mut self, pane: Pane) -> Result<()> {
        // SAFETY: the window is this thread's own.
        let _ = unsafe { wm::ShowWindow(window(pane)?, wm::SW_MINIMIZE) };
        Ok(())
    }

    fn retitle(&mut self, pane: Pane, title: &str) -> Result<()> {
        // SAFETY: the window is this thread's own, and copies the text.
        Ok(unsafe { wm::SetWindowTextW(window(pane)?, &HSTRING::from(title)) }?)
    }

    fn erase(&mut self, pane: Pane) -> Result<()> {
        let field = shown(pane).and_then(|shown| shown.field).context("there is no such field")?;
        // SAFETY: the field is this thread's own, and copies the text.
        Ok(unsafe { wm::SetWindowTextW(field, w!("")) }?)
    }

    fn open_menu(&mut self, corner: Point) -> Result<()> {
        let main = window(Pane::Main)?;
        let Point { x, y } = corner.offset_by(client_area(main)?.origin());
        let (x, y) = (WPARAM((x as isize).cast_unsigned()), LPARAM(y as isize));
        // SAFETY: the message carries no pointer.
        Ok(unsafe { wm::PostMessageW(Some(main), WM_OPEN_MENU, x, y) }?)
    }

    fn draw(&mut self, change: impl FnOnce(&mut Canvas) -> Result<()>) -> Result<()> {
        CANVAS.with_borrow_mut(change)?;
        let main = window(Pane::Main)?;
        // SAFETY: the window is this thread's own.
        unsafe {
            InvalidateRect(Some(main), None, false).ok()?;
            Ok(UpdateWindow(main).ok()?)
        }
    }

    fn swap_buttons(&mut self, swapped: bool) -> Result<()> {
        // SAFETY: the call takes only a flag.
        let _ = unsafe { SwapMouseButton(swapped) };
        Ok(())
    }

    fn state(&mut self) -> Result<State> {
        let mut pointer = POINT::default();
        // SAFETY: `pointer` is writable.
        unsafe { wm::GetCursorPos(&raw mut pointer) }?;
        let panes = PANES.with_borrow(Clone::clone).into_iter();
        Ok(State {
            panes: panes
                .map(|(pane, shown)| Ok((pane, describe(shown)?)))
                .collect::<Result<_>>()?,
            menu_is_open: MENU_IS_OPEN.get(),
            pointer: Point::new(pointer.x, pointer.y),
            held: input::held(),
            caps_lock: input::key_state(VK_CAPITAL) & 1 == 1,
        })
    }
}

fn window(pane: Pane) -> Result<HWND> {
    Ok(shown(pane).with_context(|| format!("{pane:?} is not open"))?.window)
}

fn create_window(spec: &Spec) -> Result<HWND> {
    let style =
        wm::WS_CLIPCHILDREN | if spec.has_frame { wm::WS_OVERLAPPEDWINDOW } else { wm::WS_POPUP };
    let extended =
        wm::WS_EX_APPWINDOW | if spec.is_topmost { wm::WS_EX_TOPMOST } else { WINDOW_EX_STYLE(0) };
    let Point { x, y } = spec.bounds.origin();
    // SAFETY: the class is registered, and no pointer is passed.
    Ok(unsafe {
        wm::CreateWindowExW(extended, CLASS, None, style, x, y, 300, 200, None, None, None, None)
    }?)
}

fn create_dialog(owner: HWND, procedure: wm::DLGPROC) -> Result<HWND> {
    /// A template with no menu, class, title or controls.
    #[repr(C, align(4))]
    struct Template(wm::DLGTEMPLATE, [u16; 3]);

    let style = (wm::WS_POPUP | wm::WS_CAPTION | wm::WS_SYSMENU | wm::WS_CLIPCHILDREN).0;
    let template =
        Template(wm::DLGTEMPLATE { style, cx: 100, cy: 100, ..Default::default() }, [0; 3]);
    let template = (&raw const template).cast();
    // SAFETY: the template is complete and outlives the call, and `owner` is this thread's own.
    unsafe {
        let _ = EnableWindow(owner, false);
        Ok(wm::CreateDialogIndirectParamW(None, template, Some(owner), procedure, LPARAM(0))?)
    }
}

fn create_field(parent: HWND) -> Result<HWND> {
    let editing = wm::ES_MULTILINE | wm::ES_AUTOVSCROLL | wm::ES_AUTOHSCROLL | wm::ES_WANTRETURN;
    let style = wm::WS_CHILD | wm::WS_VISIBLE | WINDOW_STYLE(editing.cast_unsigned());
    let (x, y, width, height) =
        (FIELD.left, FIELD.top, FIELD.width.cast_signed(), FIELD.height.cast_signed());
    let (extended, class, parent) = (WINDOW_EX_STYLE(0), w!("EDIT"), Some(parent));
    // SAFETY: `parent` is this thread's own, and no pointer is passed.
    unsafe {
        let field = wm::CreateWindowExW(
            extended, class, None, style, x, y, width, height, parent, None, None, None,
        )?;
        wm::SendMessageW(field, EM_SETLIMITTEXT, None, None);
        Ok(field)
    }
}

fn client_area(window: HWND) -> Result<Rect> {
    let (mut size, mut corner) = (RECT::default(), POINT::default());
    // SAFETY: both structures are writable.
    unsafe {
        wm::GetClientRect(window, &raw mut size)?;
        ClientToScreen(window, &raw mut corner).ok()?;
    }
    Ok(Rect::new(corner.x, corner.y, size.right.unsigned_abs(), size.bottom.unsigned_abs()))
}

fn describe(Shown { window, field }: Shown) -> Result<PaneState> {
    // SAFETY: the windows are this thread's own, and the text's buffer carries its length.
    unsafe {
        let text = field.map_or_else(String::new, |field| {
            let mut units = vec![0; wm::GetWindowTextLengthW(field).unsigned_abs() as usize + 1];
            let length = wm::GetWindowTextW(field, &mut units).unsigned_abs() as usize;
            String::from_utf16_lossy(&units[..length]).replace("\r\n", "\n")
        });
        Ok(PaneState {
            handle: window.0 as u64,
            bounds: client_area(window)?,
            is_focused: wm::GetForegroundWindow() == window,
            is_minimized: wm::IsIconic(window).as_bool(),
            text,
        })
    }
}
