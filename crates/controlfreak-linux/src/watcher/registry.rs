//! What only events can tell about windows: that one has gone, and what a menu opened over.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::backend::{DesktopEvent, Listener, WindowHandle};
use controlfreak_core::geometry::Rect;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, MapState, Property,
    PropertyNotifyEvent, Window,
};

use crate::window_tree::{self, WmState};
use crate::x11::{self, Command, INDICATOR_CLASS, Link, Query};

/// A compositor may go on showing a window for this long after it has gone.
const FADE_OUT: Duration = Duration::from_secs(1);
/// Marks an event that a client sent.
pub(super) const SYNTHETIC: u8 = 0x80;

pub(crate) struct WindowRegistry {
    listener: Listener,
    /// Every window that is or was a child of the root.
    windows: HashMap<Window, Entry>,
    manager: Option<Window>,
    current_desktop: Option<u32>,
    /// Where indicators were, and when they left.
    fading: Vec<(Rect, Instant)>,
    indicator_moves: u64,
}

#[derive(Default)]
struct Entry {
    /// Whether the window manager has it. If so, unmapping may only mean that it was minimized.
    managed: bool,
    is_dock: bool,
    /// The window whose input this modal dialog blocks.
    blocks: Option<Window>,
    origin: Origin,
    is_indicator: bool,
    /// Where an indicator is on screen.
    indicator_area: Option<Rect>,
}

/// Where an override-redirect window came from.
#[derive(Clone, Copy, Default)]
pub(crate) enum Origin {
    #[default]
    Unknown,
    /// It appeared while this window was in front.
    Over(Window),
    /// A panel opened it.
    Panel,
}

impl WindowRegistry {
    pub(super) fn new(link: &Link, listener: Listener) -> Result<Self> {
        let mut registry = Self {
            listener,
            windows: HashMap::new(),
            manager: None,
            current_desktop: None,
            fading: Vec::new(),
            indicator_moves: 0,
        };
        registry.scan(link)?;
        Ok(registry)
    }

    pub(crate) fn origin(&self, window: Window) -> Origin {
        self.windows.get(&window).map(|entry| entry.origin).unwrap_or_default()
    }

    /// The window by which the window manager makes itself known.
    pub(crate) fn manager(&self) -> Option<Window> {
        self.manager
    }

    /// The windows behind a modal dialog.
    pub(crate) fn blocked(&self) -> Vec<Window> {
        self.windows.values().filter_map(|entry| entry.blocks).collect()
    }

    pub(crate) fn modal_dialogs(&self) -> Vec<WindowHandle> {
        let modal = self.windows.iter().filter(|(_, entry)| entry.blocks.is_some());
        modal.map(|(&window, _)| x11::handle(window)).collect()
    }

    pub(super) fn is_indicator(&self, window: Window) -> bool {
        self.windows.get(&window).is_some_and(|entry| entry.is_indicator)
    }

    /// Where the screen may show the glow or bar of any ControlFreak process.
    pub(crate) fn indicator_areas(&self) -> Vec<Rect> {
        let recent = self.fading.iter().filter(|(_, gone)| gone.elapsed() < FADE_OUT);
        let shown = self.windows.values().filter_map(|entry| entry.indicator_area);
        shown.chain(recent.map(|&(area, _)| area)).collect()
    }

    /// Grows whenever an indicator may have come to cover other pixels.
    pub(crate) fn indicator_moves(&self) -> u64 {
        self.indicator_moves
    }

    pub(super) fn rebuild(&mut self, link: &Link) -> Result<()> {
        self.windows.clear();
        self.indicator_moves += 1;
        (self.listener)(DesktopEvent::DesktopSwitched);
        self.scan(link)
    }

    pub(super) fn close(&self) {
        (self.listener)(DesktopEvent::DisplayLost);
    }

