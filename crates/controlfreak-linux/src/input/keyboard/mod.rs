//! The keyboard for the length of one action.
//!
//! A character that the layout has is typed with its own key. Any other is put on a spare keycode.

mod unread;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::Duration;

use controlfreak_core::backend::{Keyboard, Keymap, Keystroke, Pace, WindowFacts};
use controlfreak_core::input::{Key, NamedKey};
use controlfreak_core::{Clearance, Error, Result};
use x11rb::protocol::xkb::{ConnectionExt as _, GetStateReply, ID};
use xkeysym::Keysym;

use super::layout::{Layout, Stroke};
use super::method::{InputMethod, Mode};
use super::recipient::Recipient;
use super::remap::remap;
use super::repairs::{self, KeyboardChanges};
use super::spares::Spares;
use super::xtest::Switch;
use super::{X11Input, keysyms};
use crate::x11::Query;

/// An application repaints after each batch, which is most of the time that typing takes.
const BATCH_CHARACTERS: usize = 64;
const GROUPS: u8 = 4;

pub(super) struct X11Keyboard<'a> {
    input: &'a X11Input,
    recipient: Recipient,
    /// The keymap that the latest batch was made for.
    layout: Layout,
    /// The watcher's count from just before that was read.
    keymap_changes: u64,
    /// Those of the user's keyboards, read when they are first needed.
    users_layouts: Option<Vec<Layout>>,
    /// The strokes of one group, with Num Lock as it is.
    strokes: HashMap<Keysym, Stroke>,
    group: u8,
    /// The strokes of the latest batch, until the application has read them.
    unread: Vec<Stroke>,
    /// Looked for once, and only for text.
    method: OnceCell<Option<InputMethod>>,
    /// Found when the first is needed.
    spares: Option<Spares>,
    /// Whether keys may still be unread whose meaning depends on our changes.
    perishable_keys: bool,
    changes: KeyboardChanges,
}

impl<'a> X11Keyboard<'a> {
    pub(super) fn new(input: &'a X11Input, window: Option<&WindowFacts>) -> Self {
        Self {
            input,
            recipient: Recipient::new(window),
            layout: Layout::default(),
            keymap_changes: 0,
            users_layouts: None,
            strokes: HashMap::new(),
            group: 0,
            unread: Vec::new(),
            method: OnceCell::new(),
            spares: None,
            perishable_keys: false,
            changes: KeyboardChanges::default(),
        }
    }

    /// The layout may be switched or replaced in the middle of a text.
    fn follow_state(&mut self) -> Result<GetStateReply> {
        let keymap_changes = self.input.watcher.keymap_changes();
        if std::mem::replace(&mut self.keymap_changes, keymap_changes) != keymap_changes {
            self.users_layouts = None;
        }
        let state = self.input.link.xkb_get_state(ID::USE_CORE_KBD.into());
        self.layout = Layout::of(&self.input.link, self.input.devices.keyboard)?;
        let state = state.answer()?;
        let num_lock = u16::from(state.locked_mods) & self.layout.num_lock();
        self.group = state.group.into();
        self.strokes = self.layout.strokes(self.group, num_lock);
        self.strokes.retain(|_, stroke| !self.changes.borrowed.contains(&stroke.keycode));
        Ok(state)
    }

    fn stroke_for_key(&mut self, key: Key) -> Result<Stroke> {
        let keysym = keysyms::of_key(key);
        let known = self.strokes.get(&keysym).copied();
        if let Key::Character(character) = key {
            return known.or_else(|| self.shortcut_key(character)).ok_or_else(|| {
                Error::invalid_arguments(
                    "The active keyboard layout has no key for one of these characters. Use \
                     type_text to enter a character.",
                )
            });
        }
        let alt_gr = (key == Key::Named(NamedKey::RightAlt)).then_some(Keysym::ISO_Level3_Shift);
        let known = known.or_else(|| self.strokes.get(&alt_gr?).copied());
        // A Shift that nobody asked for would make it another shortcut.
        match known.filter(|&stroke| stroke == Stroke::plain(stroke.keycode)) {
            Some(stroke) => Ok(stroke),
            None if keysym.is_modifier_key() => Err(Error::invalid_arguments(
                "The active keyboard layout lacks one of these modifier or lock keys.",
            )),
            None => self.borrow(keysym)?.ok_or_else(no_spare_key),
        }
    }

