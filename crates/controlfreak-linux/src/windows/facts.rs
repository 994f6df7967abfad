//! Describing windows, all of them in one round trip.

use std::collections::HashMap;

use controlfreak_core::Result;
use controlfreak_core::backend::{Process, ShellPart, WindowFacts, WindowRole, WindowState};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, GetWindowAttributesReply, MapState, Window,
};

use super::bounds::BoundsQuery;
use crate::desktops::desktop_of;
use crate::process::{ProcessId, Processes};
use crate::watcher::{Origin, Watcher, WindowRegistry};
use crate::window_tree::{TopLevel, WmState};
use crate::x11::{self, INDICATOR_CLASS, Link, Pending, Property, Query};

/// The sources of the facts about windows.
pub(super) struct Describer<'a> {
    pub(super) link: &'a Link,
    pub(super) watcher: &'a Watcher,
    pub(super) processes: &'a Processes,
}

/// The requests about one window, sent and not yet read.
struct Requests<'a> {
    window: Window,
    attributes: Pending<'a, GetWindowAttributesReply>,
    bounds: BoundsQuery<'a>,
    process: ProcessId<'a>,
    title: Property<'a>,
    legacy_title: Property<'a>,
    class: Property<'a>,
    wm_state: Property<'a>,
    states: Property<'a>,
    types: Property<'a>,
    owner: Property<'a>,
    desktop: Property<'a>,
}

/// The facts that all the windows of one round trip share.
struct Context {
    current_desktop: Option<u32>,
    manager: Option<Window>,
    blocked: Vec<Window>,
    processes: HashMap<Option<u32>, Process>,
}

impl<'a> Requests<'a> {
    fn ask(link: &'a Link, top: TopLevel) -> Self {
        let (window, atoms) = (top.window, &link.atoms);
        Self {
            window,
            attributes: link.get_window_attributes(window),
            bounds: BoundsQuery::ask(link, top),
            process: ProcessId::ask(link, window),
            title: link.property(window, atoms._NET_WM_NAME),
            legacy_title: link.property(window, AtomEnum::WM_NAME),
            class: link.property(window, AtomEnum::WM_CLASS),
            wm_state: link.property(window, atoms.WM_STATE),
            states: link.property(window, atoms._NET_WM_STATE),
            types: link.property(window, atoms._NET_WM_WINDOW_TYPE),
            owner: link.property(window, AtomEnum::WM_TRANSIENT_FOR),
            desktop: link.property(window, atoms._NET_WM_DESKTOP),
        }
    }
}

