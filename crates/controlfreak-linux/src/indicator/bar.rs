//! The bar and the watch for Esc, on a connection and a thread that nothing else can delay.

use std::sync::Arc;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{DesktopEvent, Listener, StopBar};
use parking_lot::Mutex;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::Keycode;

use super::bar_image::draw_bar;
use super::escape::EscapeWatch;
use super::overlay::{Overlay, OverlayFactory};
use super::screen_changes::ScreenChanges;
use crate::screen::displays;
use crate::x11::{EventLoop, Handler, Link};

#[derive(Clone)]
pub(crate) struct Bar {
    events: Arc<EventLoop<State>>,
    /// Outside [`State`], because the listener sets it while the state is locked.
    text: Arc<Mutex<&'static str>>,
}

struct State {
    listener: Listener,
    text: Arc<Mutex<&'static str>>,
    overlays: OverlayFactory,
    escape: EscapeWatch,
    screen_changes: ScreenChanges,
    /// The bar on screen, and the text that it shows.
    shown: Option<(Overlay, &'static str)>,
}

impl Bar {
    pub(crate) fn start(listener: Listener) -> Result<Self> {
        let link = Link::open()?;
        let (text, overlays) = (Arc::new(Mutex::new("")), OverlayFactory::new(&link)?);
        let (escape, screen_changes) = Default::default();
        let state =
            State { listener, text: text.clone(), overlays, escape, screen_changes, shown: None };
        Ok(Self { events: Arc::new(EventLoop::start("x11-bar", link, state)?), text })
    }

    /// Whether any of `keycodes` would count as Esc.
    pub(crate) fn watches_any(&self, keycodes: impl Iterator<Item = Keycode>) -> bool {
        let mut keycodes = keycodes.peekable();
        keycodes.peek().is_some()
            && self.events.latest(|state| keycodes.any(|key| state.escape.watches(key)))
    }

    /// Runs `send` on the connection that it is given, and lets its Esc reach the application.
    pub(crate) fn unwatched(&self, send: impl FnOnce(&Link) -> Result<()>) -> Result<()> {
        self.events.with(|state, link| state.escape.unwatched(link, send))
    }
}

impl StopBar for Bar {
    fn show(&self, text: &'static str) -> Result<()> {
        *self.text.lock() = text;
        self.events.with(|state, link| {
            if state.shown.is_some() {
                return Ok(());
            }
            state.appear(link).inspect_err(|_| drop(state.disappear(link)))
        })
    }

    fn set_text(&self, text: &'static str) {
        *self.text.lock() = text;
        self.events.wake();
    }

    fn hide(&self) {
        // It fails only when the X server has gone, and the bar with it.
        drop(self.events.with(State::disappear));
    }
}

impl State {
    fn appear(&mut self, link: &Link) -> Result<()> {
        ScreenChanges::listen(link, true)?;
        self.escape.start(link)?;
        self.draw(link)
    }

    fn disappear(&mut self, link: &Link) -> Result<()> {
        self.shown.take().map_or(Ok(()), |(overlay, _)| overlay.destroy(link))?;
        ScreenChanges::listen(link, false)?;
        self.escape.stop(link)?;
        link.sync()
    }

    fn draw(&mut self, link: &Link) -> Result<()> {
        let text = *self.text.lock();
        for primary in displays(link)?.iter().filter(|display| display.is_primary) {
            let (pixels, outline) = draw_bar(primary, text)?;
            let overlay = self.overlays.create(link, &pixels)?;
            overlay.trim(link, &outline)?;
            overlay.show(link)?;
            self.shown.replace((overlay, text)).map_or(Ok(()), |(old, _)| old.destroy(link))?;
        }
        Ok(())
    }
}

impl Handler for State {
    fn handle(&mut self, link: &Link, event: Event) -> Result<()> {
        if self.escape.handle(&event) {
            (self.listener)(DesktopEvent::EscapePressed);
        }
        self.screen_changes.handle(link, &event);
        Ok(())
    }

    fn follow_up(&mut self, link: &Link) -> Result<Option<Duration>> {
        let Some(&(_, words)) = self.shown.as_ref() else { return Ok(None) };
        self.escape.follow_up(link)?;
        if self.screen_changes.take_display_change() || words != *self.text.lock() {
            self.draw(link)?;
        }
        self.screen_changes
            .keep_on_top(|| self.shown.iter().try_for_each(|(overlay, _)| overlay.raise(link)))
    }

    fn recover(&mut self, link: &Link) -> Result<()> {
        if self.shown.is_some() { self.appear(link) } else { self.disappear(link) }
    }
}
