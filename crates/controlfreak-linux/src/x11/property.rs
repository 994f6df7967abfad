//! Reading window properties.

use controlfreak_core::Result;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, Window};

use super::atoms::Atoms;
use super::compound_text;
use super::link::Link;
use super::reply::{Pending, Query};

/// Longer values are cut. It holds the ids of 16,384 windows.
const MAX_WORDS: u32 = 1 << 14;

/// A property that has been asked for. One of a window that has gone reads as absent.
pub(crate) struct Property<'a> {
    reply: Pending<'a, GetPropertyReply>,
    atoms: &'a Atoms,
}

impl Link {
    pub(crate) fn property(&self, window: Window, name: impl Into<Atom>) -> Property<'_> {
        let reply = self.get_property(false, window, name.into(), AtomEnum::ANY, 0, MAX_WORDS);
        Property { reply, atoms: &self.atoms }
    }
}

impl Property<'_> {
    pub(crate) fn words(self) -> Result<Vec<u32>> {
        let reply = self.reply.answer_if_any()?;
        Ok(reply.as_ref().and_then(GetPropertyReply::value32).into_iter().flatten().collect())
    }

    pub(crate) fn word(self) -> Result<Option<u32>> {
        Ok(self.words()?.first().copied())
    }

    /// The first word as the id of a window or pixmap, where zero means none.
    pub(crate) fn resource(self) -> Result<Option<u32>> {
        Ok(self.word()?.filter(|&id| id != x11rb::NONE))
    }

    /// The text, in which a NUL ends each item of a list.
    pub(crate) fn text(self) -> Result<Option<String>> {
        let reply = self.reply.answer_if_any()?.filter(|reply| reply.format == 8);
        let Some(GetPropertyReply { type_, value, .. }) = reply else { return Ok(None) };
        if type_ == self.atoms.COMPOUND_TEXT {
            return Ok(Some(compound_text::decode(&value)));
        }
        Ok(Some(match String::from_utf8(value) {
            // Many programs put UTF-8 where Latin-1 belongs, and real Latin-1 is hardly ever valid UTF-8.
            Ok(text) => text,
            Err(bad) if type_ == self.atoms.UTF8_STRING => {
                String::from_utf8_lossy(bad.as_bytes()).into_owned()
            }
            Err(latin1) => latin1.into_bytes().into_iter().map(char::from).collect(),
        }))
    }

    /// The class part of a `WM_CLASS`.
    pub(crate) fn class_name(self) -> Result<String> {
        Ok(self.text()?.unwrap_or_default().split('\0').nth(1).unwrap_or_default().to_owned())
    }
}
