//! The bar. It lives in the server on a thread of its own, so it outlasts any helper.

use std::time::Duration;

use controlfreak_core::backend::{Display, Listener, StopBar};
use controlfreak_core::indicator::bar_bounds;
use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use windows::Win32::UI::WindowsAndMessaging::WS_VISIBLE;
use windows::core::HSTRING;

use super::escape::EscapeWatch;
use super::pane::{Blending, Pane, await_composition};
use super::probe::Exclusion;
use super::{CLASS_NAME, Upkeep, lettering};
use crate::pump::{Pump, Resident};
use crate::screen;
use crate::window::Window;

const TITLE: &str = "ControlFreak bar";

pub(crate) struct SessionBar {
    stage: Pump<Stage>,
    /// On a second thread, since a keyboard hook must never wait for drawing.
    escape: Pump<EscapeWatch>,
    /// The words on show. It is never locked across a wait.
    showing: Mutex<Option<&'static str>>,
}

impl SessionBar {
    pub(crate) fn new(listener: Listener) -> Result<Self> {
        let stage = || {
            Ok(Stage {
                wanted: None,
                drawing: None,
                exclusion: Exclusion::Untried,
                upkeep: Upkeep::new(),
            })
        };
        Ok(Self {
            stage: Pump::start("The session bar", stage)?,
            escape: Pump::start("The watch for Esc", || Ok(EscapeWatch::new(listener)))?,
            showing: Mutex::new(None),
        })
    }

    fn put_up(&self, text: &'static str) -> Result<()> {
        self.escape.call(EscapeWatch::arm)??;
        self.stage.call(move |stage| stage.show(text))?
    }
}

impl StopBar for SessionBar {
    fn show(&self, text: &'static str) -> Result<()> {
        if self.showing.lock().replace(text) == Some(text) {
            return Ok(());
        }
        self.put_up(text).inspect_err(|_| self.hide())
    }

    fn set_text(&self, text: &'static str) {
        if let Some(showing) = &mut *self.showing.lock() {
            *showing = text;
            // The old words stay if the new cannot be drawn.
            self.stage.post(move |stage| _ = stage.show(text));
        }
    }

    fn hide(&self) {
        if self.showing.lock().take().is_some() {
            self.stage.post(Stage::hide);
            _ = self.escape.call(EscapeWatch::disarm);
        }
    }
}

/// The bar of whichever server shows one.
pub(super) fn on_screen() -> Option<Window> {
    Window::of_class(None, &HSTRING::from(CLASS_NAME))
        .find(|pane| pane.style().contains(WS_VISIBLE) && pane.title() == TITLE)
}

struct Stage {
    wanted: Option<&'static str>,
    drawing: Option<Drawing>,
    exclusion: Exclusion,
    upkeep: Upkeep,
}

struct Drawing {
    primary: Display,
    text: &'static str,
    excluded_by: Option<Blending>,
    pane: Pane,
}

impl Stage {
    fn show(&mut self, text: &'static str) -> Result<()> {
        let is_appearing = self.wanted.replace(text).is_none();
        self.refresh(text, is_appearing)?;
        await_composition();
        Ok(())
    }

    fn refresh(&mut self, text: &'static str, is_appearing: bool) -> Result<()> {
        let primary = screen::displays()?.into_iter().find(|display| display.is_primary);
        let primary = primary.ok_or_else(|| Error::no_desktop("There is no display."))?;
        let fitting = self.drawing.as_ref().filter(|drawing| drawing.primary == primary);
        if fitting.is_none() {
            self.exclusion = Exclusion::Untried;
        }
        let excluded_by = match fitting {
            Some(drawing) if !is_appearing => drawing.excluded_by,
            _ => self.exclusion.blending(bar_bounds(&primary, 0).origin()),
        };
        if let Some(drawing) = fitting.filter(|it| (it.text, it.excluded_by) == (text, excluded_by))
        {
            drawing.pane.raise(None);
            return drawing.pane.show();
        }
        let strip = lettering::draw_bar(&primary, text)?;
        let pane =
            Pane::new(TITLE, &strip, excluded_by).or_else(|_| Pane::new(TITLE, &strip, None))?;
        pane.show()?;
        self.drawing = Some(Drawing { primary, text, excluded_by, pane });
        Ok(())
    }

    fn hide(&mut self) {
        self.wanted = None;
        if let Some(drawing) = &self.drawing {
            drawing.pane.hide();
        }
    }
}

impl Resident for Stage {
    fn tick(&mut self) -> Option<Duration> {
        let text = self.wanted?;
        if self.upkeep.is_due() {
            // What fails while the displays are changing is tried again next time.
            _ = self.refresh(text, false);
        }
        Some(self.upkeep.remaining())
    }
}
