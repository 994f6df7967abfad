//! Whether this server may send a window input at all.

use crate::backend::WindowFacts;
use crate::task::Task;
use crate::{Error, ErrorCode, Result};

pub(crate) fn check_rights(task: &Task<'_>, window: &WindowFacts) -> Result<()> {
    task.state.policy.check_usable(window)?;
    check_integrity(task, window)
}

/// Windows drops input for a more trusted process and reports success, so this is asked first.
pub(super) fn check_integrity(task: &Task<'_>, window: &WindowFacts) -> Result<()> {
    let ours = task.state.privilege.integrity;
    window.processes().try_for_each(|process| match ours.reaches(process.integrity) {
        Some(true) => Ok(()),
        Some(false) => Err(Error::new(
            ErrorCode::HigherIntegrityTarget,
            "That window runs with more rights than this server. Ask the user to do this step.",
        )),
        None => Err(Error::new(
            ErrorCode::TargetIntegrityUnavailable,
            "The rights of that window's process cannot be read. Ask the user to do this step.",
        )),
    })
}
