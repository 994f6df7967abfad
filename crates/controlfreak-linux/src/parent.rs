//! Noticing that the client has exited. Stdin may stay open, if its other children have inherited it.

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{PidfdFlags, getppid, pidfd_open};

/// Blocks until the process that started this one has ended.
///
/// Returns `None` at once if there is none to watch, as in a container's first process.
pub fn wait_for_parent_exit() -> Option<()> {
    // `PR_SET_PDEATHSIG` would fire when the parent's spawning thread ends, though the parent lives.
    let parent = pidfd_open(getppid()?, PidfdFlags::empty()).ok()?;
    retry_on_intr(|| poll(&mut [PollFd::new(&parent, PollFlags::IN)], None)).ok().map(drop)
}
