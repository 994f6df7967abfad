//! The calls that only look. Captures and lists survive a stop; waits and reading do not.

use super::{Call, Engine};
use crate::elements::{Outline, ReadOptions};
use crate::report::{
    Baseline, Change, DisplayList, Shot, TextMatches, TextReading, TextWaited, VirtualDesktopList,
    WindowList, WindowMatch, WindowShot,
};
use crate::request::{CaptureOptions, ChangeWait, RegionSpec, TextSearch, TextWait, WindowWait};
use crate::task::Task;
use crate::{Result, observe};

impl Engine {
    /// The displays.
    pub fn list_displays(&self, call: &Call) -> Result<DisplayList> {
        self.glance(call, observe::list_displays)
    }

    /// The windows of the current virtual desktop.
    pub fn list_windows(&self, call: &Call) -> Result<WindowList> {
        self.glance(call, observe::list_windows)
    }

    /// The virtual desktops and their windows.
    pub fn list_virtual_desktops(&self, call: &Call) -> Result<VirtualDesktopList> {
        self.glance(call, observe::list_virtual_desktops)
    }

    /// An image of a display or a part of one.
    pub fn capture_region(
        &self,
        region: &RegionSpec,
        options: CaptureOptions,
        call: &Call,
    ) -> Result<Shot> {
        self.glance(call, |task| observe::capture_region(task, region, options))
    }

    /// An image of one window.
    pub fn capture_window(
        &self,
        window_id: &str,
        options: CaptureOptions,
        call: &Call,
    ) -> Result<WindowShot> {
        self.glance(call, |task| observe::capture_window(task, window_id, options))
    }

    /// Keeps a region's pixels for [`Engine::wait_for_change_since`].
    pub fn capture_baseline(&self, region: &RegionSpec, call: &Call) -> Result<Baseline> {
        self.glance(call, |task| observe::capture_baseline(task, region))
    }

    /// Waits for a region to differ from how it is now.
    pub fn wait_for_change(
        &self,
        region: &RegionSpec,
        wait: ChangeWait,
        call: &Call,
    ) -> Result<Change> {
        self.study(call, |task| observe::wait_for_change(task, region, wait))
    }

    /// Waits for a region to differ from a baseline.
    pub fn wait_for_change_since(
        &self,
        baseline_id: &str,
        wait: ChangeWait,
        call: &Call,
    ) -> Result<Change> {
        self.study(call, |task| observe::wait_for_change_since(task, baseline_id, wait))
    }

    /// Waits for a window.
    pub fn wait_for_window(&self, wait: &WindowWait, call: &Call) -> Result<WindowMatch> {
        self.study(call, |task| observe::wait_for_window(task, wait))
    }

    /// The text in a region.
    pub fn read_text(
        &self,
        region: &RegionSpec,
        language: Option<&str>,
        call: &Call,
    ) -> Result<TextReading> {
        self.study(call, |task| observe::read_text(task, region, language))
    }

    /// Where a text is.
    pub fn find_text(&self, search: &TextSearch, call: &Call) -> Result<TextMatches> {
        self.study(call, |task| observe::find_text(task, search))
    }

    /// Waits for a text to come or go.
    pub fn wait_for_text(&self, wait: &TextWait, call: &Call) -> Result<TextWaited> {
        self.study(call, |task| observe::wait_for_text(task, wait))
    }

    /// An outline of a window and its open popups.
    pub fn read_window(
        &self,
        window_id: &str,
        options: &ReadOptions,
        call: &Call,
    ) -> Result<Outline> {
        self.study(call, |task| observe::read_window(task, window_id, options))
    }

    fn glance<T>(&self, call: &Call, look: impl FnOnce(&Task<'_>) -> Result<T>) -> Result<T> {
        self.observe(call, false, look)
    }

    fn study<T>(&self, call: &Call, look: impl FnOnce(&Task<'_>) -> Result<T>) -> Result<T> {
        self.observe(call, true, look)
    }

    fn observe<T>(
        &self,
        call: &Call,
        obeys_stop: bool,
        look: impl FnOnce(&Task<'_>) -> Result<T>,
    ) -> Result<T> {
        let seen = self.state.perform(call, self.state.clock.now(), obeys_stop, look);
        self.state.connection.note_outcome(seen.as_ref().err());
        call.check().and(seen)
    }
}