impl Describer<'_> {
    /// The facts about those of `windows` that still exist, in the same order.
    pub(super) fn describe(&self, windows: &[TopLevel]) -> Result<Vec<WindowFacts>> {
        let link = self.link;
        let current_desktop = link.property(link.root, link.atoms._NET_CURRENT_DESKTOP);
        let asked: Vec<_> = windows.iter().map(|&top| Requests::ask(link, top)).collect();
        let mut context = Context {
            current_desktop: current_desktop.word()?,
            manager: self.watcher.latest(WindowRegistry::manager),
            blocked: self.watcher.latest(WindowRegistry::blocked),
            processes: HashMap::new(),
        };
        asked.into_iter().filter_map(|asked| self.read(asked, &mut context).transpose()).collect()
    }

    fn read(&self, asked: Requests<'_>, context: &mut Context) -> Result<Option<WindowFacts>> {
        let (window, root) = (asked.window, self.link.root);
        let Some(attributes) = asked.attributes.answer_if_any()? else { return Ok(None) };
        let Some(bounds) = asked.bounds.read()? else { return Ok(None) };
        let process_id = asked.process.read()?;
        let process = context
            .processes
            .entry(process_id)
            .or_insert_with(|| self.processes.describe(process_id));
        let (title, legacy_title) = (asked.title.text()?, asked.legacy_title.text()?);
        let class_name = asked.class.class_name()?;
        let wm_state = WmState::read(asked.wm_state)?;
        let (states, types) = (asked.states.words()?, asked.types.words()?);
        // By EWMH, a window that is transient for the root belongs to a group and has no one owner.
        let owner = asked.owner.resource()?.filter(|&owner| owner != root && owner != window);
        let desktops = desktop_of(asked.desktop)?.zip(context.current_desktop);
        let on_current_desktop = desktops.is_none_or(|(own, current)| own == current);

        let title = if window == root { Some("Desktop".into()) } else { title.or(legacy_title) };
        // Window managers also call the windows of other desktops iconic.
        let iconic = wm_state == WmState::Iconic && on_current_desktop;
        // i3 calls them withdrawn, but leaves them mapped in their hidden frames.
        let is_on_hidden_workspace =
            attributes.map_state == MapState::UNVIEWABLE && !on_current_desktop;
        let role = match self.declared_role(window, &attributes, &class_name, &types) {
            Some(role) => role,
            None if self.link.same_client(context.manager, window) => {
                WindowRole::Shell(if wm_state == WmState::Withdrawn {
                    ShellPart::Launcher
                } else {
                    ShellPart::Taskbar
                })
            }
            None if attributes.override_redirect => self.popup_role(window, owner)?,
            None => WindowRole::Ordinary,
        };
        Ok(Some(WindowFacts {
            handle: x11::handle(window),
            title: title.unwrap_or_default().trim_end_matches('\0').to_owned(),
            process: process.clone(),
            hosted_process: None,
            bounds: bounds.visible,
            state: self.state(&states, iconic),
            role,
            class_name,
            owner: owner.map(x11::handle),
            is_shown: attributes.map_state == MapState::VIEWABLE
                || wm_state != WmState::Withdrawn
                || is_on_hidden_workspace,
            is_tool_window: types.contains(&self.link.atoms._NET_WM_WINDOW_TYPE_UTILITY),
            is_enabled: !context.blocked.contains(&window),
            on_current_desktop: Some(on_current_desktop),
        }))
    }

    fn state(&self, states: &[u32], iconic: bool) -> WindowState {
        let (atoms, has) = (&self.link.atoms, |state| states.contains(&state));
        let maximized =
            has(atoms._NET_WM_STATE_MAXIMIZED_HORZ) && has(atoms._NET_WM_STATE_MAXIMIZED_VERT);
        if iconic || has(atoms._NET_WM_STATE_HIDDEN) {
            WindowState::Minimized
        } else if maximized || has(atoms._NET_WM_STATE_FULLSCREEN) {
            WindowState::Maximized
        } else {
            WindowState::Normal
        }
    }

    fn declared_role(
        &self,
        window: Window,
        attributes: &GetWindowAttributesReply,
        class_name: &str,
        types: &[u32],
    ) -> Option<WindowRole> {
        let (atoms, is) = (&self.link.atoms, |kind| types.contains(&kind));
        if attributes.override_redirect && class_name == INDICATOR_CLASS {
            Some(WindowRole::Indicator)
        } else if window == self.link.root || is(atoms._NET_WM_WINDOW_TYPE_DESKTOP) {
            Some(WindowRole::Shell(ShellPart::Desktop))
        } else if is(atoms._NET_WM_WINDOW_TYPE_DOCK) {
            Some(WindowRole::Shell(ShellPart::Taskbar))
        } else if is(atoms._NET_WM_WINDOW_TYPE_TOOLTIP) || is(atoms._NET_WM_WINDOW_TYPE_DND) {
            Some(WindowRole::Decoration)
        } else {
            is(atoms._NET_WM_WINDOW_TYPE_NOTIFICATION).then_some(WindowRole::Ordinary)
        }
    }

    fn popup_role(&self, window: Window, owner: Option<Window>) -> Result<WindowRole> {
        let menu = |over: Option<Window>| WindowRole::Menu { opened_over: over.map(x11::handle) };
        Ok(match self.watcher.current(|registry| registry.origin(window))? {
            Origin::Panel => WindowRole::Shell(ShellPart::Launcher),
            Origin::Over(front) => menu(Some(front)),
            Origin::Unknown => menu(owner),
        })
    }
}