    fn scan(&mut self, link: &Link) -> Result<()> {
        // Qt sends its answers to pings to those who follow the structure of the root itself.
        let events = EventMask::STRUCTURE_NOTIFY
            | EventMask::SUBSTRUCTURE_NOTIFY
            | EventMask::PROPERTY_CHANGE;
        let options = ChangeWindowAttributesAux::new().event_mask(events);
        link.change_window_attributes(link.root, &options).queue()?;
        self.current_desktop = link.property(link.root, link.atoms._NET_CURRENT_DESKTOP).word()?;
        self.manager = link.window_manager()?;
        let tops = link.query_tree(link.root).answer()?.children;
        let clients: Vec<_> = window_tree::listed(link)?.iter().map(|top| top.window).collect();
        self.track(link, &[tops.as_slice(), &clients].concat())?;

        let attributes: Vec<_> = tops.iter().map(|&top| link.get_window_attributes(top)).collect();
        for (&top, attributes) in tops.iter().zip(attributes) {
            let attributes = attributes.answer_if_any()?;
            if attributes
                .is_some_and(|it| it.override_redirect && it.map_state == MapState::VIEWABLE)
            {
                self.note_popup(link, top)?;
            }
        }
        Ok(())
    }

    pub(super) fn handle(&mut self, link: &Link, event: &Event) -> Result<()> {
        match event {
            Event::CreateNotify(created) => {
                // The id was reused: its last window was framed and destroyed unnoticed.
                if self.windows.remove(&created.window).is_some() {
                    self.retire(created.window);
                }
                self.track(link, &[created.window])?;
            }
            Event::DestroyNotify(gone) => {
                self.retire(gone.window);
                self.windows.remove(&gone.window);
                self.manager.take_if(|manager| *manager == gone.window);
            }
            Event::ReparentNotify(moved)
                if moved.event == link.root && moved.parent == link.root =>
            {
                self.retire(moved.window);
                self.windows.remove(&moved.window);
                self.track(link, &[moved.window])?;
            }
            Event::UnmapNotify(hidden) => {
                let managed = self.windows.get(&hidden.window).is_some_and(|entry| entry.managed);
                if !managed || hidden.response_type & SYNTHETIC != 0 {
                    self.retire(hidden.window);
                }
            }
            Event::MapNotify(shown) if shown.event == link.root => {
                if shown.override_redirect {
                    self.note_popup(link, shown.window)?;
                }
                self.announce_change(shown.window);
            }
            Event::ConfigureNotify(moved)
                if moved.event == link.root
                    && self
                        .windows
                        .get(&moved.window)
                        .is_some_and(|entry| entry.indicator_area.is_some()) =>
            {
                let (left, top) = (moved.x.into(), moved.y.into());
                let area = Rect::new(left, top, moved.width.into(), moved.height.into());
                self.set_indicator_area(moved.window, Some(area));
            }
            Event::FocusIn(focused) => self.announce_change(focused.event),
            Event::PropertyNotify(change) => self.property_changed(link, change)?,
            _ => {}
        }
        Ok(())
    }

    fn property_changed(&mut self, link: &Link, change: &PropertyNotifyEvent) -> Result<()> {
        let (atoms, PropertyNotifyEvent { window, atom, .. }) = (&link.atoms, *change);
        let announced = [atoms._NET_WM_NAME, AtomEnum::WM_NAME.into(), atoms._NET_ACTIVE_WINDOW];
        let recorded =
            [atoms.WM_STATE, atoms._NET_WM_STATE, Atom::from(AtomEnum::WM_TRANSIENT_FOR)];
        if atom == atoms._NET_CURRENT_DESKTOP && window == link.root {
            let desktop = link.property(window, atom).word()?;
            if std::mem::replace(&mut self.current_desktop, desktop) != desktop {
                (self.listener)(DesktopEvent::DesktopSwitched);
            }
        } else if atom == atoms._NET_SUPPORTING_WM_CHECK {
            self.manager = link.window_manager()?;
        } else if recorded.contains(&atom) {
            // Go by the event: a window that is shown again has the property back before we read it.
            if atom == atoms.WM_STATE && change.state == Property::DELETE {
                self.retire(window);
            }
            self.refresh(link, &[window])?;
            self.announce_change(window);
        } else if atom == atoms._NET_CLIENT_LIST {
            // The scan misses a window that was framed by then, but not yet shown or listed.
            let mut missed = link.property(link.root, atom).words()?;
            missed.retain(|client| !self.windows.contains_key(client));
            self.track(link, &missed)?;
            self.announce_change(window);
        } else if announced.contains(&atom) {
            self.announce_change(window);
        }
        Ok(())
    }

    /// Asks for the events of `windows`. The root's events stop covering a window once it is framed.
    fn track(&mut self, link: &Link, windows: &[Window]) -> Result<()> {
        let events =
            EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE | EventMask::FOCUS_CHANGE;
        let options = ChangeWindowAttributesAux::new().event_mask(events);
        for &window in windows {
            link.change_window_attributes(window, &options).queue()?;
            self.windows.entry(window).or_default();
        }
        self.refresh(link, windows)
    }

