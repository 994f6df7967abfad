//! Whether input would reach the window that the client approved, and no other.

use std::sync::Arc;

use super::{Objection, check_rights};
use crate::backend::{Device, ShellPart, WindowFacts, WindowHandle, WindowRole, WindowState};
use crate::geometry::Point;
use crate::layout::Layout;
use crate::targets::{Mismatch, Reference, Survey, belongs_to, is_shell, shares_process};
use crate::task::Task;
use crate::{Error, Result};

/// What one action may touch.
#[derive(Clone)]
pub(crate) struct Approval {
    /// The session's window.
    pub root: Arc<Reference>,
    /// The window that the call named: the root, a popup of it, or another part of the shell.
    pub named: Arc<Reference>,
    pub allow_popups: bool,
}

/// What is about to be done.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Bringing the window to the front, wherever it now is.
    Activate,
    /// Asking the system to do something with the window, which need not be in front.
    Arrange,
    /// Asking the system to do something while the window is in front.
    Command,
    /// Operating an element of this window.
    Element(WindowHandle),
    /// Sending keys; if a window is given, it must still be the one that has the keyboard.
    Keys(Option<WindowHandle>),
    /// Moving towards this point, with no press to follow.
    Hover(Point),
    /// Moving towards this point, to press there.
    Approach(Point),
    /// Pressing, releasing or scrolling at this point.
    Press(Point),
    /// Dragging over this point.
    Drag(Point),
    /// Dragging over any window, on the way to this one.
    Carry(&'a Reference),
    /// Dropping at this point of this window.
    Drop(&'a Reference, Point),
}

impl Purpose<'_> {
    pub(super) fn device(self) -> Option<Device> {
        match self {
            Self::Activate | Self::Arrange | Self::Command | Self::Element(_) => None,
            Self::Keys(_) => Some(Device::Keyboard),
            _ => Some(Device::Pointer),
        }
    }
}

/// The approval, and its windows as they are now.
struct Present<'a> {
    task: &'a Task<'a>,
    allow_popups: bool,
    layout: Layout,
    root: WindowFacts,
    named: WindowFacts,
}

impl Approval {
    /// Fails unless the approved windows are still what and where they were.
    pub(crate) fn check_unchanged(&self, task: &Task<'_>) -> Result<()> {
        self.present(task).map(drop)
    }

    /// Checks everything about the target, and returns the foreground window where it matters.
    pub(super) fn examine(
        &self,
        task: &Task<'_>,
        purpose: Purpose<'_>,
    ) -> Result<Option<WindowFacts>, Objection> {
        if let Purpose::Activate = purpose {
            task.desktop.windows.catch_up()?;
            check_rights(task, &self.named.follow_here(task)?)?;
            return Ok(None);
        }
        let present = self.present(task)?;
        let foreground = match purpose {
            Purpose::Activate | Purpose::Arrange => return Ok(None),
            Purpose::Command => present.foreground()?,
            Purpose::Element(window) => return Ok(present.element(window)?),
            Purpose::Keys(pinned) => present.keyboard_window(pinned)?,
            Purpose::Hover(point) | Purpose::Approach(point) => {
                return present.pointer(present.hit(point)?, false);
            }
            Purpose::Drag(point) => return present.pointer(present.drop_site(point)?, false),
            Purpose::Press(point) => return present.pointer(present.hit(point)?, true),
            Purpose::Carry(drop) => return present.carry(drop, None),
            Purpose::Drop(drop, point) => return present.carry(drop, Some(point)),
        };
        Ok(Some(foreground))
    }

    /// Whether `window` is the session's window or goes with it, approved or not.
    pub(crate) fn is_related(&self, task: &Task<'_>, window: &WindowFacts) -> Result<bool> {
        let root = &self.root.window;
        Ok(is_part_of(window, root)
            || belongs_to(task, window, root)?
            || (root.is_menu() && belongs_to(task, root, window)?))
    }

    fn present<'a>(&self, task: &'a Task<'a>) -> Result<Present<'a>> {
        task.desktop.windows.catch_up()?;
        let layout = task.layout()?;
        let root = unchanged(task, &self.root, &layout)?;
        let named = if self.named.id == self.root.id {
            root.clone()
        } else {
            unchanged(task, &self.named, &layout)?
        };
        Ok(Present { task, allow_popups: self.allow_popups, layout, root, named })
    }
}

