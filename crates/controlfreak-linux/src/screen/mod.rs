//! Captures that never show a glow or a bar.
//!
//! X11 cannot keep a window out of a capture. So the X server is asked to keep a pixmap of each
//! top-level window, and wherever an indicator lies, the capture is composed from those pixmaps.

mod canvas;
mod displays;
mod layers;
mod paint_log;
mod reader;
mod surfaces;

use std::collections::HashSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::backend::{Display, RepaintWatch, Screen, Surface, WindowHandle};
use controlfreak_core::geometry::Rect;
use controlfreak_core::time::Signal;
use controlfreak_pixels::Frame;
use parking_lot::Mutex;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use self::canvas::Canvas;
pub(crate) use self::displays::displays;
pub(crate) use self::layers::layers;
use self::reader::Reader;
use self::surfaces::Surfaces;
use crate::watcher::{Watcher, WindowRegistry};
use crate::window_tree::{self, TopLevel};
use crate::x11::{self, Command, Compositor, Link, Query};

/// How long applications get, after we connect, to paint the parts that were covered until then.
const FIRST_PAINT: Duration = Duration::from_millis(200);
const FIRST_PAINT_PING: Duration = Duration::from_secs(1);

pub(crate) struct X11Screen {
    link: Arc<Link>,
    watcher: Watcher,
    method: &'static str,
    buffers: Mutex<CaptureBuffers>,
    connected: Instant,
    /// The frames that may still hold pixels of whatever covered them when we connected.
    covered_at_start: Mutex<HashSet<Window>>,
    /// Started on first use, since only a server with ruled-out applications needs it.
    surfaces: Mutex<Option<Arc<Surfaces>>>,
}

/// The buffers that every capture reuses.
struct CaptureBuffers {
    canvas: Canvas,
    reader: Reader,
}

impl X11Screen {
    pub(crate) fn new(link: Arc<Link>, watcher: Watcher) -> Result<Self> {
        link.composite_redirect_subwindows(link.root, Redirect::AUTOMATIC).confirm()?;
        let buffers = CaptureBuffers { canvas: Canvas::new(&link)?, reader: Reader::new(&link)? };
        Ok(Self {
            method: if buffers.reader.shares_memory() { "x11_shm" } else { "x11_get_image" },
            buffers: Mutex::new(buffers),
            connected: Instant::now(),
            covered_at_start: Mutex::new(partly_hidden(&link)?),
            surfaces: Mutex::default(),
            link,
            watcher,
        })
    }

    /// Waits until the window has painted what was covered when we connected. False if it is hung.
    fn await_first_paint(&self, top: TopLevel) -> Result<bool> {
        if self.covered_at_start.lock().contains(&top.frame) {
            if self.watcher.ping(top.window, FIRST_PAINT_PING)? == Some(false) {
                return Ok(false);
            }
            thread::sleep(FIRST_PAINT.saturating_sub(self.connected.elapsed()));
            self.covered_at_start.lock().remove(&top.frame);
        }
        Ok(true)
    }
}

/// The frames that are partly covered or off screen. Without a compositor, the X server has not
/// kept their pixels there.
fn partly_hidden(link: &Link) -> Result<HashSet<Window>> {
    if link.compositor()? != Compositor::Absent {
        return Ok(HashSet::new());
    }
    let screen = Rect::new(
        0,
        0,
        link.screen().width_in_pixels.into(),
        link.screen().height_in_pixels.into(),
    );
    let stack = layers::stack(link)?;
    let hidden = stack.iter().enumerate().filter(|&(height, layer)| {
        let covered = stack[height + 1..]
            .iter()
            .any(|above| above.bounds.intersection(layer.bounds).is_some());
        covered || !screen.encloses(layer.bounds)
    });
    Ok(hidden.map(|(_, layer)| layer.window).collect())
}

impl CaptureBuffers {
    fn read_screen(&mut self, link: &Link, area: Rect) -> Result<Frame> {
        if self.canvas.matches_screen(link) {
            return self.reader.read(link, link.root, area);
        }
        self.canvas.begin(link, area)?;
        self.canvas.paint_screen(link)?;
        self.read_canvas(link, area, area)
    }

