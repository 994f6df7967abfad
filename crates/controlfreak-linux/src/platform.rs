//! The [`Platform`], which puts the parts together.

use std::sync::Arc;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::{Desktop, Listener, Platform, Privilege, Programs};
use controlfreak_core::indicator::Palette;
use controlfreak_core::time::Clock;
use controlfreak_helper::SupervisedGlow;
use rustix::time::{ClockId, clock_gettime};

use crate::desktop_lock::SelectionLock;
use crate::desktops::EwmhDesktops;
use crate::grabs::GrabProbe;
use crate::indicator::Bar;
use crate::input::X11Input;
use crate::launcher::launcher;
use crate::privilege::privilege;
use crate::process::Processes;
use crate::programs::LinuxPrograms;
use crate::screen::X11Screen;
use crate::seat::X11Seat;
use crate::watcher::Watcher;
use crate::wayland::open_unless_wayland;
use crate::windows::X11Windows;

/// Linux, with the X11 desktop that `DISPLAY` names.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Linux;

struct BootClock;

impl Linux {
    /// Touches no desktop yet.
    pub fn new() -> Self {
        crate::allocator::return_freed_memory();
        Self
    }
}

impl Platform for Linux {
    fn name(&self) -> &'static str {
        "x11"
    }

    fn clock(&self) -> Arc<dyn Clock> {
        Arc::new(BootClock)
    }

    fn privilege(&self) -> Result<Privilege> {
        Ok(privilege())
    }

    fn programs(&self) -> Arc<dyn Programs> {
        Arc::new(LinuxPrograms::default())
    }

    fn connect(&self, listener: Listener) -> Result<Desktop> {
        let link = Arc::new(open_unless_wayland()?);
        let hidden_window = link.create_hidden_window()?;
        let processes = Processes::new(&link, hidden_window)?;
        let grabs = GrabProbe { link: link.clone(), hidden_window };
        let (watcher, bar) = (Watcher::start(listener.clone(), &grabs)?, Bar::start(listener)?);
        let seat = X11Seat::new(&link, watcher.clone())?;
        Ok(Desktop {
            screen: Box::new(X11Screen::new(link.clone(), watcher.clone())?),
            input: Box::new(X11Input::new(
                link.clone(),
                watcher.clone(),
                bar.clone(),
                grabs.clone(),
            )?),
            windows: Box::new(X11Windows::new(link.clone(), watcher, processes, grabs)),
            desktops: Box::new(EwmhDesktops(link.clone())),
            seat: Box::new(seat),
            lock: Box::new(SelectionLock(link)),
            glow: Box::new(SupervisedGlow::new(launcher(), Palette::new(privilege().elevated))),
            bar: Box::new(bar),
        })
    }
}

impl Clock for BootClock {
    fn now(&self) -> Duration {
        clock_gettime(ClockId::Boottime).try_into().unwrap_or_default()
    }
}
