//! What each window really draws on the screen.
//!
//! What a window painted before we began to listen is unknown, so it is asked to paint again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::backend::{Surface, WindowHandle};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::time::{RealClock, try_wait_until};
use parking_lot::Mutex;
use x11rb::protocol::xproto::{
    ConnectionExt as _, EXPOSE_EVENT, EventMask, ExposeEvent, MapState, Rectangle, Window,
    WindowClass,
};

use super::layers::{Layer, inner_corner, layers};
use super::paint_log::PaintLog;
use crate::watcher::{Answer, Watcher};
use crate::window_tree::{self, TopLevel};
use crate::x11::{self, Command, Compositor, EventLoop, Link, Query};

/// The longest wait for applications to answer, and then for them to draw.
const STEP_TIMEOUT: Duration = Duration::from_millis(300);
/// An application that has drawn nothing for this long is taken to have finished.
const DRAWING_PAUSE: Duration = Duration::from_millis(60);
/// How long a window that has left some of itself unpainted is not asked again.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);
const DEPTH_WITH_ALPHA: u8 = 32;

pub(super) struct Surfaces {
    link: Arc<Link>,
    watcher: Watcher,
    log: EventLoop<PaintLog>,
    /// By frame. It is held while applications repaint, so that no capture shows them halfway.
    requests: Mutex<HashMap<Window, Request>>,
}

/// A request to repaint.
struct Request {
    generation: u64,
    made: Instant,
    /// `None` if the window takes no pings.
    ping: Option<Arc<Answer>>,
}

/// A window within a frame, or the frame itself. It is measured as [`PaintLog`] measures.
struct Descendant {
    window: Window,
    inside: Rect,
    border: u32,
}

impl Surfaces {
    pub(super) fn start(link: Arc<Link>, watcher: Watcher) -> Result<Self> {
        let own_link = Link::open()?;
        let log = PaintLog::new(&own_link)?;
        let log = EventLoop::start("x11-paint-log", own_link, log)?;
        Ok(Self { link, watcher, log, requests: Mutex::default() })
    }

    pub(super) fn of(&self, windows: &[WindowHandle]) -> Result<Vec<Surface>> {
        let link = &*self.link;
        let mut tops = window_tree::listed(link)?;
        tops.retain(|top| windows.contains(&x11::handle(top.window)));
        let frames: Vec<_> = tops.iter().map(|top| top.frame).collect();
        let mut shown = Vec::new();
        for layer in layers(link, &frames)? {
            let Some(index) = tops.iter().position(|top| top.frame == layer.window) else {
                continue;
            };
            shown.push((tops.swap_remove(index), layer));
        }
        self.have_repainted(&shown)?;

        let blends = link.compositor()? != Compositor::Absent;
        let mut surfaces = Vec::new();
        self.log.current(|_| ())?;
        for (top, layer) in shown {
            let (generation, unpainted) = self.unpainted(&layer);
            let is_opaque = !blends || self.is_opaque(top, &layer)?;
            let window = x11::handle(top.window);
            surfaces.push(Surface { window, shape: layer.shape, unpainted, is_opaque, generation });
        }
        Ok(surfaces)
    }

    /// Some window managers leave the opacity on the application's window, and read it there.
    fn is_opaque(&self, top: TopLevel, layer: &Layer) -> Result<bool> {
        let opacity = self.link.property(top.window, self.link.atoms._NET_WM_WINDOW_OPACITY);
        Ok(layer.depth != DEPTH_WITH_ALPHA
            && layer.opacity.is_none()
            && opacity.word()?.is_none_or(|opacity| opacity == u32::MAX))
    }

    /// The generation of the layer's pixmap, and where on the screen it is unpainted.
    fn unpainted(&self, layer: &Layer) -> (u64, Vec<Rect>) {
        self.log.latest(|log| {
            let Some(painting) = log.get(layer.window) else { return (0, layer.shape.clone()) };
            let parts = painting.unpainted.iter().map(|part| part.offset_by(layer.inside));
            let drawn = |part: Rect| layer.shape.iter().filter_map(move |it| it.intersection(part));
            (painting.generation, parts.flat_map(drawn).collect())
        })
    }

