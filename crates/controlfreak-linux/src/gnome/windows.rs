//! Windows, Wayland's and XWayland's alike, and the parts of the shell.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{
    Activation, ActivationRequest, Blocker, Clearance, Placement, PlacementRequest, Process,
    ShellPart, WindowFacts, WindowHandle, WindowRole, WindowState, Windows,
};
use controlfreak_core::geometry::{Point, Rect};
use serde::Deserialize;
use serde_json::json;

use super::Shell;
use super::grabs::Grabs;
use super::recipient::Recipients;
use crate::{libraries, modality};

/// A window as the extension describes it. The shell's parts have only the fields up to `frame`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Window {
    pub(crate) id: WindowHandle,
    pub(super) kind: Kind,
    title: String,
    class_name: String,
    /// For a part of the shell that controls an application, that one's, if it is known.
    pub(crate) process_id: Option<u32>,
    /// Set if the process is not known, but may have one of these names on the session bus.
    bus_names: Option<Vec<String>>,
    /// What the user takes for the window.
    pub(crate) frame: Rect,
    /// The same, without a title bar that Mutter draws.
    pub(crate) client: Option<Rect>,
    /// All that the application draws, with shadows.
    pub(crate) buffer: Option<Rect>,
    state: Option<WindowState>,
    owner: Option<WindowHandle>,
    /// The window that had the keyboard when this one appeared.
    opened_over: Option<WindowHandle>,
    /// Whether it has a modal dialog.
    #[serde(default)]
    is_blocked: bool,
    /// Its owner, if it is a modal dialog.
    blocks: Option<WindowHandle>,
    pub(super) workspace: Option<u32>,
    /// Whether it is on another workspace.
    #[serde(default)]
    is_elsewhere: bool,
    #[serde(default)]
    pub(crate) is_x11: bool,
    pub(crate) x11_id: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Ordinary,
    Tool,
    Menu,
    Decoration,
    /// A window's picture somewhere else, as in the overview.
    Preview,
    Desktop,
    Panel,
    /// A menu or a dialog of the shell's that has the keyboard.
    Launcher,
    Overview,
}

pub(super) struct GnomeWindows {
    pub(super) shell: Arc<Shell>,
    pub(super) recipients: Recipients,
    pub(super) grabs: Grabs,
}

impl Shell {
    pub(crate) fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.ask::<Vec<_>>("windows")?.into_iter().map(|it| self.with_process(it)).collect())
    }

    pub(crate) fn window(&self, window: WindowHandle) -> Result<Option<Window>> {
        let window: Option<_> = self.call("window", &json!({"id": window}))?;
        Ok(window.map(|it| self.with_process(it)))
    }

    fn with_process(&self, mut window: Window) -> Window {
        if let Some(names) = &window.bus_names {
            window.process_id = self.service_clients.process_of(window.id, names);
        }
        window
    }

    /// Has a window go on drawing for a while, even if it is covered.
    pub(crate) fn keep_drawing(&self, window: WindowHandle) {
        self.notify("keepDrawing", &json!({"id": window}));
    }

    pub(crate) fn foreground(&self) -> Result<Option<WindowHandle>> {
        self.ask("foreground")
    }

    pub(crate) fn claimed_names(&self, window: WindowHandle) -> Result<Vec<String>> {
        self.call("claimedNames", &json!({"id": window}))
    }
}

impl Window {
    pub(crate) fn is_menu(&self) -> bool {
        self.kind == Kind::Menu
    }

    pub(crate) fn is_drawn_by_shell(&self) -> bool {
        self.buffer.is_none()
    }

    pub(super) fn is_on_screen(&self) -> bool {
        !self.is_elsewhere && self.state != Some(WindowState::Minimized)
    }

