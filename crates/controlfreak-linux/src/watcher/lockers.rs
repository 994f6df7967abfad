//! Noticing the screen lockers that tell neither logind nor the session bus.

use std::collections::HashSet;
use std::fs;

use controlfreak_core::Result;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, Window};

use super::registry::WindowRegistry;
use crate::process::ProcessId;
use crate::x11::{Link, Query};

/// These show an override-redirect window for exactly as long as they lock. They go by name, since
/// a game or a screenshot tool also covers the screen and grabs the input.
const LOCKERS: [&str; 7] =
    ["alock", "i3lock", "slock", "sxlock", "xlock", "xsecurelock", "xtrlock"];

#[derive(Default)]
pub(super) struct Lockers {
    /// The windows that [`LOCKERS`] have on screen.
    shown: HashSet<Window>,
    xscreensaver: Option<XScreenSaver>,
}

#[derive(Clone, Copy)]
struct XScreenSaver {
    /// A hidden window that lasts as long as the daemon.
    window: Window,
    is_locked: bool,
}

impl Lockers {
    /// Finds those that are running. The registry has already asked for the root's events.
    pub(super) fn find(link: &Link) -> Result<Self> {
        let mut lockers = Self { shown: HashSet::new(), xscreensaver: XScreenSaver::find(link)? };
        let windows = link.query_tree(link.root).answer()?.children;
        let asked: Vec<_> = windows.iter().map(|&it| link.get_window_attributes(it)).collect();
        for (window, attributes) in windows.into_iter().zip(asked) {
            let is_shown = attributes
                .answer_if_any()?
                .is_some_and(|it| it.override_redirect && it.map_state == MapState::VIEWABLE);
            if is_shown && is_lockers_window(link, window)? {
                lockers.shown.insert(window);
            }
        }
        Ok(lockers)
    }

    /// `None` if no locker is running.
    pub(super) fn is_locked(&self) -> Option<bool> {
        if self.shown.is_empty() { self.xscreensaver.map(|it| it.is_locked) } else { Some(true) }
    }

    pub(super) fn handle(
        &mut self,
        link: &Link,
        registry: &WindowRegistry,
        event: &Event,
    ) -> Result<()> {
        match event {
            Event::MapNotify(shown) if shown.event == link.root && shown.override_redirect => {
                let window = shown.window;
                if !registry.is_indicator(window) && is_lockers_window(link, window)? {
                    self.shown.insert(window);
                }
            }
            Event::UnmapNotify(hidden) => {
                self.shown.remove(&hidden.window);
            }
            Event::DestroyNotify(gone) => {
                self.shown.remove(&gone.window);
                self.xscreensaver.take_if(|it| it.window == gone.window);
            }
            Event::PropertyNotify(change) if change.atom == link.atoms._SCREENSAVER_STATUS => {
                self.xscreensaver = XScreenSaver::find(link)?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// slock and xtrlock give their windows no class, and i3lock forks after it has connected.
fn is_lockers_window(link: &Link, window: Window) -> Result<bool> {
    let (class, process) =
        (link.property(window, AtomEnum::WM_CLASS), ProcessId::ask(link, window));
    let (class, process) = (class.class_name()?, process.read()?);
    // Unlike its executable's path, the name of a set-user-ID process can be read by anybody.
    let name = process.and_then(|id| fs::read_to_string(format!("/proc/{id}/comm")).ok());
    let name = name.unwrap_or_default();
    Ok(LOCKERS.contains(&class.as_str()) || LOCKERS.contains(&name.trim_end()))
}

impl XScreenSaver {
    fn find(link: &Link) -> Result<Option<Self>> {
        let atoms = &link.atoms;
        let Some(status) = link.property(link.root, atoms._SCREENSAVER_STATUS).word()? else {
            return Ok(None);
        };
        // The root keeps the status after the daemon has died, so look for the daemon's own window.
        let windows = link.query_tree(link.root).answer()?.children;
        let versions: Vec<_> =
            windows.iter().map(|&it| link.property(it, atoms._SCREENSAVER_VERSION)).collect();
        for (window, version) in windows.into_iter().zip(versions) {
            if version.text()?.is_some() {
                // Newer versions say `AUTH` while they ask for the password.
                let is_locked = [atoms.LOCK, atoms.AUTH].contains(&status);
                return Ok(Some(Self { window, is_locked }));
            }
        }
        Ok(None)
    }
}
