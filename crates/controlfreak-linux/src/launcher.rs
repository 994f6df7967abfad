//! Starting helper processes.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;

use controlfreak_helper::{Containment, Launcher};
use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};

/// Starts this executable's helpers.
pub fn launcher() -> Arc<dyn Launcher> {
    Arc::new(LinuxLauncher)
}

struct LinuxLauncher;

impl Launcher for LinuxLauncher {
    fn program(&self) -> io::Result<Command> {
        // This is the running executable, even after an upgrade has replaced its file.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("controlfreak");
        Ok(command)
    }

    fn spawn_contained(&self, command: &mut Command) -> io::Result<(Child, Option<Containment>)> {
        Ok((end_with_this_thread(command, Signal::KILL).spawn()?, Some(Box::new(()))))
    }

    fn spawn_independent(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(0).spawn()
    }
}

/// Has the kernel send `signal` to the child when the thread that spawns it ends.
#[expect(unsafe_code, reason = "the request has to be made between fork and exec")]
pub(crate) fn end_with_this_thread(command: &mut Command, signal: Signal) -> &mut Command {
    let parent = getpid();
    let request = move || {
        set_parent_process_death_signal(Some(signal))?;
        // A parent that died before the request would never be missed.
        if getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::NotFound.into()) }
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(request) }
}
