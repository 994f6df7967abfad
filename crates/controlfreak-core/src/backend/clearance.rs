//! The proof that a change to the desktop has been checked.

use std::ops::Deref;

use parking_lot::MutexGuard;

/// One `Command` that has just passed every check.
///
/// A backend method that changes the desktop takes its command out of a clearance and has no other
/// argument that says what to do, so a clearance cannot be spent on anything else, or twice. A stop
/// waits for it to be dropped.
pub struct Clearance<'a, Command> {
    command: Command,
    _dispatch: MutexGuard<'a, ()>,
}

impl<'a, Command> Clearance<'a, Command> {
    /// Only the gate may call this; `clippy.toml` forbids it elsewhere.
    pub(crate) fn issue(command: Command, dispatch: MutexGuard<'a, ()>) -> Self {
        Self { command, _dispatch: dispatch }
    }
}

impl<Command> Deref for Clearance<'_, Command> {
    type Target = Command;

    fn deref(&self) -> &Command {
        &self.command
    }
}
