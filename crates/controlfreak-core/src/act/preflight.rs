//! Finding bad arguments before the desktop is taken or any step has run.

use super::arrange::placement;
use super::point::Aim;
use crate::request::{
    Action, ActionRequest, Condition, Expectation, Job, PointSpec, RegionSpec, TextWait,
};
use crate::targets::Survey;
use crate::task::Task;
use crate::{Result, observe};

pub(super) fn check(task: &Task<'_>, request: &ActionRequest) -> Result<()> {
    match &request.job {
        Job::Single(_, action) => check_action(task, action)?,
        Job::Steps(_, steps) => steps.iter().enumerate().try_for_each(|(index, step)| {
            check_action(task, &step.action)
                .and_then(|()| check_expectation(task, step.expectation.as_ref()))
                .map_err(|error| error.with("step", index))
        })?,
        Job::Arrange(target, arrangement) => {
            // A reference that is no good is refused when it is approved.
            let reference = task.state.references.lock().get(&target.reference, task.now());
            if let Some(window) = reference.ok().and_then(|it| it.follow(task).ok()) {
                placement(task, arrangement, &window)?;
            }
        }
        Job::Focus { .. } | Job::SwitchDesktop { .. } => {}
    }
    check_expectation(task, request.expectation.as_ref())?;
    check_region(task, request.observation.region.as_ref())
}

fn check_expectation(task: &Task<'_>, expectation: Option<&Expectation>) -> Result<()> {
    match expectation.map(|expectation| &expectation.condition) {
        Some(Condition::ElementChecked(element, _) | Condition::ElementValue(element, _)) => {
            task.state.elements.window_of(element).map(drop)
        }
        _ => Ok(()),
    }
}

fn check_action(task: &Task<'_>, action: &Action) -> Result<()> {
    match action {
        Action::Move(at, _) | Action::Click(at, _) | Action::Scroll { at, .. } => {
            check_point(task, at)
        }
        Action::Drag(drag) => {
            if let Some(id) = &drag.end_target_ref {
                task.state.references.lock().get(id, task.now())?;
            }
            check_point(task, &drag.start).and_then(|()| check_point(task, &drag.end))
        }
        Action::ClickText { region, .. } => check_region(task, region.as_ref()),
        Action::WaitForText(TextWait { search, .. }) => check_region(task, Some(&search.region)),
        Action::Element(element, _) => task.state.elements.window_of(element).map(drop),
        Action::PressKeys(_)
        | Action::TypeText(..)
        | Action::Wait(_)
        | Action::WaitForWindow(_) => Ok(()),
    }
}

fn check_point(task: &Task<'_>, point: &PointSpec) -> Result<()> {
    match point {
        PointSpec::Element(element) => task.state.elements.window_of(element).map(drop),
        _ => Aim::resolve(task, point).map(drop),
    }
}

fn check_region(task: &Task<'_>, region: Option<&RegionSpec>) -> Result<()> {
    match region {
        // The action itself may be what restores the window.
        Some(RegionSpec::Window(id)) => {
            Ok(task.state.references.lock().get(id, task.now()).map(drop)?)
        }
        Some(region) => observe::resolve_region(task, &Survey::take(task)?, region).map(drop),
        None => Ok(()),
    }
}