    /// Toolkits match a shortcut against the other groups when the active one lacks its character.
    fn shortcut_key(&self, character: char) -> Option<Stroke> {
        let keysym = keysyms::of_character(character);
        let in_group = |group| {
            self.layout.strokes(group, 0).remove(&keysym).filter(|stroke| stroke.alt_gr.is_none())
        };
        (0..GROUPS)
            .find_map(in_group)
            .or_else(|| keysyms::us_position(character).map(Stroke::plain))
    }

    /// `None` if this batch has used every spare key.
    fn borrow(&mut self, keysym: Keysym) -> Result<Option<Stroke>> {
        let shift = self.strokes.get(&Keysym::Shift_L).map(|shift| shift.keycode);
        let spares = match &mut self.spares {
            Some(spares) => spares,
            none => {
                // Applications go by the keymap of whichever keyboard was used last.
                let shared = Layout::of(&self.input.link, ID::USE_CORE_KBD.into())?;
                let unused: Vec<_> = shared.unused_keycodes().collect();
                let spare: Vec<_> =
                    self.layout.unused_keycodes().filter(|key| unused.contains(key)).collect();
                none.insert(Spares::new(&spare, shift.is_some()))
            }
        };
        self.perishable_keys = true;
        let stroke = |(keycode, shifted)| Stroke {
            shift: shift.filter(|_| shifted),
            ..Stroke::plain(keycode)
        };
        Ok(spares.lend(keysym).map(stroke))
    }

    /// Puts the borrowed symbols on their keys and turns the modifiers in `unlock` off, once the
    /// guardian knows. Those in `locked` are turned on again afterwards.
    fn apply(&mut self, _: &Clearance<'_>, unlock: u16, locked: u16) -> Result<()> {
        let changes = KeyboardChanges {
            borrowed: self.spares.as_ref().map(Spares::lent).unwrap_or_default(),
            unlocked: self.changes.unlocked | (unlock & locked),
            ..self.changes.clone()
        };
        self.record(changes)?;
        repairs::set_locked(&self.input.link, unlock, false)?;
        if let Some(spares) = &self.spares {
            remap(&self.input.link, &self.layout, spares.assignments())?;
            self.layout = Layout::of(&self.input.link, self.layout.device)?;
        }
        Ok(())
    }

    fn method(&self) -> Option<&InputMethod> {
        self.method.get()?.as_ref()
    }

    /// Says whether letters now surely arrive as they are. Each field may have an engine of its own,
    /// so this is done for each batch.
    fn bypass_input_method(&mut self) -> Result<bool> {
        match self.method().map_or(Mode::Plain, InputMethod::mode) {
            Mode::Plain => Ok(true),
            Mode::Unknown => Ok(false),
            Mode::Composing(engine) => {
                self.record(KeyboardChanges { suspended: Some(engine), ..self.changes.clone() })?;
                self.method().map_or(Ok(()), InputMethod::suspend).map(|()| true)
            }
        }
    }

    fn unread_keystrokes(&self) -> Vec<Keystroke> {
        self.unread.iter().copied().map(Keystroke::from).collect()
    }

    fn record(&mut self, changes: KeyboardChanges) -> Result<()> {
        if changes != self.changes {
            self.input.guardian.update(|repairs| repairs.keyboard = changes.clone())?;
            self.changes = changes;
        }
        Ok(())
    }
}