    /// Asks the applications to draw their unpainted parts, and then the X server to paint the
    /// backgrounds of what they leave. The other order would make windows flicker.
    fn have_repainted(&self, shown: &[(TopLevel, Layer)]) -> Result<()> {
        let requests = &mut *self.requests.lock();
        self.log.current(|log| {
            requests.retain(|&frame, it| {
                log.get(frame).is_some_and(|now| now.generation == it.generation)
            });
        })?;
        let mut asked = Vec::new();
        for (top, layer) in shown {
            let (generation, unpainted) = self.unpainted(layer);
            if unpainted.is_empty() || requests.get(&top.frame).is_some_and(Request::is_open) {
                continue;
            }
            let family = descendants(&self.link, top.frame)?;
            self.log.with(|log, _| {
                // The server paints every border when it is exposed.
                let borders =
                    family.iter().flat_map(|it| it.inside.grown(it.border).minus(it.inside));
                borders.for_each(|border| log.mark_painted(top.frame, generation, border));
                Ok(())
            })?;
            family.iter().try_for_each(|it| it.expose(&self.link))?;
            self.link.sync()?;
            let ping = self.watcher.send_ping(top.window)?;
            requests.insert(top.frame, Request { generation, made: Instant::now(), ping });
            asked.push((top, layer, family));
        }
        if asked.is_empty() {
            return Ok(());
        }

        let started = Instant::now();
        let answers = |top: &TopLevel| {
            requests[&top.frame].is_answered(STEP_TIMEOUT.saturating_sub(started.elapsed()))
        };
        let awake: Vec<_> = asked.iter().filter(|it| answers(it.0)).map(|it| it.1).collect();
        self.await_drawing(&awake, false)?;
        for (top, layer, family) in &asked {
            // Clearing a hung window would wipe out what its user still sees there.
            let may_clear =
                |it: &&Descendant| answers(top) || !self.link.same_client(top.window, it.window);
            let unpainted =
                self.unpainted(layer).1.into_iter().map(|it| it.relative_to(layer.inside));
            let unpainted: Vec<_> = unpainted.collect();
            family.iter().filter(may_clear).try_for_each(|it| it.clear(&self.link, &unpainted))?;
        }
        self.link.sync()?;
        self.await_drawing(&awake, true)
    }

    /// Waits until drawing in `layers` has paused and, if `in_full`, has reached every part.
    fn await_drawing(&self, layers: &[&Layer], in_full: bool) -> Result<()> {
        let started = Instant::now();
        let is_done = |layer: &&Layer| {
            let drawn = self.log.latest(|log| log.get(layer.window).map(|it| it.last_drawn));
            drawn.is_none_or(|drawn| drawn.max(started).elapsed() >= DRAWING_PAUSE)
                && (!in_full || self.unpainted(layer).1.is_empty())
        };
        try_wait_until(&RealClock, STEP_TIMEOUT, || Ok(layers.iter().all(is_done))).map(drop)
    }
}

impl Request {
    /// A window that takes no pings counts as answering.
    fn is_answered(&self, timeout: Duration) -> bool {
        self.ping.as_ref().is_none_or(|ping| ping.wait(timeout) != Some(false))
    }

    /// Whether asking again would add nothing yet.
    fn is_open(&self) -> bool {
        self.made.elapsed() < ASK_AGAIN_AFTER || !self.is_answered(Duration::ZERO)
    }
}

impl Descendant {
    /// Tells the window's application that all of it needs drawing, without erasing anything.
    fn expose(&self, link: &Link) -> Result<()> {
        let (window, Rectangle { width, height, .. }) = (self.window, x11::rectangle(self.inside));
        let event = ExposeEvent {
            response_type: EXPOSE_EVENT,
            window,
            width,
            height,
            ..Default::default()
        };
        link.send_event(false, window, EventMask::EXPOSURE, event).queue()
    }

    /// Has the server paint the window's background in `parts`, if it has one, and expose them.
    fn clear(&self, link: &Link, parts: &[Rect]) -> Result<()> {
        for part in parts.iter().filter_map(|part| part.intersection(self.inside)) {
            let Rectangle { x, y, width, height } =
                x11::rectangle(part.relative_to(self.inside.origin()));
            link.clear_area(true, self.window, x, y, width, height).queue()?;
        }
        Ok(())
    }
}

/// `frame` and the windows in it that show, one level in each round trip.
fn descendants(link: &Link, frame: Window) -> Result<Vec<Descendant>> {
    let (mut found, mut level) = (Vec::new(), vec![(frame, None)]);
    while !level.is_empty() {
        let ask = |(window, parent_corner): (Window, Option<Point>)| {
            let attributes = link.get_window_attributes(window);
            (window, parent_corner, attributes, link.get_geometry(window), link.query_tree(window))
        };
        let asked: Vec<_> = level.drain(..).map(ask).collect();
        for (window, parent_corner, attributes, geometry, family) in asked {
            let shows = attributes.answer_if_any()?.is_some_and(|it| {
                it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT
            });
            let answers = (shows, geometry.answer_if_any()?, family.answer_if_any()?);
            let (true, Some(geometry), Some(family)) = answers else { continue };
            let corner = parent_corner.map(|parent| inner_corner(&geometry).offset_by(parent));
            let corner = corner.unwrap_or_default();
            let inside =
                Rect::new(corner.x, corner.y, geometry.width.into(), geometry.height.into());
            found.push(Descendant { window, inside, border: geometry.border_width.into() });
            level.extend(family.children.into_iter().map(|child| (child, Some(corner))));
        }
    }
    Ok(found)
}