    fn refresh(&mut self, link: &Link, windows: &[Window]) -> Result<()> {
        let atoms = &link.atoms;
        let names = [
            atoms.WM_STATE,
            atoms._NET_WM_STATE,
            atoms._NET_WM_WINDOW_TYPE,
            AtomEnum::WM_TRANSIENT_FOR.into(),
        ];
        let ask = |window| {
            (link.get_window_attributes(window), names.map(|name| link.property(window, name)))
        };
        let asked: Vec<_> = windows.iter().copied().map(ask).collect();
        for (&window, (attributes, [state, states, types, owner])) in windows.iter().zip(asked) {
            let map_state = attributes.answer_if_any()?.map(|it| it.map_state);
            let exists = map_state.is_some();
            // i3 calls the windows of hidden workspaces withdrawn, but leaves them mapped.
            let is_on_hidden_workspace = map_state != Some(MapState::UNMAPPED)
                && self.windows.get(&window).is_some_and(|entry| entry.managed);
            let managed = WmState::read(state)? != WmState::Withdrawn || is_on_hidden_workspace;
            let modal = states.words()?.contains(&atoms._NET_WM_STATE_MODAL);
            let is_dock = types.words()?.contains(&atoms._NET_WM_WINDOW_TYPE_DOCK);
            let blocks = owner.resource()?.filter(|_| managed && modal);
            let Some(entry) = self.windows.get_mut(&window) else { continue };
            let withdrawn = entry.managed && !managed;
            (entry.managed, entry.is_dock, entry.blocks) = (managed, is_dock, blocks);
            if withdrawn || !exists {
                self.retire(window);
            }
            if !exists {
                self.windows.remove(&window);
            }
        }
        Ok(())
    }

    fn note_popup(&mut self, link: &Link, window: Window) -> Result<()> {
        let class = link.property(window, AtomEnum::WM_CLASS);
        let geometry = link.get_geometry(window);
        let is_indicator = class.class_name()? == INDICATOR_CLASS;
        let Some(geometry) = geometry.answer_if_any()? else {
            // It has gone already, and may have been an indicator.
            self.indicator_moves += 1;
            return Ok(());
        };
        let origin = if is_indicator { Origin::Unknown } else { self.find_origin(link, window)? };
        let entry = self.windows.entry(window).or_default();
        (entry.is_indicator, entry.origin) = (is_indicator, origin);
        if is_indicator {
            self.set_indicator_area(window, Some(x11::outer_rect(&geometry)));
        }
        Ok(())
    }

    fn find_origin(&self, link: &Link, window: Window) -> Result<Origin> {
        if self.windows.iter().any(|(&dock, entry)| entry.is_dock && link.same_client(dock, window))
        {
            return Ok(Origin::Panel);
        }
        // A menu may have taken the focus already, but never counts as the active window.
        let front = match self.manager {
            Some(_) => link.property(link.root, link.atoms._NET_ACTIVE_WINDOW).resource()?,
            None => window_tree::focused(link, window)()?,
        };
        Ok(front.filter(|&front| front != window).map_or(Origin::Unknown, Origin::Over))
    }

    fn set_indicator_area(&mut self, indicator: Window, area: Option<Rect>) {
        let Some(entry) =
            self.windows.get_mut(&indicator).filter(|entry| entry.indicator_area != area)
        else {
            return;
        };
        self.indicator_moves += 1;
        self.fading.retain(|&(old, gone)| gone.elapsed() < FADE_OUT && Some(old) != area);
        self.fading.extend(
            std::mem::replace(&mut entry.indicator_area, area).map(|old| (old, Instant::now())),
        );
    }

    /// Toolkits hide a dialog and later show it for another purpose, so withdrawing a window ends
    /// it just as destroying it does.
    fn retire(&mut self, window: Window) {
        self.set_indicator_area(window, None);
        if let Some(entry) = self.windows.get_mut(&window) {
            entry.blocks = None;
        }
        (self.listener)(DesktopEvent::WindowDestroyed(x11::handle(window)));
        self.announce_change(window);
    }

    fn announce_change(&self, window: Window) {
        if !self.is_indicator(window) {
            (self.listener)(DesktopEvent::WindowsChanged);
        }
    }
}
