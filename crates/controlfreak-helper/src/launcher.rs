//! What a platform adds to starting a helper.

use std::io;
use std::process::{Child, Command, Stdio};

use crate::role::Role;

/// Whatever makes the system end a helper with this process, such as a job object. It is kept for
/// as long as the helper is wanted.
pub type Containment = Box<dyn Send>;

/// Starts helpers. Each `command` arrives with its arguments and pipes set.
pub trait Launcher: Send + Sync {
    /// The executable, without arguments.
    fn program(&self) -> io::Result<Command> {
        std::env::current_exe().map(Command::new)
    }

    /// Starts a helper that the system ends when this process ends; where that cannot be arranged,
    /// starts it all the same and returns no [`Containment`].
    ///
    /// The calling thread outlives the helper, as a parent-death signal requires, and the helper
    /// is given no work before this returns.
    fn spawn_contained(&self, command: &mut Command) -> io::Result<(Child, Option<Containment>)>;

    /// Starts a helper that outlives this process and, as far as the system allows, its process
    /// group and its job.
    fn spawn_independent(&self, command: &mut Command) -> io::Result<Child>;
}

pub(crate) fn command(launcher: &dyn Launcher, role: Role, stderr: Stdio) -> io::Result<Command> {
    let mut command = launcher.program()?;
    command.args(["--helper", role.name()]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
    Ok(command)
}