impl Present<'_> {
    fn foreground(&self) -> Result<WindowFacts> {
        if [self.root.state, self.named.state].contains(&WindowState::Minimized) {
            return Err(Mismatch::WindowMinimized.into());
        }
        let handle = self.task.desktop.windows.foreground()?;
        let window = self.inspect(handle)?.ok_or(Mismatch::NotForeground)?;
        // A menu never has the foreground itself; the window that opened it does.
        if self.root.is_menu() && belongs_to(self.task, &self.root, &window)? {
            return Ok(window);
        }
        self.admit(&window, Mismatch::NotForeground).map(|()| window)
    }

    fn keyboard_window(&self, pinned: Option<WindowHandle>) -> Result<WindowFacts> {
        let window = self.foreground()?;
        if pinned.is_some_and(|pinned| pinned != window.handle) {
            return Err(self.naming(&window, Mismatch::ForegroundChanged));
        }
        // Keys that are meant for a dialog must not reach the window behind it.
        let is_meant = self.named.role != WindowRole::Ordinary
            || window.handle == self.named.handle
            || belongs_to(self.task, &window, &self.named)?;
        if !is_meant {
            return Err(self.naming(&window, Mismatch::NotForeground));
        }
        enabled(&window).map(|()| window)
    }

    fn element(&self, handle: WindowHandle) -> Result<Option<WindowFacts>> {
        let window = self.inspect(Some(handle))?.ok_or(Mismatch::ElementOutsideTarget)?;
        self.admit(&window, Mismatch::ElementOutsideTarget)?;
        let foreground = self.foreground_for(&window)?;
        enabled(&window).map(|()| foreground)
    }

    fn hit(&self, point: Point) -> Result<Option<WindowFacts>> {
        self.inspect(self.task.desktop.windows.window_at(point)?)
    }

    /// The window that a drop at `point` goes to. The image of what is dragged can be a window
    /// right under the pointer, which the application looks through.
    fn drop_site(&self, point: Point) -> Result<Option<WindowFacts>> {
        let hit = self.hit(point)?;
        if !hit.as_ref().is_some_and(|hit| self.is_own_decoration(hit)) {
            return Ok(hit);
        }
        let is_solid =
            |it: &&WindowFacts| it.role != WindowRole::Indicator && !self.is_own_decoration(it);
        let survey = Survey::take(self.task)?;
        Ok(survey.on_screen().filter(is_solid).find(|it| it.bounds.contains(point)).cloned())
    }

    fn is_own_decoration(&self, window: &WindowFacts) -> bool {
        window.role == WindowRole::Decoration && shares_process(window, &self.root)
    }

    fn pointer(
        &self,
        hit: Option<WindowFacts>,
        presses: bool,
    ) -> Result<Option<WindowFacts>, Objection> {
        let foreground = self.foreground_for(hit.as_ref().unwrap_or(&self.root))?;
        let hit = hit.ok_or(Mismatch::PointOutsideTarget)?;
        if self.is_own_decoration(&hit) {
            let obstacle = Objection::Passing(Mismatch::PointOutsideTarget.into());
            return if presses { Err(obstacle) } else { Ok(foreground) };
        }
        self.admit(&hit, Mismatch::PointOutsideTarget)?;
        enabled(&hit)?;
        Ok(foreground)
    }

    fn carry(
        &self,
        drop: &Reference,
        point: Option<Point>,
    ) -> Result<Option<WindowFacts>, Objection> {
        let destination = unchanged(self.task, drop, &self.layout)?;
        // Hovering over the drop window may raise it.
        let foreground = if self.task.desktop.windows.foreground()? == Some(destination.handle) {
            Some(destination.clone())
        } else {
            self.foreground_for(&self.root)?
        };
        if let Some(point) = point {
            let hit = self.drop_site(point)?.ok_or(Mismatch::PointOutsideTarget)?;
            if !is_part_of(&hit, &destination) {
                return Err(self.naming(&hit, Mismatch::PointOutsideTarget).into());
            }
            check_rights(self.task, &hit)?;
            enabled(&hit)?;
        }
        Ok(foreground)
    }

    /// The desktop and the taskbar, and their menus, take clicks without being in front.
    fn foreground_for(&self, window: &WindowFacts) -> Result<Option<WindowFacts>> {
        let needs_foreground =
            !is_shell(&self.root) || window.role == WindowRole::Shell(ShellPart::Launcher);
        needs_foreground.then(|| self.foreground()).transpose()
    }

    /// Fails unless `window` may receive input; with `foreign` if it is not the target's at all.
    fn admit(&self, window: &WindowFacts, foreign: Mismatch) -> Result<()> {
        if !is_part_of(window, &self.root) {
            if !window.takes_input() || !belongs_to(self.task, window, &self.root)? {
                return Err(self.naming(window, foreign));
            }
            if !self.allow_popups {
                return Err(self.naming(window, Mismatch::PopupNotApproved));
            }
        }
        check_rights(self.task, window)
    }

    fn inspect(&self, handle: Option<WindowHandle>) -> Result<Option<WindowFacts>> {
        match [&self.root, &self.named].into_iter().find(|known| Some(known.handle) == handle) {
            Some(known) => Ok(Some(known.clone())),
            None => self.task.inspect(handle),
        }
    }

    /// The refusal, with the window that is in the way.
    fn naming(&self, window: &WindowFacts, mismatch: Mismatch) -> Error {
        let survey = Survey::take(self.task).ok();
        let described = survey.and_then(|it| Some(it.describe(it.find(Some(window.handle))?)));
        Error::from(mismatch).with("window", described)
    }
}

fn is_part_of(window: &WindowFacts, target: &WindowFacts) -> bool {
    window.handle == target.handle || (is_shell(window) && is_shell(target))
}

fn unchanged(task: &Task<'_>, reference: &Reference, layout: &Layout) -> Result<WindowFacts> {
    let window = reference.follow_here(task)?;
    check_rights(task, &window)?;
    reference.check_place(&window, layout)?;
    Ok(window)
}

fn enabled(window: &WindowFacts) -> Result<()> {
    if window.is_enabled { Ok(()) } else { Err(Mismatch::WindowDisabled.into()) }
}
