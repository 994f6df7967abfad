//! The [panel](controlfreak_fixture::panel) in standard Win32 controls. Its arguments are font files to load.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::mpsc;
use std::{env, process, thread};

use anyhow::Result;
use controlfreak_fixture::panel::{Control, Kind, Report, SIZE, STAMP_SIZE, Scene, TITLE};
use windows::Win32::Foundation::{COLORREF, HWND, LPARAM, LRESULT, POINT, WPARAM};
use windows::Win32::Graphics::Gdi::{self as gdi, HBRUSH, HFONT};
use windows::Win32::UI::Controls::{InitCommonControls, PBM_STEPIT};
use windows::Win32::UI::HiDpi::GetDpiForSystem;
use windows::Win32::UI::Input::KeyboardAndMouse::SetFocus;
use windows::Win32::UI::WindowsAndMessaging::{self as wm, MSG, WINDOW_EX_STYLE, WINDOW_STYLE};
use windows::core::{HSTRING, PCWSTR, h};

use crate::win32::send;

/// Without it, a static control passes clicks on to its parent.
const SS_NOTIFY: u32 = 0x100;
const FRAME_MILLISECONDS: u32 = 50;

/// Each with the last character that it is for. Wine does not fall back from one font to another.
const FONTS: [(&str, char); 3] =
    [("Arial", '\u{7F}'), ("DejaVu Sans", '\u{2E7F}'), ("Noto Sans CJK SC", char::MAX)];

struct Panel {
    window: HWND,
    swatch: HWND,
    fonts: [(HFONT, char); 3],
    controls: HashMap<String, HWND>,
    scene: Scene,
    held_back: Option<Scene>,
    pointer: POINT,
}

pub(crate) fn run() -> Result<()> {
    let mut panel = Panel::open()?;
    let (sender, scenes) = mpsc::channel::<Scene>();
    let window = panel.window.0 as usize;
    thread::spawn(move || {
        let lines = io::stdin().lines().map_while(io::Result::ok);
        for scene in lines.map_while(|line| serde_json::from_str(&line).ok()) {
            _ = sender.send(scene);
            let window = Some(HWND(window as _));
            // SAFETY: takes no pointer.
            _ = unsafe { wm::PostMessageW(window, wm::WM_APP, WPARAM(0), LPARAM(0)) };
        }
        process::exit(0);
    });
    let mut message = MSG::default();
    // SAFETY: `message` outlives the call.
    while unsafe { wm::GetMessageW(&raw mut message, None, 0, 0) }.as_bool() {
        match message.message {
            wm::WM_APP => panel.accept(scenes.recv()?)?,
            _ => panel.handle(&message)?,
        }
        // SAFETY: `message` outlives the calls.
        unsafe {
            _ = wm::TranslateMessage(&raw const message);
            wm::DispatchMessageW(&raw const message);
        }
    }
    Ok(())
}

impl Panel {
    fn open() -> Result<Self> {
        for file in env::args_os().skip(2) {
            // SAFETY: the string outlives the call.
            unsafe { gdi::AddFontResourceExW(&HSTRING::from(file), gdi::FR_PRIVATE, None) };
        }
        // SAFETY: takes no pointer.
        let grey = unsafe {
            _ = wm::SetProcessDPIAware();
            InitCommonControls();
            gdi::GetSysColorBrush(gdi::COLOR_BTNFACE)
        };
        let fonts = FONTS.map(|(face, last)| (font(face), last));
        register(h!("Panel"), grey);
        register(h!("Overlay"), brush([255, 243, 196]));
        register(h!("Swatch"), brush([0; 3]));
        let window = create("Panel", TITLE, wm::WS_OVERLAPPEDWINDOW, None)?;
        let swatch = create("Swatch", "", wm::WS_CHILD | wm::WS_VISIBLE, Some(window))?;
        let [width, height, side] = [SIZE.0, SIZE.1, STAMP_SIZE].map(u32::cast_signed);
        // The rest is for the frame.
        place(window, [40, 20, width + 10, height + 30])?;
        place(swatch, [0, 0, side, side])?;
        // SAFETY: takes no pointer.
        _ = unsafe { wm::ShowWindow(window, wm::SW_SHOW) };
        let (controls, scene, held_back, pointer) = Default::default();
        Ok(Self { window, swatch, fonts, controls, scene, held_back, pointer })
    }

