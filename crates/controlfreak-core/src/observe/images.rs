//! What each returned image showed, so that its pixels can be mapped back to the screen.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use controlfreak_pixels::Area;
use parking_lot::Mutex;

use super::content::Content;
use super::picture::rescale;
use crate::backend::{WindowFacts, WindowHandle};
use crate::displays::Displays;
use crate::error::Mismatch;
use crate::geometry::{Point, Rect};
use crate::store::{MEGABYTE, Recent, Store};
use crate::targets::Survey;
use crate::task::Task;
use crate::{Error, Result};

/// The images that a client can still name.
#[derive(Default)]
pub(crate) struct Images {
    records: Store<ImageRecord, 256, { 32 * MEGABYTE }>,
    last_press: Mutex<Option<Point>>,
    /// When something was typed or drawn, and where the pointer had been pressed for that.
    edits: Mutex<Recent<(Duration, Point), 64, MEGABYTE>>,
    any_scaled_or_cropped: AtomicBool,
}

/// One image.
pub(crate) struct ImageRecord {
    pub content: Content,
    /// Where the wheel was last turned by a point of this image.
    pub scrolled_at: Mutex<Option<Point>>,
    pub source: Rect,
    pub width: u32,
    pub height: u32,
    pub displays: Displays,
    /// The window that it was an image of, or that was in front.
    pub subject: Option<WindowHandle>,
    /// Where the windows that it could show were, topmost first.
    pub windows: Vec<(WindowHandle, Rect)>,
}

impl Images {
    pub(super) fn remember(&self, id: String, shot: ImageRecord, now: Duration) {
        let primary = shot.displays.primary().bounds;
        let is_one_to_one = (shot.width, shot.height) == (shot.source.width, shot.source.height);
        if !is_one_to_one || shot.source != primary {
            self.any_scaled_or_cropped.store(true, Ordering::Relaxed);
        }
        let bytes =
            size_of::<ImageRecord>() + size_of_val(&*shot.windows) + shot.content.byte_count();
        self.records.insert(id, shot, bytes, now);
    }

    pub(crate) fn note_press(&self, point: Point) {
        *self.last_press.lock() = Some(point);
    }

    /// Notes that the field or canvas that was pressed last is being typed or drawn into, so that
    /// what appears in it does not make earlier images stale.
    pub(crate) fn note_edit(&self, now: Duration) {
        if let Some(point) = *self.last_press.lock() {
            self.edits.lock().push((now, point), size_of::<(Duration, Point)>());
        }
    }

    pub(super) fn edited_since(&self, time: Duration) -> Vec<Point> {
        self.edits.lock().iter().filter(|(at, _)| *at >= time).map(|&(_, point)| point).collect()
    }

    /// Whether the client has seen an image whose pixels are not the primary display's.
    pub(crate) fn any_scaled_or_cropped(&self) -> bool {
        self.any_scaled_or_cropped.load(Ordering::Relaxed)
    }

    pub(crate) fn recall(
        &self,
        id: &str,
        displays: &Displays,
        now: Duration,
    ) -> Result<Arc<ImageRecord>> {
        let shot = self.records.get(id, now).filter(|shot| shot.displays == *displays);
        shot.ok_or_else(|| Mismatch::ObservationStale.into())
    }
}

impl ImageRecord {
    /// The screen pixel at the centre of an image pixel.
    pub(crate) fn source_point(&self, x: u32, y: u32) -> Result<Point> {
        if x >= self.width || y >= self.height {
            return Err(self.outside());
        }
        let centre = |at, image, source| scale(2 * u64::from(at) + 1, source, 2 * u64::from(image));
        let Rect { left, top, width, height } = self.source;
        Ok(Point::new(
            left.saturating_add_unsigned(centre(x, self.width, width)),
            top.saturating_add_unsigned(centre(y, self.height, height)),
        ))
    }

    /// The screen pixels that any part of `area` was made from.
    pub(super) fn source_area(&self, area: Option<Area>) -> Result<Rect> {
        let Some(area) = area else { return Ok(self.source) };
        let fits = |start: u32, length: u32, image: u32| {
            length > 0 && start.checked_add(length).is_some_and(|end| end <= image)
        };
        if !(fits(area.x, area.width, self.width) && fits(area.y, area.height, self.height)) {
            return Err(self.outside());
        }
        let Rect { width, height, .. } = self.source;
        let area = rescale(area, (self.width, self.height), (width, height));
        Ok(Rect::from(area).offset_by(self.source.origin()))
    }

    /// Fails if `window` is somewhere else now. One that has closed has not moved.
    pub(super) fn check_unmoved(&self, survey: &Survey<'_>, window: WindowHandle) -> Result<()> {
        survey.find(Some(window)).map_or(Ok(()), |window| self.check_showed(window))
    }

    /// Fails unless the image was taken with `window` where it is now.
    pub(crate) fn check_showed(&self, window: &WindowFacts) -> Result<()> {
        // A menu is a new window each time that it opens.
        let is_it = |handle| window.is_menu() || handle == window.handle;
        let showed = self.windows.iter().any(|&(it, bounds)| is_it(it) && bounds == window.bounds);
        if showed { Ok(()) } else { Err(Mismatch::ObservationStale.into()) }
    }

    /// Fails if the image showed another window at `point`, such as a menu, that has since gone.
    pub(crate) fn check_not_uncovered(
        &self,
        task: &Task<'_>,
        point: Point,
        hit: &WindowFacts,
    ) -> Result<()> {
        let shown = self.windows.iter().find(|(_, bounds)| bounds.contains(point));
        let Some(&(handle, bounds)) = shown.filter(|(_, bounds)| *bounds != hit.bounds) else {
            return Ok(());
        };
        // One that is still there lets clicks through, or has been put behind the target.
        let is_there = |now: WindowFacts| now.is_on_screen() && now.bounds == bounds;
        if task.inspect(Some(handle))?.is_some_and(is_there) {
            Ok(())
        } else {
            Err(Mismatch::ObservationStale.into())
        }
    }

    fn outside(&self) -> Error {
        Error::invalid_arguments(format!(
            "That is outside the image, which is {} by {} pixels.",
            self.width, self.height
        ))
    }
}

/// `value * numerator / denominator`, rounded down, where `value` is at most `denominator`.
fn scale(value: u64, numerator: u32, denominator: u64) -> u32 {
    u32::try_from(value * u64::from(numerator) / denominator).unwrap_or(numerator)
}
