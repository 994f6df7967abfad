//! The glow helper's painter.

use std::time::Duration;

use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::indicator::{GlowStyle, Palette, glow_strips};
use controlfreak_core::{Error, Result};
use controlfreak_helper::{Painter, Scene, Waker};

use super::pane::{Blending, Pane, await_composition};
use super::probe::Exclusion;
use super::{Upkeep, bar};
use crate::pump::{Wake, dispatch_messages};
use crate::screen;

const TITLE: &str = "ControlFreak glow";
const NARROW_BECAUSE: &str = "Windows would not keep a translucent window out of captures";

pub(crate) struct EdgePainter {
    wake: Wake,
    drawing: Option<Drawing>,
    exclusion: Exclusion,
    showing: bool,
    upkeep: Upkeep,
}

/// The panes for one layout of displays.
struct Drawing {
    displays: Vec<Rect>,
    palette: Palette,
    /// `None` for the narrow edge.
    excluded_by: Option<Blending>,
    panes: Vec<Pane>,
}

impl EdgePainter {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self {
            wake: Wake::new()?,
            drawing: None,
            exclusion: Exclusion::Untried,
            showing: false,
            upkeep: Upkeep::new(),
        })
    }

    fn panes(&self) -> impl Iterator<Item = &Pane> {
        self.drawing.iter().flat_map(|drawing| &drawing.panes)
    }

    /// The bar stays above the glow, which would tint it.
    fn raise(&self) {
        let bar = bar::on_screen();
        self.panes().for_each(|pane| pane.raise(bar));
    }
}

impl Painter for EdgePainter {
    fn waker(&self) -> Result<Waker> {
        let wake = self.wake.clone();
        Ok(Box::new(move || wake.raise()))
    }

    fn show(&mut self, palette: Palette, opacity: u8) -> Result<Option<String>> {
        let displays = layout()?;
        let earlier = self.drawing.take().filter(|it| it.displays == displays);
        if earlier.is_none() {
            self.exclusion = Exclusion::Untried;
        }
        // The origin is the primary display's corner.
        let excluded_by = self.exclusion.blending(Point::default());
        let reusable = earlier.filter(|it| (it.palette, it.excluded_by) == (palette, excluded_by));
        let drawing = reusable.map_or_else(|| Drawing::new(displays, palette, excluded_by), Ok)?;
        let is_narrow = self.drawing.insert(drawing).excluded_by.is_none();
        self.set_opacity(opacity)?;
        self.raise();
        self.panes().try_for_each(Pane::show)?;
        self.showing = true;
        await_composition();
        Ok(is_narrow.then(|| NARROW_BECAUSE.to_owned()))
    }

    fn set_opacity(&mut self, opacity: u8) -> Result<()> {
        let full = self.drawing.iter().filter(|drawing| drawing.excluded_by.is_some());
        full.flat_map(|drawing| &drawing.panes).try_for_each(|pane| pane.set_opacity(opacity))
    }

    fn hide(&mut self) -> Result<()> {
        self.showing = false;
        self.panes().for_each(Pane::hide);
        Ok(())
    }

    fn wait(&mut self, timeout: Option<Duration>) -> Result<Scene> {
        let upkeep = self.showing.then(|| self.upkeep.remaining());
        self.wake.wait(timeout.into_iter().chain(upkeep).min())?;
        dispatch_messages();
        if !(self.showing && self.upkeep.is_due()) {
            return Ok(Scene::Unchanged);
        }
        self.raise();
        let displays = layout()?;
        let still_right = self.drawing.as_ref().is_some_and(|drawing| drawing.displays == displays);
        Ok(if still_right { Scene::Unchanged } else { Scene::Changed })
    }
}

impl Drawing {
    fn new(displays: Vec<Rect>, palette: Palette, excluded_by: Option<Blending>) -> Result<Self> {
        let draw = |style, excluded_by| {
            let strips = displays.iter().flat_map(|&display| glow_strips(display, style, palette));
            let panes = strips.map(|strip| Pane::new(TITLE, &strip, excluded_by));
            panes.collect::<Result<_>>().map(|panes| (excluded_by, panes))
        };
        let full = excluded_by.and_then(|_| draw(GlowStyle::Full, excluded_by).ok());
        let (excluded_by, panes) = full.map_or_else(|| draw(GlowStyle::Narrow, None), Ok)?;
        Ok(Self { displays, palette, excluded_by, panes })
    }
}

fn layout() -> Result<Vec<Rect>> {
    let displays: Vec<_> = screen::displays()?.into_iter().map(|display| display.bounds).collect();
    if displays.is_empty() { Err(Error::no_desktop("There is no display.")) } else { Ok(displays) }
}
