//! Top-level windows.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Clearance, Integrity};
use crate::Result;
use crate::geometry::{Point, Rect};

/// Sees and arranges top-level windows. A hung application hangs none of these calls.
pub trait Windows: Send + Sync {
    /// Returns once the listener has been told of every window that was destroyed, and every desktop
    /// switch, before this call. Core calls it before it trusts a handle, since handles are reused.
    ///
    /// Fails if the thread that watches windows is not running, and tries to restart it for the next
    /// call. A restart has missed events, so it reports
    /// [`DesktopSwitched`](super::DesktopEvent::DesktopSwitched), which retires every reference.
    fn catch_up(&self) -> Result<()>;

    /// Every shown window, topmost first: minimized ones, menus and those of other virtual desktops
    /// too, but not glows and bars.
    fn list(&self) -> Result<Vec<WindowFacts>>;

    /// One window as it is now, or `None` if it is destroyed. Called before each batch.
    fn inspect(&self, window: WindowHandle) -> Result<Option<WindowFacts>>;

    /// The other processes whose controls lie inside `window`, as a web view's do.
    fn embedded_processes(&self, _window: WindowHandle) -> Vec<Process> {
        Vec::new()
    }

    /// Its Win32 style and extended style, for a bug report.
    fn styles(&self, _window: WindowHandle) -> Option<(u32, u32)> {
        None
    }

    /// Whether a dialog may now be blocking a window that counts as [enabled](WindowFacts::is_enabled).
    fn hides_modality(&self) -> bool {
        false
    }

    /// The dialogs that may be blocking `window` in that way, topmost first.
    fn possible_blockers(&self, _window: WindowHandle) -> Result<Vec<Blocker>> {
        Ok(Vec::new())
    }

    /// The top-level window that keyboard input would go to.
    fn foreground(&self) -> Result<Option<WindowHandle>>;

    /// The top-level window that a click at `point` would go to. Its frame counts as part of it,
    /// and the bare background is a window with [`ShellPart::Desktop`].
    fn window_at(&self, point: Point) -> Result<Option<WindowHandle>>;

    /// Whether a drag from `point` would move or resize `window`.
    fn is_frame_at(&self, window: WindowHandle, point: Point) -> Result<bool>;

    /// Sends the window's event loop a message, and says whether it answers within `timeout`.
    /// `None` for a window that has no way to answer, as xterm has none, or that is gone.
    fn ping(&self, window: WindowHandle, timeout: Duration) -> Result<Option<bool>>;

    /// Asks for a window to come to the front, restoring it if it is minimized, with no synthetic
    /// input. It returns within `budget` and does not wait for the window: core watches for that,
    /// and asks again after a refusal. `attempt` counts from 1, so that a backend can try stronger
    /// means later. Fails if `cancelled` turns true meanwhile; the request may then still be granted.
    fn activate(
        &self,
        request: Clearance<'_, ActivationRequest>,
        attempt: u32,
        budget: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Activation>;

    /// Asks for a new state or place and returns at once. The window may adjust or ignore the
    /// request, so core watches what it does.
    fn place(&self, request: Clearance<'_, PlacementRequest>) -> Result<()>;
}

/// A dialog that may be blocking a window which counts as enabled.
pub struct Blocker {
    /// The dialog.
    pub window: WindowFacts,
    /// Whether it is known to be modal, though not what else it blocks.
    pub is_modal: bool,
}

/// A request for the foreground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActivationRequest {
    /// The window to bring forward.
    pub window: WindowHandle,
    /// The modal dialog that has disabled it. That should get the keyboard, on a system that does
    /// not pass it on by itself.
    pub dialog: Option<WindowHandle>,
}

/// A request to move, resize, minimize, maximize or restore a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacementRequest {
    /// The window.
    pub window: WindowHandle,
    /// Where and how it should be.
    pub placement: Placement,
}

/// The system's name for a window, which it may reuse. Clients never see one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WindowHandle(pub u64);

/// What the system says about a top-level window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WindowFacts {
    /// The window.
    pub handle: WindowHandle,
    /// Its caption, possibly empty.
    pub title: String,
    /// Its Win32 class, or the class part of `WM_CLASS`.
    pub class_name: String,
    /// The process that made it.
    pub process: Process,
    /// The process that draws inside it, where that is another one (a UWP application).
    /// One that cannot be identified has neither id nor name.
    pub hosted_process: Option<Process>,
    /// The visible frame, with title bar and borders and without shadows.
    pub bounds: Rect,
    /// Normal, minimized or maximized.
    pub state: WindowState,
    /// What kind of window it is.
    pub role: WindowRole,
    /// The window that it declares as its owner (`GW_OWNER`, `WM_TRANSIENT_FOR`).
    pub owner: Option<WindowHandle>,
    /// False once the application has hidden or withdrawn it. Minimizing does not count.
    pub is_shown: bool,
    /// False while the system discards its input, as behind a modal dialog.
    pub is_enabled: bool,
    /// True for a palette or toolbox, which floats over its owner and is no dialog.
    pub is_tool_window: bool,
    /// False if it is on another virtual desktop, or cloaked.
    pub on_current_desktop: Option<bool>,
}

/// The process behind a window.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    /// Its id. `None` if the system cannot tell, as for an X11 client on another machine.
    pub id: Option<u32>,
    /// Its creation time in any unit, which tells it from a later process with the same id.
    pub started: Option<u64>,
    /// The file name of its executable. `None` if that cannot be read.
    pub name: Option<String>,
    /// How far the system trusts it.
    pub integrity: Integrity,
}

/// How a window is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum WindowState {
    Normal,
    Minimized,
    Maximized,
}

/// What kind of window something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WindowRole {
    /// A main window or a dialog.
    Ordinary,
    /// A menu or a drop-down list.
    Menu {
        /// The window that opened it or, failing that, the one in front when it appeared.
        opened_over: Option<WindowHandle>,
    },
    /// A tooltip, drag image or other decoration that is not there to take input.
    Decoration,
    /// A see-through window over a whole display, such as a graphics driver keeps on top. It is
    /// usually empty, but the system does not tell what it draws.
    Overlay,
    /// A part of the shell.
    Shell(ShellPart),
    /// The glow or the bar of any ControlFreak server.
    Indicator,
}

/// A part of the shell. Together they are one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShellPart {
    /// The background and its icons.
    Desktop,
    /// A taskbar, panel or dock.
    Taskbar,
    /// Start or Search.
    Launcher,
}

/// The system's answer to a request for the foreground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// The window is on its way to the front.
    Accepted,
    /// The system said no.
    Refused,
}

/// Where and how a window should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// In this state.
    State(WindowState),
    /// In the normal state, with these [`WindowFacts::bounds`].
    Bounds(Rect),
}

impl WindowRole {
    pub(crate) fn takes_input(self) -> bool {
        !matches!(self, Self::Decoration | Self::Overlay | Self::Indicator)
    }
}

impl WindowFacts {
    /// Its own process, and the hosted one.
    pub(crate) fn processes(&self) -> impl Iterator<Item = &Process> {
        std::iter::once(&self.process).chain(&self.hosted_process)
    }

    pub(crate) fn takes_input(&self) -> bool {
        self.role.takes_input()
    }

    pub(crate) fn is_menu(&self) -> bool {
        matches!(self.role, WindowRole::Menu { .. })
    }

    pub(crate) fn is_launcher(&self) -> bool {
        self.role == WindowRole::Shell(ShellPart::Launcher)
    }

    pub(crate) fn is_on_screen(&self) -> bool {
        self.is_shown
            && self.state != WindowState::Minimized
            && self.on_current_desktop != Some(false)
    }
}
