//! Noticing Esc, and keeping it from the application.
//!
//! Raw events notice it, also while a menu has grabbed the keyboard. Passive grabs swallow it.

use controlfreak_core::Result;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::{ConnectionExt as _, EventType, ID, MapPart, SelectEventsAux};
use x11rb::protocol::xproto::{ConnectionExt as _, Grab, GrabMode, Keycode, ModMask};
use xkeysym::Keysym;

use crate::x11::{Command, Link, Query};

#[derive(Default)]
pub(super) struct EscapeWatch {
    /// The keys that are watched: none outside a session, and more than one where Caps Lock is Esc too.
    keycodes: Vec<Keycode>,
    keymap_changed: bool,
}

impl EscapeWatch {
    pub(super) fn start(&mut self, link: &Link) -> Result<()> {
        follow_keymap(link, true)?;
        self.keycodes = escape_keycodes(link)?;
        self.intercept(link)?;
        link.sync()
    }

    pub(super) fn stop(&mut self, link: &Link) -> Result<()> {
        self.keycodes.clear();
        follow_keymap(link, false)?;
        let_through(link)
    }

    pub(super) fn watches(&self, keycode: Keycode) -> bool {
        self.keycodes.contains(&keycode)
    }

    /// Runs `send`, whose Esc passes unnoticed. No other client can slip one in meanwhile.
    pub(super) fn unwatched(
        &self,
        link: &Link,
        send: impl FnOnce(&Link) -> Result<()>,
    ) -> Result<()> {
        link.exclusively(|| {
            let_through(link)?;
            let outcome = send(link);
            self.intercept(link).and(outcome)
        })
    }

    /// Says whether `event` is a press of Esc. Nothing is kept of any other key.
    pub(super) fn handle(&mut self, event: &Event) -> bool {
        self.keymap_changed |=
            matches!(event, Event::XkbMapNotify(_) | Event::XkbNewKeyboardNotify(_));
        matches!(event, Event::XinputRawKeyPress(key) if Keycode::try_from(key.detail).is_ok_and(|key| self.watches(key)))
    }

    pub(super) fn follow_up(&mut self, link: &Link) -> Result<()> {
        if std::mem::take(&mut self.keymap_changed) {
            // Our keys and the user's may have different keymaps, which take turns.
            let mut added = escape_keycodes(link)?;
            added.retain(|&keycode| !self.watches(keycode));
            if !added.is_empty() {
                self.keycodes.extend(added);
                self.intercept(link)?;
            }
        }
        Ok(())
    }

    fn intercept(&self, link: &Link) -> Result<()> {
        select_raw_keys(link, XIEventMask::RAW_KEY_PRESS)?;
        for &keycode in &self.keycodes {
            // One grab for any modifiers would be refused whole if a window manager had Alt+Esc.
            for modifiers in (0..=u8::MAX).map(ModMask::from) {
                link.grab_key(
                    false,
                    link.root,
                    modifiers,
                    keycode,
                    GrabMode::ASYNC,
                    GrabMode::ASYNC,
                )
                .queue()?;
            }
        }
        Ok(())
    }
}

fn let_through(link: &Link) -> Result<()> {
    select_raw_keys(link, XIEventMask::default())?;
    link.ungrab_key(Grab::ANY, link.root, ModMask::ANY).queue()
}

fn select_raw_keys(link: &Link, events: XIEventMask) -> Result<()> {
    let mask =
        xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![events] };
    link.xinput_xi_select_events(link.root, &[mask]).confirm()
}

fn follow_keymap(link: &Link, on: bool) -> Result<()> {
    let (events, none) =
        (EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY, EventType::default());
    let (clear, select, parts) =
        if on { (none, events, MapPart::KEY_SYMS) } else { (events, none, MapPart::default()) };
    link.xkb_select_events(
        ID::USE_CORE_KBD.into(),
        clear,
        select,
        MapPart::KEY_SYMS,
        parts,
        &SelectEventsAux::new(),
    )
    .queue()
}

fn escape_keycodes(link: &Link) -> Result<Vec<Keycode>> {
    let (first, last) = (link.setup().min_keycode, link.setup().max_keycode);
    let keymap = link.get_keyboard_mapping(first, last - first + 1).answer()?;
    let plain = keymap.keysyms.iter().step_by(keymap.keysyms_per_keycode.max(1).into());
    Ok((first..=last)
        .zip(plain)
        .filter(|&(_, &keysym)| keysym == Keysym::Escape.raw())
        .map(|(key, _)| key)
        .collect())
}
