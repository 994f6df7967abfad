//! Changing the desktop. Every tool and every step goes through one [`Executor`].

mod accounting;
mod aftermath;
mod arrange;
mod click_text;
mod desktops;
mod drag;
mod element;
mod executor;
mod expect;
mod focus;
mod keys;
mod ledger;
mod point;
mod pointer;
mod preflight;
mod steps;

use std::time::Duration;

pub(crate) use accounting::refuse;
use aftermath::Aftermath;
use executor::Executor;

use crate::Result;
use crate::report::{ActionKind, ActionReport, Cleanup};
use crate::request::{ActionRequest, Job, ObservationMode};
use crate::session::Control;
use crate::task::{Task, contain_panic};

/// The end of a call that input may not use, so that what was sent can still be observed.
const TIME_TO_OBSERVE: Duration = Duration::from_secs(3);

/// Approves, acts, cleans up, observes and reports.
pub(crate) fn run(
    task: &Task<'_>,
    control: &mut Control<'_>,
    request: &ActionRequest,
) -> ActionReport {
    let started = task.now();
    let entered = contain_panic(|| {
        preflight::check(task, request).and_then(|()| control.enter(task, target_of(&request.job)))
    });
    let approval = match entered.flatten() {
        Ok(approval) => approval,
        Err(error) => {
            task.state.connection.note_outcome(Some(&error));
            let target_closed = control.close_if_target_closed(task);
            return ActionReport { target_closed, ..refuse(&request.job, error) };
        }
    };
    let input_task = Task { deadline: task.deadline.saturating_sub(TIME_TO_OBSERVE), ..*task };
    let reads_back = request.observation.mode != ObservationMode::None;
    let mut executor = Executor::new(input_task, approval, &request.job, reads_back);
    let mut aftermath = Aftermath::new(task, request);

    let outcome = executor.contain(|executor| perform(executor, &mut aftermath, request));
    let cleanup = executor.ledger.release_all(&*task.desktop.input);
    if cleanup == Cleanup::Unknown {
        control.note_failed_cleanup();
    }
    task.state.connection.note_outcome(outcome.as_ref().err());
    if let Some(approval) = &executor.approval {
        control.rebind(&approval.root);
    }
    if let Err(error) = &outcome {
        control.note_failure(error);
    }

    let Executor { approval, tally, .. } = executor;
    let did_anything = outcome.is_ok() || tally.has_acted();
    let mut report = tally.into_report(outcome.err(), cleanup);
    if did_anything {
        aftermath.complete(&mut report, approval.as_ref());
    }
    report.target_closed = control.close_if_target_closed(task);
    if did_anything && report.action.kind == ActionKind::SwitchVirtualDesktop {
        control.close("desktop_switched");
    }
    control.leave(started, did_anything);
    report
}

fn perform(
    executor: &mut Executor<'_>,
    aftermath: &mut Aftermath<'_>,
    request: &ActionRequest,
) -> Result<()> {
    if let Job::Single(target, _) | Job::Steps(target, _) | Job::Arrange(target, _) = &request.job
        && target.activate
    {
        aftermath.note_change(executor.activate(&request.job)?);
    }
    aftermath.prepare(executor.approval.as_ref())?;
    match &request.job {
        Job::Single(_, action) => executor.perform(action),
        Job::Steps(_, steps) => executor.perform_steps(steps),
        Job::Focus { timeout, .. } => executor.focus(*timeout),
        Job::Arrange(_, arrangement) => executor.arrange(arrangement),
        Job::SwitchDesktop { direction, steps, .. } => executor.switch_desktop(*direction, *steps),
    }
}

/// The reference that a job approves, and whether it approves that window's popups.
fn target_of(job: &Job) -> Option<(&str, bool)> {
    match job {
        Job::Single(target, _) | Job::Steps(target, _) | Job::Arrange(target, _) => {
            Some((&target.reference, target.allow_popups))
        }
        Job::Focus { window_id, .. } => Some((window_id, false)),
        Job::SwitchDesktop { target_ref, .. } => Some((target_ref.as_ref()?, false)),
    }
}
