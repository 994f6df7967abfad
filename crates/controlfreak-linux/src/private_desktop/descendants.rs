//! All the descendants of this process, however they have detached themselves.

use std::{io, thread};

use rustix::io::Errno;
use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, wait};

use crate::process::children_of;

/// Makes orphaned descendants children of this process.
pub(super) fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Collects children as they end, for as long as there are any.
pub(super) fn reap_in_background() {
    thread::spawn(|| while matches!(wait(WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {});
}

/// Collects the children that have ended.
pub(super) fn reap() {
    while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
}

/// Lists them, each before its children.
pub(super) fn list() -> Vec<Pid> {
    let mut found = Vec::new();
    let mut parents = vec![std::process::id()];
    while let Some(parent) = parents.pop() {
        for child in children_of(parent) {
            parents.push(child);
            found.extend(Pid::from_raw(child.cast_signed()));
        }
    }
    found
}
