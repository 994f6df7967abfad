//! Waiting until an application has read our keys, and judging whether it read them as meant.

use std::time::Duration;

use controlfreak_core::{Error, ErrorCode, Result};
use x11rb::protocol::xkb::ID;

use super::X11Keyboard;
use crate::input::layout::Layout;
use crate::input::method::InputMethod;

impl X11Keyboard<'_> {
    /// Says whether the latest batch was read in time, and fails if it may have been misread.
    pub(super) fn await_read(&mut self, timeout: Duration) -> Result<bool> {
        let relays = self
            .method()
            .filter(|_| self.perishable_keys)
            .map(InputMethod::processes)
            .unwrap_or_default();
        if !self.recipient.await_consumed(self.input, &relays, self.perishable_keys, timeout)? {
            return Ok(false);
        }
        // Keys that one of the user's would spoil are worth the wait for an application to rest.
        if self.recipient.was_not_awaited
            && self.any_users_layout(Self::would_misread)? == Some(true)
        {
            self.perishable_keys = true;
            return self.await_read(timeout);
        }
        self.perishable_keys = self.has_lost_meaning()?;
        if self.perishable_keys {
            return Err(keyboard_in_use());
        }
        self.unread.clear();
        Ok(true)
    }

    /// Applications go by the keymap of whichever keyboard was used last. So after a key of the
    /// user's or a new layout, those of ours that were still unread may have been read as others.
    fn has_lost_meaning(&self) -> Result<bool> {
        if !self.perishable_keys && self.input.watcher.keymap_changes() == self.keymap_changes {
            return Ok(false);
        }
        Ok(self.would_misread(&Layout::of(&self.input.link, ID::USE_CORE_KBD.into())?))
    }

    fn would_misread(&self, other: &Layout) -> bool {
        let differs = |&it| self.layout.meaning(it, self.group) != other.meaning(it, self.group);
        self.unread.iter().any(differs)
    }

    /// Whether `holds` for some keyboard of the user's; `None` if there is none.
    pub(super) fn any_users_layout(
        &mut self,
        holds: impl Fn(&Self, &Layout) -> bool,
    ) -> Result<Option<bool>> {
        if self.users_layouts.is_none() {
            self.users_layouts = Some(Layout::of_others(&self.input.link, self.layout.device)?);
        }
        let layouts = self.users_layouts.as_ref().filter(|layouts| !layouts.is_empty());
        Ok(layouts.map(|layouts| layouts.iter().any(|layout| holds(self, layout))))
    }
}

fn keyboard_in_use() -> Error {
    let message = "Somebody pressed a key or changed the layout while the application was reading \
                   our keys, so some may be missing or wrong. Observe before you go on.";
    Error::new(ErrorCode::KeyHeld, message).with("reason", "keyboard_in_use")
}
