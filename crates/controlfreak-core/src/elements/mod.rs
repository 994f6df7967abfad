//! A window's controls: outlining them, referring to them, operating them and reading them back.

mod action;
mod background_calls;
mod budget;
mod canvases;
mod cells;
mod comparison;
mod content;
mod difference;
mod drawn_masks;
mod field_labels;
mod fit;
mod focus;
mod goal;
mod line;
mod listing;
mod locate;
mod mask_evidence;
mod masked_labels;
mod masking;
mod menus;
mod moves;
mod named;
mod neighbours;
mod ocr_lines;
mod operation;
mod places;
mod pointing;
mod prune;
mod read;
mod readback;
mod references;
mod routes;
mod search;
mod snapshot;
#[cfg(test)]
mod tests;
mod toolkits;
mod visible_text;
mod walk;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

pub use action::ElementAction;
pub use cells::cell_position;
pub(crate) use comparison::plain_breaks;
pub use content::{CellRange, ContentOptions, ContentPage, PageOptions};
pub use drawn_masks::FieldPicture;
pub(crate) use fit::{behind_popup, covered};
pub(crate) use focus::{ChosenField, is_next_box};
pub use locate::Located;
pub(crate) use menus::{MenuItem, MenuLevel};
pub use named::ElementName;
pub(crate) use operation::{BackgroundPlan, FieldEdit};
pub use operation::{Operation, OperationStep};
pub use pointing::{ElementPoint, Pointee, Reachable};
pub use read::{Limit, Outline, ReadOptions};
pub(crate) use readback::LAG;
pub use readback::{Entered, Readback};

use crate::Result;
use crate::backend::{Accessibility, Host, Inspection, NodeId, TextLine, Timeouts, WindowHandle};
use crate::geometry::Rect;
use crate::time::{self, Clock};

/// How long an application may take over one question or action.
const CALL_TIMEOUT: Duration = Duration::from_secs(3);

/// How long the system's accessibility service may take to start.
const START_TIMEOUT: Duration = Duration::from_secs(20);

/// The pauses between two looks at an element double from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// Reads a window by OCR, with bounds on the virtual desktop.
pub type ReadText<'a> = &'a dyn Fn(WindowHandle) -> Result<Vec<TextLine>>;

/// Turns true when the caller no longer wants the answer.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// Every element that this server has told a client about.
pub struct Elements {
    backend: Box<dyn Accessibility>,
    clock: Arc<dyn Clock>,
    take_pictures: drawn_masks::TakePictures,
    seen_fields: Mutex<drawn_masks::SeenFields>,
    references: Mutex<references::References>,
    snapshots: Mutex<snapshot::Snapshots>,
    pub(crate) focus_history: Mutex<focus::FocusHistory>,
}

impl Elements {
    /// Touches nothing until it is first used. `take_pictures` gives what the screen shows in each of
    /// some places.
    pub fn new(
        backend: Box<dyn Accessibility>,
        clock: Arc<dyn Clock>,
        take_pictures: impl Fn(&[Rect]) -> Vec<Option<FieldPicture>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            backend,
            clock,
            take_pictures: Box::new(take_pictures),
            seen_fields: Mutex::default(),
            references: Mutex::default(),
            snapshots: Mutex::default(),
            focus_history: Mutex::default(),
        }
    }

    /// Tries the accessibility service, without disturbing any application, by asking for the tree
    /// of a window that does not exist.
    pub(crate) fn probe(&self) -> Result<()> {
        let nowhere = Host {
            handle: WindowHandle(0),
            process_id: Some(std::process::id()),
            title: String::new(),
            bounds: Rect::default(),
        };
        let timeouts = Timeouts { timeout: START_TIMEOUT, cancelled: &|| false };
        self.backend.root(&nowhere, timeouts).map(drop)
    }

    /// Each node as it is now, without any masked value. `None` where it has gone.
    fn inspect(&self, nodes: &[NodeId], timeouts: Timeouts<'_>) -> Result<Vec<Option<Inspection>>> {
        let mut found = self.backend.inspect(nodes, timeouts)?;
        found.iter_mut().flatten().for_each(|it| masking::withhold_value(&mut it.node));
        let placed = found.iter_mut().flatten().map(|it| (&mut it.node, it.bounds));
        self.mask_as_drawn(placed, timeouts)?;
        Ok(found)
    }

    /// `None` if the node has gone.
    fn inspect_one(&self, node: &NodeId, timeouts: Timeouts<'_>) -> Result<Option<Inspection>> {
        Ok(self.inspect(std::slice::from_ref(node), timeouts)?.pop().flatten())
    }

    /// Repeats `look` until `is_final` accepts what it sees or `timeout` has passed, and returns
    /// the last thing seen.
    fn poll<T>(
        &self,
        timeout: Duration,
        cancelled: Cancelled<'_>,
        mut look: impl FnMut() -> Result<T>,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let mut last = None;
        let look = || {
            let seen = last.insert(look()?);
            Ok((is_final(seen) || cancelled()).then_some(()))
        };
        let pause = time::growing_pauses(&*self.clock, FIRST_PAUSE, LONGEST_PAUSE);
        time::poll(&*self.clock, timeout, look, pause)?;
        Ok(last.expect("a poll looks at least once"))
    }
}

fn one_call(cancelled: Cancelled<'_>) -> Timeouts<'_> {
    Timeouts { timeout: CALL_TIMEOUT, cancelled }
}
