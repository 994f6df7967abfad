//! Finding bad arguments before the desktop is taken or any step has run.

use std::sync::Arc;

use super::arrange::placement;
use super::drag::moves_window;
use super::keys::ask_keyboard;
use super::point::Aim;
use crate::backend::{Keyboard, WindowFacts};
use crate::geometry::Point;
use crate::input::scan_codes;
use crate::request::{
    Action, ActionRequest, Condition, Drag, Expectation, Job, PointSpec, RegionSpec, Target,
    TextWait,
};
use crate::targets::{Reference, Survey, shares_process};
use crate::task::Task;
use crate::{Result, observe};

pub(super) fn check(task: &Task<'_>, request: &ActionRequest) -> Result<()> {
    match &request.job {
        Job::Single(target, action) => {
            check_action(task, action)?;
            check_keys(task, target, action)?;
            check_frame(task, target, action)?;
        }
        Job::Steps(target, steps) => steps.iter().enumerate().try_for_each(|(index, step)| {
            check_action(task, &step.action)
                .and_then(|()| check_keys(task, target, &step.action))
                // An earlier step may open a popup over the frame.
                .and_then(
                    |()| if index == 0 { check_frame(task, target, &step.action) } else { Ok(()) },
                )
                .and_then(|()| check_expectation(task, step.expectation.as_ref()))
                .map_err(|error| error.with("step", index))
        })?,
        Job::Arrange(target, arrangement) => {
            if let Some((_, window)) = window_of(task, target) {
                placement(task, arrangement, &window)?;
            }
        }
        Job::Focus { .. } | Job::SwitchDesktop { .. } => {}
    }
    check_expectation(task, request.expectation.as_ref())?;
    check_region(task, request.observation.region.as_ref())
}

/// A reference that is no good is refused when it is approved.
fn window_of(task: &Task<'_>, target: &Target) -> Option<(Arc<Reference>, WindowFacts)> {
    let reference = task.state.references.lock().get(&target.reference, task.now()).ok()?;
    let window = reference.follow(task).ok()?;
    Some((reference, window))
}

fn check_keys(task: &Task<'_>, target: &Target, action: &Action) -> Result<()> {
    let ask = |question: &dyn Fn(&mut dyn Keyboard) -> Result<()>| {
        // A window may be given another layout when it comes to the front.
        let foreground = task.desktop.windows.foreground()?;
        let window = window_of(task, target).filter(|(_, it)| Some(it.handle) == foreground);
        window.map_or(Ok(()), |(_, window)| ask_keyboard(task, &window, question))
    };
    match action {
        Action::PressKeys(chord) if chord.keys().iter().any(|key| key.may_be_missing()) => {
            ask(&|keyboard| keyboard.resolve(chord.keys()).map(drop))
        }
        Action::TypeText(typing) if typing.scan_codes => {
            ask(&|keyboard| scan_codes::check_layout(&keyboard.keymap()?, &typing.text))
        }
        _ => Ok(()),
    }
}

/// Whatever else is wrong with the start of a drag, the gate has the better reason for it.
fn check_frame(task: &Task<'_>, target: &Target, action: &Action) -> Result<()> {
    let Action::Drag(Drag { start, .. }) = action else { return Ok(()) };
    if matches!(start, PointSpec::Element(_)) {
        return Ok(());
    }
    let point = Aim::resolve(task, start)?.point;
    if let Some((reference, window)) = window_of(task, target)
        && reference.window.bounds == window.bounds
        && window.bounds.contains(point)
        && !is_covered_by_popup(task, &window, point)?
        && task.desktop.windows.is_frame_at(window.handle, point) == Ok(true)
    {
        return Err(moves_window());
    }
    Ok(())
}

fn is_covered_by_popup(task: &Task<'_>, window: &WindowFacts, point: Point) -> Result<bool> {
    let hit = task.inspect(task.desktop.windows.window_at(point)?)?;
    Ok(hit.is_some_and(|hit| hit.handle != window.handle && shares_process(&hit, window)))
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