    /// Paints `parts` of `area` as they would be without indicators.
    fn compose(
        &mut self,
        link: &Link,
        area: Rect,
        parts: &[Rect],
        compositor: Compositor,
    ) -> Result<()> {
        let wallpaper = link.property(link.root, link.atoms._XROOTPMAP_ID);
        let stack = layers::stack(link)?;
        let blend = compositor != Compositor::Absent;
        self.canvas.begin(link, area)?;
        // The property outlives a wallpaper that has been freed, and its id may be another's by now.
        let wallpaper = wallpaper.resource()?.filter(|_| blend);
        let depth = |pixmap| link.get_geometry(pixmap).answer_if_any().map(|it| Some(it?.depth));
        match wallpaper {
            Some(wallpaper) if depth(wallpaper)? == Some(link.screen().root_depth) => {
                self.canvas.paint_wallpaper(link, wallpaper, parts)?;
            }
            _ => parts.iter().try_for_each(|&part| self.canvas.paint_background(link, part))?,
        }
        stack.iter().try_for_each(|layer| self.canvas.paint_layer(link, layer, parts, blend))
    }

    fn read_canvas(&mut self, link: &Link, area: Rect, part: Rect) -> Result<Frame> {
        self.reader.read(link, self.canvas.pixmap, part.relative_to(area.origin()))
    }
}

impl Screen for X11Screen {
    fn displays(&self) -> Result<Vec<Display>> {
        displays(&self.link)
    }

    fn capture_method(&self) -> &'static str {
        self.method
    }

    fn capture(&self, area: Rect) -> Result<Frame> {
        let (link, buffers) = (&*self.link, &mut *self.buffers.lock());
        let compositor = link.compositor()?;
        // A compositor such as picom draws shadows, which a composed capture lacks. So compose every
        // capture there: otherwise the shadows would vanish with the glow, and count as a change.
        if compositor != Compositor::Plain {
            let (mut under_indicators, moves) =
                self.watcher.current(|it| (it.indicator_areas(), it.indicator_moves()))?;
            under_indicators = under_indicators
                .iter()
                .filter_map(|indicator| indicator.intersection(area))
                .collect();
            let mut frame = buffers.read_screen(link, area)?;
            if self.watcher.current(WindowRegistry::indicator_moves)? == moves {
                if !under_indicators.is_empty() {
                    buffers.compose(link, area, &under_indicators, compositor)?;
                }
                for part in under_indicators {
                    let (x, y) = (part.left.abs_diff(area.left), part.top.abs_diff(area.top));
                    frame.paste(&buffers.read_canvas(link, area, part)?, x, y);
                }
                return Ok(frame);
            }
        }
        buffers.compose(link, area, &[area], compositor)?;
        buffers.read_canvas(link, area, area)
    }

    fn capture_window(
        &self,
        window: WindowHandle,
        bounds: Rect,
        _: &dyn Fn() -> bool,
    ) -> Result<Option<Frame>> {
        let link = &*self.link;
        let located =
            window_tree::locate(link, x11::window(window))?.filter(|top| top.frame != link.root);
        let Some(top) = located else { return Ok(None) };
        let layer =
            || Ok(layers(link, &[top.frame])?.pop().filter(|layer| layer.bounds.encloses(bounds)));
        let (Some(before), true) = (layer()?, self.await_first_paint(top)?) else {
            return Ok(None);
        };

        let buffers = &mut *self.buffers.lock();
        buffers.canvas.begin(link, bounds)?;
        if before.shape != [before.bounds] {
            buffers.canvas.paint_black(link)?;
        }
        buffers.canvas.paint_layer(link, &before, &[bounds], false)?;
        let frame = buffers.read_canvas(link, bounds, bounds)?;
        // If the window has gone meanwhile, nothing was painted and the canvas holds an older capture.
        layer().map(|after| after.filter(|after| after.bounds == before.bounds).map(|_| frame))
    }

    fn surfaces(&self, windows: &[WindowHandle]) -> Result<Vec<Surface>> {
        let surfaces = match &mut *self.surfaces.lock() {
            Some(started) => started.clone(),
            none => {
                let started = Surfaces::start(self.link.clone(), self.watcher.clone())?;
                none.insert(Arc::new(started)).clone()
            }
        };
        surfaces.of(windows)
    }

    fn watch(&self, area: Rect, repainted: Arc<Signal>) -> Result<Option<RepaintWatch>> {
        self.watcher.watch(area, repainted).map(Some)
    }
}
