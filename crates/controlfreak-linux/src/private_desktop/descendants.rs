//! All the descendants of this process, however they have detached themselves.

use std::time::Duration;
use std::{io, thread};

use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, wait};

use crate::patience::poll_until;
use crate::process::children_of;

/// The time that programs get to tidy up, as the X server does with its socket.
const GRACE: Duration = Duration::from_millis(800);
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// Makes orphaned descendants children of this process.
pub(super) fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Collects children as they end, for as long as there are any.
pub(super) fn reap_in_background() {
    thread::spawn(|| while matches!(wait(WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {});
}

/// Ends every child, and then those that this has orphaned, until none is left.
pub(super) fn end_all() {
    for (signal, timeout) in [(Signal::TERM, GRACE), (Signal::KILL, KILL_TIMEOUT)] {
        let mut signalled = Vec::new();
        drop(poll_until(timeout, || {
            for child in
                children_of(std::process::id()).filter_map(|id| Pid::from_raw(id.cast_signed()))
            {
                if !signalled.contains(&child) {
                    signalled.push(child);
                    // It fails only if the child has just ended.
                    kill_process(child, signal).ok();
                }
            }
            while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
            Ok(matches!(wait(WaitOptions::NOHANG), Err(Errno::CHILD)))
        }));
    }
}
