//! A window's controls: outlining them, referring to them, operating them and reading them back.

mod action;
mod budget;
mod line;
mod locate;
mod operation;
mod prune;
mod read;
mod readback;
mod recognized;
mod references;
mod role;
mod shown;
mod snapshot;
mod span;
mod states;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

pub use action::{ElementAction, parse_number};
pub use locate::Located;
pub use operation::{Operation, Step};
pub use read::{Limit, Outline, ReadOptions, Source};
pub(crate) use readback::plain_breaks;
pub use readback::{Field, Readback};
pub use references::gone;
pub use role::Role;
pub use span::{Span, number_text};
pub use states::{State, States};

use crate::Result;
use crate::backend::{Accessibility, Host, Inspection, NodeId, Patience, TextLine, WindowHandle};
use crate::geometry::Rect;
use crate::time::{Clock, Signal};

/// How long an application may take over one question or action.
const CALL_TIMEOUT: Duration = Duration::from_secs(3);

/// How long the system's accessibility service may take to start.
const START_TIMEOUT: Duration = Duration::from_secs(20);

/// The pause between looks at an application that is catching up.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Reads a window by OCR, with bounds on the virtual desktop.
pub type ReadText<'a> = &'a dyn Fn(WindowHandle) -> Result<Vec<TextLine>>;

/// Turns true when the caller no longer wants the answer.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// Every element that this server has told a client about.
pub struct Elements {
    backend: Box<dyn Accessibility>,
    clock: Arc<dyn Clock>,
    references: Mutex<references::References>,
    snapshots: Mutex<snapshot::Snapshots>,
}

impl Elements {
    /// Touches nothing until it is first used.
    pub fn new(backend: Box<dyn Accessibility>, clock: Arc<dyn Clock>) -> Self {
        Self { backend, clock, references: Mutex::default(), snapshots: Mutex::default() }
    }

    /// Asks for the tree of a window that does not exist, which reaches the system and no application.
    pub(crate) fn probe(&self) -> Result<()> {
        let nowhere = Host {
            handle: WindowHandle(0),
            process_id: Some(std::process::id()),
            title: String::new(),
            bounds: Rect::default(),
        };
        let patience = Patience { timeout: START_TIMEOUT, cancelled: &|| false };
        self.backend.root(&nowhere, patience).map(drop)
    }

    /// `None` if the node has gone.
    fn inspect_one(&self, node: &NodeId, patience: Patience<'_>) -> Result<Option<Inspection>> {
        Ok(self.backend.inspect(std::slice::from_ref(node), patience)?.pop().flatten())
    }

    /// Repeats `look` until `is_final` accepts what it sees or `timeout` has passed.
    fn poll<T>(
        &self,
        timeout: Duration,
        cancelled: Cancelled<'_>,
        mut look: impl FnMut() -> Result<T>,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let deadline = self.clock.now() + timeout;
        loop {
            let seen = look()?;
            if is_final(&seen) || cancelled() || self.clock.now() >= deadline {
                return Ok(seen);
            }
            self.clock.wait(&Signal::default(), 0, POLL_INTERVAL);
        }
    }
}

fn one_call(cancelled: Cancelled<'_>) -> Patience<'_> {
    Patience { timeout: CALL_TIMEOUT, cancelled }
}
