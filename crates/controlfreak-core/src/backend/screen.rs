//! Displays and their pixels.

use std::sync::Arc;

use controlfreak_pixels::Frame;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::WindowHandle;
use crate::Result;
use crate::geometry::Rect;
use crate::time::Signal;

/// Sees the displays. No frame ever shows the pointer, or any server's glow or bar.
pub trait Screen: Send + Sync {
    /// Every display as it is now, in any order. Called before each batch.
    fn displays(&self) -> Result<Vec<Display>>;

    /// The name of the technique behind [`Screen::capture`], such as `gdi_bitblt`.
    fn capture_method(&self) -> &'static str;

    /// The width and height of a frame that shows `area`. A system whose units are not its pixels,
    /// as Wayland's are not on a scaled display, overrides this. Core refuses a frame of another
    /// size, which means that the area changed during the capture.
    fn frame_size(&self, area: Rect) -> (u32, u32) {
        (area.width, area.height)
    }

    /// The true pixels of `area`, also where the glow or the bar lies over them.
    ///
    /// `area` lies within the rectangle that encloses all displays.
    fn capture(&self, area: Rect) -> Result<Frame>;

    /// Like [`Screen::capture`] but cheap enough to repeat, since it may leave the glow and the bar
    /// in place and name the parts where they may show.
    fn sample(&self, area: Rect) -> Result<Sample> {
        Ok(Sample { frame: self.capture(area)?, spoiled: Vec::new() })
    }

    /// The window's own pixels, exactly covering `bounds`, even where it is covered or off screen.
    /// `None` if the system says that they cannot be had. Where the window has to draw them, the
    /// call gives up on a hung one, and soon after `cancelled` turns true.
    fn capture_window(
        &self,
        window: WindowHandle,
        bounds: Rect,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Frame>>;

    /// What each of `windows` draws on the screen now, in any order. One that draws nothing is left
    /// out. It is called only while some application is ruled out, before and after each capture.
    ///
    /// It may ask windows to repaint, and wait a moment for that. A hung window delays only the
    /// first call that meets it.
    fn surfaces(&self, windows: &[WindowHandle]) -> Result<Vec<Surface>>;

    /// Raises `repainted` whenever pixels in `area` may have changed, until the watch is dropped.
    /// `None` where the system gives no such events, so that the caller has to poll.
    fn watch(&self, area: Rect, repainted: Arc<Signal>) -> Result<Option<RepaintWatch>>;
}

/// Keeps a [`Screen::watch`] alive.
pub type RepaintWatch = Box<dyn Send>;

/// What a window draws on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surface {
    /// The window.
    pub window: WindowHandle,
    /// The parts of the virtual desktop that it fills, unless it is covered there.
    pub shape: Vec<Rect>,
    /// The parts of the window that it is not known to have painted. They may hold another window's
    /// pixels, on the screen and in [`Screen::capture_window`].
    pub unpainted: Vec<Rect>,
    /// False if what lies behind it may show through.
    pub is_opaque: bool,
    /// Changes whenever the system discards what the window had painted, where the system tells.
    pub generation: u64,
}

/// One monitor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Display {
    /// The value for `display_id`.
    pub id: String,
    /// The system's name for it.
    pub name: String,
    /// Its place on the virtual desktop.
    pub bounds: Rect,
    /// True for exactly one display.
    pub is_primary: bool,
    /// 1.5 at 150%.
    pub scale: f64,
}

/// A frame that is good for comparing, and good for showing only if nothing in it is spoiled.
#[derive(Debug)]
pub struct Sample {
    /// The pixels.
    pub frame: Frame,
    /// The parts of the virtual desktop where the frame may show the glow or the bar.
    pub spoiled: Vec<Rect>,
}
