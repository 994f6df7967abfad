//! Displays and their pixels, through GDI.

mod print;
mod surfaces;

use std::sync::Arc;

use controlfreak_core::Result;
use controlfreak_core::backend::{Display, RepaintWatch, Sample, Screen, Surface, WindowHandle};
use controlfreak_core::geometry::Rect;
use controlfreak_core::time::Signal;
use controlfreak_pixels::Frame;

use self::print::Printer;
pub(crate) use self::print::print;
use self::surfaces::Surfaces;
use crate::grab::Grabber;
use crate::indicator;
use crate::monitors::displays;

pub(crate) struct GdiScreen {
    grabber: Grabber,
    printer: Printer,
    surfaces: Surfaces,
}

impl GdiScreen {
    pub(crate) fn new() -> Self {
        Self { grabber: Grabber::default(), printer: Printer::new(), surfaces: Surfaces::default() }
    }
}

impl Screen for GdiScreen {
    fn displays(&self) -> Result<Vec<Display>> {
        displays()
    }

    fn capture_method(&self) -> &'static str {
        "gdi_bitblt"
    }

    fn capture(&self, area: Rect) -> Result<Frame> {
        indicator::capture_beneath(area, || self.grabber.grab(area))
    }

    fn sample(&self, area: Rect) -> Result<Sample> {
        indicator::sample_around(area, || self.grabber.grab(area))
    }

    fn capture_window(
        &self,
        window: WindowHandle,
        bounds: Rect,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Frame>> {
        self.printer.print(window, bounds, cancelled)
    }

    fn surfaces(&self, windows: &[WindowHandle]) -> Result<Vec<Surface>> {
        self.surfaces.of(windows)
    }

    fn watch(&self, _: Rect, _: Arc<Signal>) -> Result<Option<RepaintWatch>> {
        Ok(None)
    }
}
