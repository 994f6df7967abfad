//! Whether the keyboard and the pointer are free for a batch.

use super::{Approval, Purpose, Refusal};
use crate::backend::{
    Device, Grab, HeldKind, InputCode, InputEvent, Key, Keys, NamedKey, WindowFacts,
};
use crate::input::pressed_by;
use crate::targets::{is_menu_of, is_shell};
use crate::task::Task;
use crate::{Error, ErrorCode, Result};

/// Events that are about to be sent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Batch<'a> {
    pub events: &'a [InputEvent],
    /// What this action already holds.
    pub ours: &'a [InputCode],
}

/// Refuses a batch whose meaning would be changed by what somebody else holds.
pub(super) fn check_held(task: &Task<'_>, purpose: Purpose<'_>, batch: Batch<'_>) -> Result<()> {
    let Some(device) = purpose.device() else { return Ok(()) };
    let pressed = pressed_by(batch.events);
    let only_moves = matches!(purpose, Purpose::Hover(_));
    let held = task.desktop.input.held(&pressed)?;
    let mut theirs = held.iter().filter(|held| !batch.ours.contains(&held.code));
    let conflict = theirs.find_map(|held| match held.kind {
        HeldKind::Modifier => (!only_moves).then_some(("modifier_held", "A modifier key")),
        HeldKind::Button => {
            (device == Device::Pointer).then_some(("button_held", "A mouse button"))
        }
        HeldKind::Key => pressed.contains(&held.code).then_some(("key_held", "A requested key")),
    });
    let Some((reason, what)) = conflict else { return Ok(()) };
    let message = format!("{what} is held down. Wait until it is released.");
    Err(Error::new(ErrorCode::KeyHeld, message).with("reason", reason))
}

/// Refuses a batch that would go to whoever has grabbed the device, unless that is the target.
pub(super) fn check_grab(
    task: &Task<'_>,
    approval: Option<&Approval>,
    purpose: Purpose<'_>,
    batch: Batch<'_>,
) -> Result<(), Refusal> {
    // X11: our own press is itself a grab.
    let Some(device) = purpose.device().filter(|_| batch.ours.is_empty()) else { return Ok(()) };
    // X11: a window manager replays a click late, and keys that are sent meanwhile would overtake it.
    if device == Device::Keyboard && batch.events.is_empty() {
        check_free(task, approval, device, device)?;
        return check_free(task, approval, Device::Pointer, device);
    }
    check_free(task, approval, device, device)
}

/// While keys move a window, any but Esc would move it or be lost.
pub(super) fn check_keys_move_no_window(task: &Task<'_>, keys: Keys<'_>) -> Result<()> {
    let is_escape = matches!(keys, Keys::Chord([Key::Named(NamedKey::Escape)]));
    if is_escape { Ok(()) } else { check_no_window_move(task) }
}

/// The Esc that ends such a move puts the window back, whatever has placed it meanwhile.
pub(super) fn check_no_window_move(task: &Task<'_>) -> Result<()> {
    if task.desktop.input.is_moving_window()? { Err(window_move()) } else { Ok(()) }
}

fn window_move() -> Error {
    let message = "The window is being moved or resized by the keyboard. Press Escape to end that, \
                   and then use `arrange_window`.";
    Error::new(ErrorCode::KeyHeld, message).with("reason", "keyboard_grabbed")
}

/// Whether `device` is free for input by `sender`.
fn check_free(
    task: &Task<'_>,
    approval: Option<&Approval>,
    device: Device,
    sender: Device,
) -> Result<(), Refusal> {
    let Grab::Held { process_id } = task.desktop.input.grab(device)? else { return Ok(()) };
    if let Some(approval) = approval
        && is_held_by(task, &approval.named.window, process_id)?
    {
        return Ok(());
    }
    if task.desktop.input.is_moving_window()? {
        return if sender == Device::Keyboard { Ok(()) } else { Err(window_move().into()) };
    }
    let (reason, name) = match device {
        Device::Keyboard => ("keyboard_grabbed", "keyboard"),
        Device::Pointer => ("pointer_grabbed", "pointer"),
    };
    let message = format!(
        "Another window's menu or another program, such as a screen locker, has taken the {name}. \
         Observe, and wait for it. Ask the user to close it if it stays."
    );
    Err(Refusal::Temporary(Error::new(ErrorCode::KeyHeld, message).with("reason", reason)))
}

/// Whether a grab by the process `holder`, or by an unknown one, counts as `target`'s.
fn is_held_by(task: &Task<'_>, target: &WindowFacts, holder: Option<u32>) -> Result<bool> {
    let mut windows = task.desktop.windows.list()?;
    windows.retain(|it| holder.is_none() || it.process.id == holder);
    if is_shell(target) && windows.iter().any(WindowFacts::is_launcher) {
        return Ok(true);
    }
    let mut has_other_menu = false;
    for menu in windows.iter().filter(|it| it.is_menu()) {
        if is_menu_of(task, menu, target)? {
            return Ok(true);
        }
        has_other_menu = true;
    }
    // With no window of its own, the menu is drawn inside the target.
    Ok(!has_other_menu && holder.is_some() && target.processes().any(|it| it.id == holder))
}