impl Keyboard for X11Keyboard<'_> {
    fn resolve(&mut self, keys: &[Key]) -> Result<Vec<Keystroke>> {
        self.follow_state()?;
        self.unread = keys.iter().map(|&key| self.stroke_for_key(key)).collect::<Result<_>>()?;
        Ok(self.unread_keystrokes())
    }

    fn stage_chord<'c>(&mut self, clear: &dyn Fn() -> Result<Clearance<'c>>) -> Result<()> {
        if self.spares.is_some() { self.apply(&clear()?, 0, 0) } else { Ok(()) }
    }

    fn pace(&mut self) -> Result<Pace> {
        if self.method.get().is_none() {
            self.method = InputMethod::find(&self.input.link)?.into();
        }
        // The server queues events without limit, so no application loses any by being slow.
        Ok(Pace { batch_characters: BATCH_CHARACTERS, interval: Duration::ZERO })
    }

    fn stage(&mut self, clearance: &Clearance<'_>, text: &[char]) -> Result<Vec<Keystroke>> {
        let needs_disguise = !self.bypass_input_method()?;
        let state = self.follow_state()?;
        if let Some(spares) = &mut self.spares {
            spares.begin_batch();
        }
        self.unread.clear();
        for &character in text {
            let disguise = keysyms::in_disguise(character).filter(|_| needs_disguise);
            let keysym = disguise.unwrap_or_else(|| keysyms::of_character(character));
            let known = self.strokes.get(&keysym).copied();
            let Some(stroke) =
                known.map_or_else(|| self.borrow(keysym), |known| Ok(Some(known)))?
            else {
                break;
            };
            self.unread.push(stroke);
        }
        if self.unread.is_empty() {
            return Err(no_spare_key());
        }
        self.perishable_keys |= self.changes.suspended.is_some();
        let in_effect = u16::from(state.locked_mods | state.latched_mods);
        self.apply(clearance, in_effect & !self.layout.num_lock(), state.locked_mods.into())?;
        Ok(self.unread_keystrokes())
    }

    fn keymap(&mut self) -> Result<Keymap> {
        let state = self.follow_state()?;
        let locked = u16::from(state.locked_mods) & !self.layout.num_lock();
        let keystrokes = self.layout.real_keys(self.group);
        // The other system is set up for the user's keyboard, and a local application reads by ours.
        let is_alike = |this: &Self, layout: &Layout| layout.real_keys(this.group) == keystrokes;
        if self.any_users_layout(is_alike)? == Some(false) {
            return Err(two_layouts());
        }
        Ok(Keymap { keystrokes, caps_lock: locked != 0 })
    }

    fn stage_keys(&mut self, clearance: &Clearance<'_>, keystrokes: &[Keystroke]) -> Result<()> {
        if !self.bypass_input_method()? {
            return Err(input_method_in_the_way());
        }
        let keys: Vec<_> = keystrokes.iter().flat_map(|it| &it.keys).copied().collect();
        let is_sent = |stroke: &Stroke| keys.contains(&Switch::Key(stroke.keycode).into());
        self.unread = self.strokes.values().copied().filter(is_sent).collect();
        self.perishable_keys |= self.changes.suspended.is_some();
        let state = self.input.link.xkb_get_state(ID::USE_CORE_KBD.into()).answer()?;
        self.apply(clearance, state.latched_mods.into(), 0)
    }

    fn await_consumed(&mut self, timeout: Duration) -> Result<bool> {
        self.await_read(timeout)
    }

    fn has_perishable_keys(&self) -> bool {
        self.perishable_keys
    }

    fn restore(&mut self) -> Result<()> {
        self.changes.undo(&self.input.link, self.input.devices)?;
        self.record(KeyboardChanges::default())
    }
}

fn no_spare_key() -> Error {
    Error::unsupported(
        "The keyboard layout lacks a key that is needed, and has no unused keycode to put it on.",
    )
}

fn two_layouts() -> Error {
    let message = "The X server's keyboard for programs has another layout than the user's, so scan \
                   codes could type other characters. Ask the user to run `setxkbmap` with their \
                   layout, or type without `scan_codes`.";
    Error::unsupported(message).with("reason", "layouts_differ")
}

fn input_method_in_the_way() -> Error {
    let message = "An input method that cannot be switched off could turn scan codes into other \
                   characters. Ask the user to quit it, or type without `scan_codes`.";
    Error::unsupported(message).with("reason", "input_method")
}
