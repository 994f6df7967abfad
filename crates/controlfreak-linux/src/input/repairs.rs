//! Undoing what an action did to the keyboard and the pointer, by the server or by its guardian.

use std::thread;
use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::Control;
use serde::{Deserialize, Serialize};
use x11rb::protocol::xkb::{ConnectionExt as _, Group, ID};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, ModMask};
use xkeysym::Keysym;

use super::xtest::{self, Fake};
use crate::x11::{Command, Link};

/// The time that an application gets, after the server's death, to look up the keys sent to it.
const LAST_LOOKUPS: Duration = Duration::from_millis(250);

/// What the guardian undoes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Repairs {
    pub(super) held: Vec<Control>,
    pub(super) keyboard: KeyboardChanges,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct KeyboardChanges {
    pub(super) borrowed: Vec<Keycode>,
    /// The modifiers, such as Caps Lock, that were locked.
    pub(super) unlocked: u16,
}

pub(crate) fn run_guardian() -> ! {
    controlfreak_helper::guard(Link::open().map(|link| {
        move |Repairs { held, keyboard }| {
            // Nobody is left to hear of a failure.
            drop(release(&link, &held));
            if !keyboard.borrowed.is_empty() {
                thread::sleep(LAST_LOOKUPS);
            }
            drop(keyboard.undo(&link));
        }
    }))
}

pub(super) fn release(link: &Link, controls: &[Control]) -> Result<()> {
    xtest::send(link, controls.iter().map(|&control| Fake::switch(control.into(), false)))
}

impl KeyboardChanges {
    pub(super) fn undo(&self, link: &Link) -> Result<()> {
        let blank: Vec<_> =
            self.borrowed.iter().map(|&keycode| (keycode, [Keysym::NoSymbol; 2])).collect();
        remap(link, &blank)?;
        set_locked(link, self.unlocked, true)
    }
}

/// Gives each key its two symbols. Every application reloads the keymap for each request, so
/// neighbours share one.
pub(super) fn remap(link: &Link, keys: &[(Keycode, [Keysym; 2])]) -> Result<()> {
    let request = |run: &[(Keycode, [Keysym; 2])]| {
        let keysyms: Vec<_> =
            run.iter().flat_map(|(_, keysyms)| keysyms.map(Keysym::raw)).collect();
        let (first, last) = (run[0].0, run[run.len() - 1].0);
        link.change_keyboard_mapping(last - first + 1, first, 2, &keysyms)
    };
    let runs = keys.chunk_by(|(key, _), (next, _)| key.checked_add(1) == Some(*next));
    let requests: Vec<_> = runs.map(request).collect();
    requests.into_iter().try_for_each(Command::confirm)
}

/// Locks or unlocks `modifiers`, and clears any latch on them.
pub(super) fn set_locked(link: &Link, modifiers: u16, locked: bool) -> Result<()> {
    if modifiers == 0 {
        return Ok(());
    }
    let modifiers = ModMask::from(modifiers);
    let locks = if locked { modifiers } else { ModMask::default() };
    link.xkb_latch_lock_state(
        ID::USE_CORE_KBD.into(),
        modifiers,
        locks,
        false,
        Group::M1,
        modifiers,
        false,
        0,
    )
    .confirm()
}
