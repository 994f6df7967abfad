//! Top-level windows, by ICCCM and EWMH where a window manager runs, and by the window tree.

mod arrange;
pub(crate) mod bounds;
mod facts;

use std::sync::Arc;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{
    Activation, ActivationRequest, Blocker, Clearance, Device, PlacementRequest, ShellPart,
    WindowFacts, WindowHandle, WindowRole, Windows,
};
use controlfreak_core::geometry::Point;
use parking_lot::Mutex;

use self::facts::Describer;
use crate::grabs::GrabProbe;
use crate::modality;
use crate::process::Processes;
use crate::watcher::{Watcher, WindowRegistry};
use crate::window_tree::{self, TopLevel};
use crate::x11::{self, Link};

pub(crate) struct X11Windows {
    link: Arc<Link>,
    watcher: Watcher,
    processes: Processes,
    grabs: GrabProbe,
    /// The window that was inspected last, which the next check is nearly always about too. Guessing
    /// that it has the same frame, and confirming that in the same round trip, saves the search.
    recent: Mutex<Recent>,
}

#[derive(Clone, Copy)]
struct Recent {
    top: TopLevel,
    /// False where guesses cannot be confirmed, as under a window manager with nested frames.
    is_worth_guessing: bool,
}

impl X11Windows {
    pub(crate) fn new(
        link: Arc<Link>,
        watcher: Watcher,
        processes: Processes,
        grabs: GrabProbe,
    ) -> Self {
        let top = TopLevel { window: link.root, frame: link.root };
        let recent = Mutex::new(Recent { top, is_worth_guessing: false });
        Self { link, watcher, processes, grabs, recent }
    }

    fn describe(&self, windows: &[TopLevel]) -> Result<Vec<WindowFacts>> {
        Describer { link: &self.link, watcher: &self.watcher, processes: &self.processes }
            .describe(windows)
    }
}

impl Windows for X11Windows {
    fn catch_up(&self) -> Result<()> {
        // Discards the X errors of requests whose replies were dropped, which would otherwise pile up.
        while self.link.next_event()?.is_some() {}
        self.watcher.current(|_| ())
    }

    fn list(&self) -> Result<Vec<WindowFacts>> {
        let (mut windows, root) = (window_tree::listed(&self.link)?, self.link.root);
        windows.push(TopLevel { window: root, frame: root });
        let mut windows = self.describe(&windows)?;
        let Some(background) = windows.pop() else { return Ok(windows) };
        windows.retain(|window| match window.role {
            WindowRole::Indicator => false,
            // Toolkits and window managers keep tiny or off-screen windows for their own use.
            WindowRole::Menu { .. } | WindowRole::Shell(ShellPart::Launcher) => background
                .bounds
                .intersection(window.bounds)
                .is_some_and(|seen| seen.pixel_count() > 1),
            _ => window.is_shown,
        });
        if !windows.iter().any(|window| window.role == background.role) {
            windows.push(background);
        }
        Ok(windows)
    }

    fn inspect(&self, window: WindowHandle) -> Result<Option<WindowFacts>> {
        let (window, recent) = (x11::window(window), *self.recent.lock());
        if recent.top.window == window && recent.is_worth_guessing {
            let is_unchanged = window_tree::is_unchanged(&self.link, recent.top);
            let facts = self.describe(&[recent.top])?.pop();
            if is_unchanged()? {
                return Ok(facts);
            }
        }
        let Some(top) = window_tree::locate(&self.link, window)? else { return Ok(None) };
        *self.recent.lock() = Recent { top, is_worth_guessing: top != recent.top };
        Ok(self.describe(&[top])?.pop())
    }

    fn hides_modality(&self) -> bool {
        !self.watcher.latest(WindowRegistry::modal_dialogs).is_empty()
    }

    fn possible_blockers(&self, window: WindowHandle) -> Result<Vec<Blocker>> {
        let modal = self.watcher.latest(WindowRegistry::modal_dialogs);
        Ok(modality::possible_blockers(window, &self.list()?, &modal, |_| false))
    }

    fn foreground(&self) -> Result<Option<WindowHandle>> {
        let likely = self.recent.lock().top.window;
        let focused = window_tree::focused(&self.link, likely);
        // Menus of panels and window managers grab the keyboard, and leave the focus where it was.
        if self.grabs.is_grabbed(Device::Keyboard)? {
            let is_launcher =
                |window: &WindowFacts| window.role == WindowRole::Shell(ShellPart::Launcher);
            if let Some(launcher) = self.list()?.into_iter().find(is_launcher) {
                return Ok(Some(launcher.handle));
            }
        }
        Ok(focused()?.map(x11::handle))
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowHandle>> {
        Ok(window_tree::at(&self.link, point)?.map(x11::handle))
    }

    fn is_frame_at(&self, window: WindowHandle, point: Point) -> Result<bool> {
        let bounds = bounds::of(&self.link, x11::window(window))?;
        Ok(bounds.is_some_and(|it| !(it.client.contains(point) && it.visible.contains(point))))
    }

    fn ping(&self, window: WindowHandle, timeout: Duration) -> Result<Option<bool>> {
        self.watcher.ping(x11::window(window), timeout)
    }

    fn activate(
        &self,
        request: Clearance<'_, ActivationRequest>,
        _attempt: u32,
        _budget: Duration,
        _cancelled: &dyn Fn() -> bool,
    ) -> Result<Activation> {
        // The window manager passes the keyboard on to a modal dialog.
        arrange::activate(&self.link, x11::window(request.window))
    }

    fn place(&self, request: Clearance<'_, PlacementRequest>) -> Result<()> {
        arrange::place(&self.link, x11::window(request.window), request.placement)
    }
}
