//! Noticing when an indicator has to be redrawn for new displays, or raised above a new window.

use std::time::{Duration, Instant};

use controlfreak_core::Result;
use x11rb::protocol::Event;
use x11rb::protocol::randr::{ConnectionExt as _, NotifyMask};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};

use crate::x11::{Command, Link};

/// Another window may keep raising itself too. Without a pause, the two would use a whole processor.
const RAISE_GAP: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct ScreenChanges {
    displays_changed: bool,
    restacked: bool,
    raised: Option<Instant>,
}

impl ScreenChanges {
    /// A hidden indicator does not listen, and so costs nothing.
    pub(super) fn listen(link: &Link, on: bool) -> Result<()> {
        let windows = EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY;
        let displays =
            NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE | NotifyMask::OUTPUT_CHANGE;
        let (windows, displays) = if on { (windows, displays) } else { Default::default() };
        link.change_window_attributes(
            link.root,
            &ChangeWindowAttributesAux::new().event_mask(windows),
        )
        .queue()?;
        link.randr_select_input(link.root, displays).queue()
    }

    pub(super) fn handle(&mut self, link: &Link, event: &Event) {
        let window = match event {
            Event::RandrScreenChangeNotify(_) | Event::RandrNotify(_) => link.root,
            Event::ConfigureNotify(moved) => moved.window,
            Event::MapNotify(shown) => shown.window,
            _ => return,
        };
        self.displays_changed |= window == link.root;
        self.restacked |= !link.owns(window);
    }

    pub(super) fn take_display_change(&mut self) -> bool {
        std::mem::take(&mut self.displays_changed)
    }

    /// Calls `raise` if a window may have come on top, or returns the time until it would.
    pub(super) fn keep_on_top(
        &mut self,
        raise: impl FnOnce() -> Result<()>,
    ) -> Result<Option<Duration>> {
        let rest = self.raised.and_then(|at| RAISE_GAP.checked_sub(at.elapsed()));
        if self.restacked && rest.is_none() {
            (self.restacked, self.raised) = (false, Some(Instant::now()));
            raise()?;
        }
        Ok(rest.filter(|_| self.restacked))
    }
}
