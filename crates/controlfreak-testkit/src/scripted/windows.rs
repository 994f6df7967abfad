//! The window manager, with its virtual desktops.

use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{
    Activation, ActivationRequest, Clearance, DesktopEvent, DesktopList, Direction, Key, NamedKey,
    Placement, PlacementRequest, SwitchMethod, VirtualDesktop, VirtualDesktops, WindowFacts,
    WindowHandle, WindowRole, WindowState, Windows,
};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::time::Clock;

use super::{Call, ScriptedDesktop, Window, World};

const DESKTOP_IDS: [&str; 3] = ["first", "second", "third"];

impl Windows for ScriptedDesktop {
    fn catch_up(&self) -> Result<()> {
        self.call(Call::CatchUp, |_| ())
    }

    fn list(&self) -> Result<Vec<WindowFacts>> {
        self.call(Call::ListWindows, |world| {
            let all = world.windows.iter().map(|window| &window.facts);
            all.filter(|facts| facts.is_shown && facts.role != WindowRole::Indicator)
                .cloned()
                .collect()
        })
    }

    fn inspect(&self, window: WindowHandle) -> Result<Option<WindowFacts>> {
        self.call(Call::InspectWindow, |world| {
            world.find(window).map(|window| window.facts.clone())
        })
    }

    fn foreground(&self) -> Result<Option<WindowHandle>> {
        self.call(Call::Foreground, |world| world.foreground)
    }

    fn window_at(&self, point: Point) -> Result<Option<WindowHandle>> {
        self.call(Call::WindowAt, |world| world.window_at(point))
    }

    fn is_frame_at(&self, window: WindowHandle, point: Point) -> Result<bool> {
        let title_bar = |window: &Window| Rect { height: window.title_bar, ..window.facts.bounds };
        self.call(Call::IsFrameAt, |world| {
            world.find(window).is_some_and(|window| title_bar(window).contains(point))
        })
    }

    fn ping(&self, window: WindowHandle, timeout: Duration) -> Result<Option<bool>> {
        let exists = self.call(Call::Ping, |world| world.find(window).is_some())?;
        Ok(exists.then(|| self.answers_within(window, timeout)))
    }

    fn activate(
        &self,
        request: Clearance<'_, ActivationRequest>,
        _: u32,
        budget: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Activation> {
        let ActivationRequest { window, dialog } = *request;
        if self.with(|world| world.activation_hangs) {
            let deadline = self.now() + budget;
            while self.now() < deadline {
                self.advance(Duration::from_millis(10));
                if cancelled() {
                    return Err(Call::Activate.error());
                }
            }
            return Ok(Activation::Refused);
        }
        self.call(Call::Activate, |world| {
            world.expect_safeguards("activation");
            if world.activation == Activation::Accepted {
                world.after(world.latency, move |world| {
                    if world.find(window).is_some_and(|w| w.facts.state == WindowState::Minimized) {
                        world.window(window).facts.state = WindowState::Normal;
                    }
                    world.raise(dialog.unwrap_or(window));
                });
            }
            world.activation
        })
    }

    fn place(&self, request: Clearance<'_, PlacementRequest>) -> Result<()> {
        let PlacementRequest { window, placement } = *request;
        self.call(Call::Place, |world| {
            world.expect_safeguards("placement");
            world.after(world.latency, move |world| world.place(window, placement));
        })
    }
}

impl VirtualDesktops for ScriptedDesktop {
    fn list(&self) -> Result<DesktopList> {
        self.call(Call::ListDesktops, |world| {
            let describe = |(index, id): (usize, &&str)| VirtualDesktop {
                id: (*id).to_owned(),
                name: None,
                is_current: index == world.current_desktop,
            };
            let desktops = DESKTOP_IDS.iter().enumerate().map(describe).collect();
            DesktopList { desktops, includes_empty_desktops: true, order_available: true }
        })
    }

    fn desktops_of(&self, windows: &[WindowHandle]) -> Result<Vec<Option<String>>> {
        self.call(Call::DesktopsOf, |world| {
            let id =
                |window: &Window| window.own_desktop().map(|index| DESKTOP_IDS[index].to_owned());
            windows.iter().map(|&window| world.find(window).and_then(id)).collect()
        })
    }

    fn switch_method(&self, direction: Direction) -> SwitchMethod {
        let mut method = self.with(|world| world.switch_method.clone());
        if let SwitchMethod::Chord(modifiers) = &mut method {
            modifiers.push(Key::Named(match direction {
                Direction::Left => NamedKey::Left,
                Direction::Right => NamedKey::Right,
            }));
        }
        method
    }

    fn request(&self, id: Clearance<'_, &str>) -> Result<()> {
        let index = DESKTOP_IDS.iter().position(|&known| known == *id).expect("no such desktop");
        self.call(Call::RequestDesktop, |world| {
            world.expect_safeguards("a desktop switch");
            world.after(world.latency, move |world| world.switch_desktop(index));
        })
    }
}

impl ScriptedDesktop {
    /// A hung window costs the whole timeout.
    pub(super) fn answers_within(&self, window: WindowHandle, timeout: Duration) -> bool {
        let is_hung = || self.with(|world| world.find(window).is_some_and(|window| window.hung));
        if is_hung() {
            self.advance(timeout);
        }
        !is_hung()
    }
}

impl Window {
    /// The shell is on every desktop.
    fn own_desktop(&self) -> Option<usize> {
        (!matches!(self.facts.role, WindowRole::Shell(_))).then_some(self.desktop)
    }
}

impl World {
    /// Shows the virtual desktop with this index, if there is one.
    pub fn switch_desktop(&mut self, index: usize) {
        if index >= DESKTOP_IDS.len() || index == self.current_desktop {
            return;
        }
        self.current_desktop = index;
        for window in &mut self.windows {
            window.facts.on_current_desktop =
                Some(window.own_desktop().is_none_or(|own| own == index));
        }
        self.focus_topmost();
        self.announce(DesktopEvent::DesktopSwitched);
    }

    /// Minimizes, maximizes or moves a window, if it still exists.
    pub fn place(&mut self, window: WindowHandle, placement: Placement) {
        if self.find(window).is_none() {
            return;
        }
        let primary = self.displays.iter().find(|display| display.is_primary).map(|d| d.bounds);
        let facts = &mut self.window(window).facts;
        (facts.state, facts.bounds) = match placement {
            Placement::Bounds(bounds) => (WindowState::Normal, bounds),
            Placement::State(state @ WindowState::Maximized) => {
                (state, primary.unwrap_or_default())
            }
            Placement::State(state) => (state, facts.bounds),
        };
        if facts.state == WindowState::Minimized && self.foreground == Some(window) {
            self.focus_topmost();
        }
    }

    pub(super) fn focus_topmost(&mut self) {
        let mut ordinary = self.windows.iter().filter(|w| w.facts.role == WindowRole::Ordinary);
        self.foreground = ordinary.find(|window| window.is_visible()).map(|w| w.facts.handle);
    }
}
