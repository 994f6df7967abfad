//! The check that stands before every change to the desktop.

mod approval;
mod devices;
mod rights;
mod seat;

use std::time::Duration;

use parking_lot::MutexGuard;

pub(crate) use approval::{Approval, Purpose};
pub(crate) use devices::Batch;
pub(crate) use rights::check_rights;
pub(crate) use seat::SeatMemory;

use crate::backend::{GlowLevel, WindowFacts};
use crate::indicator::BAR_TEXT;
use crate::task::Task;
use crate::{Error, ErrorCode, Result};

/// How long an obstacle that usually clears by itself is given to do so.
const PASSING_OBSTACLE: Duration = Duration::from_millis(500);
const RECHECK: Duration = Duration::from_millis(2);

/// Proof that every check has just passed. Nothing changes the desktop without one, and a stop
/// waits for it to be dropped.
#[derive(Debug)]
pub struct Clearance<'a> {
    _dispatch: MutexGuard<'a, ()>,
    /// The window that has the keyboard, where the check had to know.
    pub(crate) foreground: Option<WindowFacts>,
}

/// Why a batch may not be sent.
enum Objection {
    Final(Error),
    /// A window manager's brief grab, or a tooltip that is about to go.
    Passing(Error),
}

impl<E: Into<Error>> From<E> for Objection {
    fn from(error: E) -> Self {
        Self::Final(error.into())
    }
}

/// May `batch` be sent now, for this `purpose`? Without an approval, every check is made but the
/// target's.
pub(crate) fn clear<'a>(
    task: &Task<'a>,
    approval: Option<&Approval>,
    purpose: Purpose<'_>,
    batch: Batch<'_>,
) -> Result<Clearance<'a>> {
    let give_up = task.now() + PASSING_OBSTACLE;
    loop {
        task.check()?;
        show_indicator(task, GlowLevel::Acting)?;
        match examine(task, approval, purpose, batch) {
            Ok(foreground) => {
                task.check()?;
                return Ok(Clearance { _dispatch: task.state.stop.dispatch()?, foreground });
            }
            Err(Objection::Passing(_)) if task.now() < give_up => {
                task.sleep_until(task.now() + RECHECK)?;
            }
            Err(Objection::Passing(error) | Objection::Final(error)) => return Err(error),
        }
    }
}

/// Has the glow and the bar on screen, and Esc watched.
pub(crate) fn show_indicator(task: &Task<'_>, level: GlowLevel) -> Result<()> {
    let bar = task.desktop.bar.show(BAR_TEXT).map_err(without_bar);
    let shown = bar.and_then(|()| task.desktop.glow.show(level));
    *task.state.indicator_fault.lock() = shown.as_ref().err().map(|error| error.message.clone());
    shown
}

fn without_bar(cause: Error) -> Error {
    if cause.code == ErrorCode::ControlEnvironmentUnavailable {
        return cause;
    }
    let message =
        format!("Input is refused because the bar or its watch for Esc is missing. {cause}");
    Error::new(ErrorCode::IndicatorUnavailable, message)
}

/// The slow facts come first, so that the foreground and the hit test are the freshest.
fn examine(
    task: &Task<'_>,
    approval: Option<&Approval>,
    purpose: Purpose<'_>,
    batch: Batch<'_>,
) -> Result<Option<WindowFacts>, Objection> {
    task.check_seat()?;
    devices::check_held(task, purpose, batch)?;
    let foreground = if let Some(approval) = approval {
        approval.examine(task, purpose)?
    } else {
        let foreground = task.foreground()?;
        foreground.iter().try_for_each(|window| rights::check_integrity(task, window))?;
        foreground
    };
    devices::check_grab(task, approval, purpose, batch)?;
    Ok(foreground)
}
