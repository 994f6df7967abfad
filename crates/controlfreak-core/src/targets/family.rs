//! Proving that one window belongs to another.

use super::Targets;
use crate::Result;
use crate::backend::{Process, WindowFacts, WindowHandle, WindowRole};
use crate::task::Task;

/// The most owners to follow, which also ends a cycle.
const MOST_ANCESTORS: usize = 16;

pub(crate) fn is_shell(window: &WindowFacts) -> bool {
    matches!(window.role, WindowRole::Shell(_))
}

/// Whether `window` is `target`. All the windows of the shell count as one.
pub(crate) fn is_part_of(window: &WindowFacts, target: &WindowFacts) -> bool {
    window.handle == target.handle || (is_shell(window) && is_shell(target))
}

/// Whether `target` counts as in front while `window` is: a window does when its dialog is, and a
/// menu when the window that opened it is.
pub(crate) fn is_related(
    task: &Task<'_>,
    window: &WindowFacts,
    target: &WindowFacts,
) -> Result<bool> {
    Ok(is_part_of(window, target)
        || (window.role != WindowRole::Decoration && belongs_to(task, window, target)?)
        || (target.is_menu() && belongs_to(task, target, window)?))
}

/// The modal dialog that has disabled `window`: the topmost of its dialogs that takes input.
pub(crate) fn blocking_dialog(
    task: &Task<'_>,
    window: &WindowFacts,
) -> Result<Option<WindowFacts>> {
    if window.is_enabled {
        return Ok(None);
    }
    for other in task.desktop.windows.list()? {
        let is_dialog = other.role == WindowRole::Ordinary && !other.is_tool_window;
        if is_dialog && other.is_enabled && belongs_to(task, &other, window)? {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

/// Whether both windows are known to come from one process.
pub(crate) fn shares_process(a: &WindowFacts, b: &WindowFacts) -> bool {
    let key = |process: &Process| (process.id, process.started);
    a.processes()
        .any(|ours| ours.id.is_some() && b.processes().any(|theirs| key(ours) == key(theirs)))
}

/// Whether `popup` is from `target`'s process, and owned or opened by it or by one of its popups.
/// For this purpose all the windows of the shell are one.
pub(crate) fn belongs_to(
    task: &Task<'_>,
    popup: &WindowFacts,
    target: &WindowFacts,
) -> Result<bool> {
    if !is_shell(target) && !shares_process(popup, target) {
        return Ok(false);
    }
    let mut pending: Vec<_> = parents(popup).collect();
    for _ in 0..MOST_ANCESTORS {
        let Some(handle) = pending.pop() else { break };
        if handle == target.handle {
            return Ok(shares_process(popup, target));
        }
        let Some(ancestor) = task.inspect(Some(handle))? else { continue };
        if is_shell(target) && is_shell(&ancestor) {
            return Ok(shares_process(popup, &ancestor));
        }
        pending.extend(parents(&ancestor));
    }
    Ok(false)
}

/// Whether `window` is owned by `target`, or comes from its process or from one that this started.
pub(crate) fn is_started_by(targets: &Targets, window: &WindowFacts, target: &WindowFacts) -> bool {
    let is_targets = |process: Process| {
        let is_same = |own: &Process| (own.id, own.started) == (process.id, process.started);
        process.id.is_some() && target.processes().any(is_same)
    };
    let lineage = |process: &Process| {
        std::iter::successors(Some(process.clone()), |it| targets.policy.programs.parent(it))
            .take(MOST_ANCESTORS)
    };
    parents(window).any(|it| it == target.handle)
        || window.processes().flat_map(lineage).any(is_targets)
}

fn parents(window: &WindowFacts) -> impl Iterator<Item = WindowHandle> + use<> {
    let opener = match window.role {
        WindowRole::Menu { opened_over } => opened_over.filter(|&it| Some(it) != window.owner),
        _ => None,
    };
    window.owner.into_iter().chain(opener)
}