    fn accept(&mut self, scene: Scene) -> Result<()> {
        self.held_back = None;
        if scene.on_hover {
            self.held_back = Some(scene);
        } else {
            self.show(scene)?;
        }
        report(&Report::Accepted)
    }

    fn handle(&mut self, message: &MSG) -> Result<()> {
        match message.message {
            wm::WM_MOUSEMOVE if message.pt != self.pointer => {
                self.pointer = message.pt;
                self.held_back.take().map_or(Ok(()), |scene| self.show(scene))
            }
            wm::WM_LBUTTONDOWN => self.pressed(message.hwnd),
            wm::WM_LBUTTONDBLCLK => {
                self.pressed(message.hwnd)?;
                report(&Report::Repeat { count: 2 })
            }
            wm::WM_LBUTTONUP => report(&Report::Release),
            wm::WM_MOUSEWHEEL => {
                let up = u16::try_from(message.wParam.0 >> 16 & 0xFFFF)?.cast_signed();
                report(&Report::Wheel { distance: -i32::from(up) })
            }
            wm::WM_TIMER => {
                send(message.hwnd, PBM_STEPIT, 0, std::ptr::null::<()>());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn pressed(&self, window: HWND) -> Result<()> {
        let id = self.controls.iter().find(|(_, it)| **it == window).map(|(id, _)| id.clone());
        report(&Report::Press { id, stamp: self.scene.stamp })
    }

    fn show(&mut self, scene: Scene) -> Result<()> {
        let is_gone = |id: &String, _: &mut HWND| scene.controls.iter().all(|it| it.id != *id);
        for (_, window) in self.controls.extract_if(is_gone) {
            // SAFETY: takes no pointer. It fails if the parent has gone first.
            _ = unsafe { wm::DestroyWindow(window) };
        }
        for control in &scene.controls {
            let scroll = |scene: &Scene| {
                let parent =
                    scene.controls.iter().find(|it| Some(&it.id) == control.parent.as_ref());
                parent.map_or(0, |parent| parent.scroll)
            };
            if !self.scene.controls.contains(control) || scroll(&scene) != scroll(&self.scene) {
                self.update(control, scroll(&scene))?;
            }
        }
        let focus = scene.focus.as_ref().map_or(self.window, |id| self.controls[id]);
        let now = gdi::RDW_UPDATENOW | gdi::RDW_ALLCHILDREN | gdi::RDW_INVALIDATE | gdi::RDW_ERASE;
        // SAFETY: the class's brush is replaced before the old one is deleted.
        unsafe {
            _ = SetFocus(Some(focus));
            // Each control paints by itself, so the stamp comes last.
            _ = gdi::RedrawWindow(Some(self.window), None, None, now);
            let stamp = brush(scene.stamp).0 as isize;
            let old = wm::SetClassLongPtrW(self.swatch, wm::GCLP_HBRBACKGROUND, stamp);
            _ = gdi::DeleteObject(gdi::HGDIOBJ(old as _));
            _ = gdi::RedrawWindow(Some(self.swatch), None, None, now);
        }
        self.scene = scene;
        Ok(())
    }

    fn update(&mut self, control: &Control, scroll: i32) -> Result<()> {
        if !self.controls.contains_key(&control.id) {
            self.controls.insert(control.id.clone(), self.add(control)?);
        }
        let (window, bounds) = (self.controls[&control.id], control.bounds);
        let [width, height] = [bounds.width, bounds.height].map(u32::cast_signed);
        place(window, [bounds.left, bounds.top - scroll, width, height])?;
        let has_text = |(_, last): &&(HFONT, char)| control.text.chars().all(|it| it <= *last);
        let font = self.fonts.iter().find(has_text).map_or(0, |(font, _)| font.0 as usize);
        send(window, wm::WM_SETFONT, font, std::ptr::null::<()>());
        // SAFETY: the string outlives the call.
        Ok(unsafe { wm::SetWindowTextW(window, &HSTRING::from(&control.text)) }?)
    }

    fn add(&self, control: &Control) -> Result<HWND> {
        let (class, style) = match control.kind {
            Kind::Button => ("Button", wm::WS_TABSTOP),
            Kind::Label => ("Static", WINDOW_STYLE(SS_NOTIFY)),
            Kind::Field => ("Edit", wm::WS_TABSTOP | wm::WS_BORDER),
            Kind::Group | Kind::Pane => ("Panel", wm::WS_CLIPCHILDREN),
            Kind::Overlay => ("Overlay", wm::WS_CLIPCHILDREN),
            Kind::Animation => ("msctls_progress32", WINDOW_STYLE(0)),
        };
        let parent = control.parent.as_ref().map_or(self.window, |id| self.controls[id]);
        let style = style | wm::WS_CHILD | wm::WS_VISIBLE | wm::WS_CLIPSIBLINGS;
        let window = create(class, "", style, Some(parent))?;
        if control.kind == Kind::Overlay {
            // SAFETY: takes no pointer.
            unsafe {
                wm::SetWindowPos(window, Some(wm::HWND_TOP), 0, 0, 0, 0, wm::SWP_NOACTIVATE)
            }?;
        } else if control.kind == Kind::Animation {
            // SAFETY: there is no callback.
            unsafe { wm::SetTimer(Some(window), 1, FRAME_MILLISECONDS, None) };
        }
        Ok(window)
    }
}

fn report(report: &Report) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(report)?)?)
}

