//! `_NET_WM_PING`. An application handles events in order, so an answer also shows that it has
//! read every event that was sent to it before.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use controlfreak_core::Result;
use parking_lot::{Condvar, Mutex};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask, Window};

use crate::x11::{Command, Link};

#[derive(Default)]
pub(super) struct Pings {
    sent: u32,
    /// By the number that comes back in the answer.
    awaited: HashMap<u32, (Window, Weak<Answer>)>,
}

#[derive(Default)]
pub(crate) struct Answer {
    outcome: Mutex<Outcome>,
    arrived: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Outcome {
    #[default]
    Silent,
    Answered,
    Gone,
}

impl Answer {
    /// Whether it comes within `timeout`; `None` if the window is destroyed first.
    pub(crate) fn wait(&self, timeout: Duration) -> Option<bool> {
        let mut outcome = self.outcome.lock();
        self.arrived.wait_while_for(&mut outcome, |outcome| *outcome == Outcome::Silent, timeout);
        (*outcome != Outcome::Gone).then_some(*outcome == Outcome::Answered)
    }
}

impl Pings {
    /// `None` if the window does not take part in the protocol.
    pub(super) fn send(&mut self, link: &Link, window: Window) -> Result<Option<Arc<Answer>>> {
        let (protocols, ping) = (link.atoms.WM_PROTOCOLS, link.atoms._NET_WM_PING);
        if !link.property(window, protocols).words()?.contains(&ping) {
            return Ok(None);
        }
        self.sent = self.sent.wrapping_add(1);
        // Every client receives every answer, so each numbers its pings from its own resource base.
        let number = link.setup().resource_id_base.wrapping_add(self.sent);
        let message = ClientMessageEvent::new(32, window, protocols, [ping, number, window, 0, 0]);
        link.send_event(false, window, EventMask::NO_EVENT, message).queue()?;

        let answer = Arc::default();
        self.awaited.retain(|_, (_, answer)| answer.strong_count() > 0);
        self.awaited.insert(number, (window, Arc::downgrade(&answer)));
        Ok(Some(answer))
    }

    pub(super) fn handle(&mut self, link: &Link, event: &Event) {
        match event {
            Event::ClientMessage(message) if message.type_ == link.atoms.WM_PROTOCOLS => {
                let [protocol, answered, ..] = message.data.as_data32();
                if protocol == link.atoms._NET_WM_PING {
                    self.conclude(Outcome::Answered, |number, _| number == answered);
                }
            }
            Event::DestroyNotify(gone) => {
                self.conclude(Outcome::Gone, |_, window| window == gone.window);
            }
            _ => {}
        }
    }

    fn conclude(&mut self, outcome: Outcome, concerns: impl Fn(u32, Window) -> bool) {
        let concluded = self.awaited.extract_if(|&number, (window, _)| concerns(number, *window));
        for answer in concluded.filter_map(|(_, (_, answer))| answer.upgrade()) {
            *answer.outcome.lock() = outcome;
            answer.arrived.notify_all();
        }
    }
}