    fn into_facts(self, process: Process) -> WindowFacts {
        let role = match self.kind {
            Kind::Ordinary | Kind::Tool => WindowRole::Ordinary,
            Kind::Menu => WindowRole::Menu { opened_over: self.owner.or(self.opened_over) },
            Kind::Decoration => WindowRole::Decoration,
            Kind::Preview => WindowRole::Overlay,
            Kind::Desktop => WindowRole::Shell(ShellPart::Desktop),
            Kind::Panel => WindowRole::Shell(ShellPart::Taskbar),
            Kind::Launcher | Kind::Overview => WindowRole::Shell(ShellPart::Launcher),
        };
        WindowFacts {
            handle: self.id,
            title: self.title,
            class_name: self.class_name,
            process,
            hosted_process: None,
            bounds: self.frame,
            state: self.state.unwrap_or(WindowState::Normal),
            role,
            owner: self.owner,
            is_shown: true,
            is_enabled: !self.is_blocked,
            is_tool_window: self.kind == Kind::Tool,
            on_current_desktop: Some(!self.is_elsewhere),
        }
    }
}

impl GnomeWindows {
    fn describe(&self, windows: Vec<Window>) -> Vec<WindowFacts> {
        let mut processes = HashMap::new();
        let describe = |window: Window| {
            let process = processes.entry(window.process_id);
            let process = process.or_insert_with_key(|&id| self.shell.processes.describe(id));
            window.into_facts(process.clone())
        };
        windows.into_iter().map(describe).collect()
    }
}

impl Windows for GnomeWindows {
    fn catch_up(&self) -> Result<()> {
        self.shell.ask("catchUp")
    }

    fn list(&self) -> Result<Vec<WindowFacts>> {
        Ok(self.describe(self.shell.windows()?))
    }

    fn inspect(&self, window: WindowHandle) -> Result<Option<WindowFacts>> {
        Ok(self.shell.window(window)?.map(|window| {
            let process = self.shell.processes.describe(window.process_id);
            window.into_facts(process)
        }))
    }

    fn hides_modality(&self) -> bool {
        true
    }

    fn possible_blockers(&self, window: WindowHandle) -> Result<Vec<Blocker>> {
        let all = self.shell.windows()?;
        let wayland: Vec<_> = all.iter().filter(|it| !it.is_x11).map(|it| it.id).collect();
        let modal: Vec<_> = all.iter().filter(|it| it.blocks.is_some()).map(|it| it.id).collect();
        // Before 6.8, Qt tells neither Wayland nor AT-SPI of modality. Mutter's ids count up.
        let may_be_modal = |it: &WindowFacts| {
            it.handle > window
                && wayland.contains(&it.handle)
                && libraries::may_have_qt(it.process.id)
        };
        Ok(modality::possible_blockers(window, &self.describe(all), &modal, may_be_modal))
    }

    fn foreground(&self) -> Result<Option<WindowHandle>> {
        self.shell.foreground()
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowHandle>> {
        self.shell.call("windowAt", &json!(point))
    }

    /// A title bar that the application draws itself is not known as one.
    fn is_frame_at(&self, window: WindowHandle, point: Point) -> Result<bool> {
        let client = self.shell.window(window)?.and_then(|window| window.client);
        Ok(client.is_some_and(|client| !client.contains(point)))
    }

    fn ping(&self, window: WindowHandle, timeout: Duration) -> Result<Option<bool>> {
        self.recipients.ping(window, timeout)
    }

    /// Mutter hands the keyboard on to a modal dialog by itself.
    fn activate(
        &self,
        request: Clearance<'_, ActivationRequest>,
        _: u32,
        _: Duration,
        _: &dyn Fn() -> bool,
    ) -> Result<Activation> {
        let is_asked = !self.grabs.keep_keys_from(request.window)?
            && self.shell.call("activate", &json!({"id": request.window}))?;
        Ok(if is_asked { Activation::Accepted } else { Activation::Refused })
    }

    fn place(&self, request: Clearance<'_, PlacementRequest>) -> Result<()> {
        let placement = match request.placement {
            Placement::State(state) => json!(state),
            Placement::Bounds(bounds) => json!(bounds),
        };
        self.shell.call("place", &json!({"id": request.window, "placement": placement}))
    }
}