fn scaled(length: i32) -> i32 {
    // SAFETY: takes no argument.
    length * unsafe { GetDpiForSystem() }.cast_signed() / 96
}

fn font(face: &str) -> HFONT {
    let mut font = gdi::LOGFONTW { lfHeight: -scaled(13), ..Default::default() };
    font.lfFaceName[..face.len()].copy_from_slice(&HSTRING::from(face));
    // SAFETY: `font` outlives the call.
    unsafe { gdi::CreateFontIndirectW(&raw const font) }
}

fn brush([red, green, blue]: [u8; 3]) -> HBRUSH {
    // SAFETY: takes no pointer.
    unsafe { gdi::CreateSolidBrush(COLORREF(u32::from_le_bytes([red, green, blue, 0]))) }
}

fn place(window: HWND, bounds: [i32; 4]) -> Result<()> {
    let [left, top, width, height] = bounds.map(scaled);
    // SAFETY: takes no pointer.
    Ok(unsafe { wm::MoveWindow(window, left, top, width, height, false) }?)
}

fn create(class: &str, text: &str, style: WINDOW_STYLE, parent: Option<HWND>) -> Result<HWND> {
    let (class, text, plain) = (HSTRING::from(class), HSTRING::from(text), WINDOW_EX_STYLE(0));
    // SAFETY: the strings outlive the call.
    Ok(unsafe {
        wm::CreateWindowExW(plain, &class, &text, style, 0, 0, 0, 0, parent, None, None, None)
    }?)
}

fn register(class: &'static HSTRING, background: HBRUSH) {
    // SAFETY: the name is static.
    unsafe {
        wm::RegisterClassW(&wm::WNDCLASSW {
            style: wm::CS_DBLCLKS,
            lpfnWndProc: Some(procedure),
            lpszClassName: PCWSTR(class.as_ptr()),
            hbrBackground: background,
            ..Default::default()
        });
    }
}

extern "system" fn procedure(window: HWND, message: u32, first: WPARAM, second: LPARAM) -> LRESULT {
    // SAFETY: passes on what Windows gave.
    unsafe { wm::DefWindowProcW(window, message, first, second) }
}
