//! The desktop lock. It is an X selection, so it belongs to the display whoever connects to it, and
//! the X server frees it when its owner's connection closes.

use std::sync::Arc;

use controlfreak_core::Result;
use controlfreak_core::backend::{DesktopLock, Ownership};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};
use x11rb::{CURRENT_TIME, NONE};

use crate::x11::{Command, Link, Query};

pub(crate) struct SelectionLock(pub(crate) Arc<Link>);

/// Destroying the owner gives the selection up, and never takes it from anybody else.
struct Owner(Arc<Link>, Window);

impl DesktopLock for SelectionLock {
    fn try_acquire(&self) -> Result<Option<Box<dyn Ownership>>> {
        let (link, selection) = (&self.0, self.0.atoms._CONTROLFREAK_DESKTOP_CONTROL);
        let owner = Owner(link.clone(), link.create_hidden_window()?);
        link.exclusively(|| {
            if link.get_selection_owner(selection).answer()?.owner != NONE {
                return Ok(None);
            }
            link.set_selection_owner(owner.1, selection, CURRENT_TIME).queue()?;
            Ok(Some(Box::new(owner) as Box<dyn Ownership>))
        })
    }
}

impl Ownership for Owner {}

impl Drop for Owner {
    fn drop(&mut self) {
        // It fails only when the X server has gone, and the selection with it.
        drop(self.0.destroy_window(self.1).confirm());
    }
}
