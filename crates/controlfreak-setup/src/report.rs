//! What became of each client.

use std::fmt;
use std::path::PathBuf;

use crate::{Client, Fault};

/// The exit code that says that at least one client failed.
pub const CLIENT_FAILED: u8 = 10;

/// What happened to one configuration file, or would have in a dry run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It had no entry, and now has.
    Added,
    /// Its entry now starts this executable.
    Updated,
    /// Its entry was already right.
    Unchanged,
    /// The entry that setup wrote is gone.
    Removed,
    /// It has no entry to remove.
    Absent,
    /// Its entry stays, because it is not the one that setup wrote.
    Kept,
}

/// The result for one file of one client. It prints as a few lines for the user.
#[derive(Debug)]
pub struct Report<T = Outcome> {
    /// Whose file it is.
    pub client: Client,
    /// The file, unless it could not be located.
    pub file: Option<PathBuf>,
    /// What happened.
    pub result: Result<T, Fault>,
    /// A copy of the file as it was before.
    pub backup: Option<PathBuf>,
    pub(crate) dry_run: bool,
    /// Whether the user has switched the entry off. Setup leaves it off.
    pub(crate) disabled: bool,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: ", self.client)?;
        let would = if self.dry_run { "would be " } else { "" };
        match &self.result {
            Ok(Outcome::Added) => write!(out, "{would}added"),
            Ok(Outcome::Updated) => write!(out, "{would}updated"),
            Ok(Outcome::Removed) => write!(out, "{would}removed"),
            Ok(Outcome::Unchanged) => write!(out, "already set up"),
            Ok(Outcome::Absent) => write!(out, "nothing to remove"),
            Ok(Outcome::Kept) => write!(out, "kept, since you wrote or changed the entry"),
            Err(fault) => write!(out, "FAILED: {fault}"),
        }?;
        if let Some(file) = &self.file {
            write!(out, "\n  file:   {}", file.display())?;
        }
        if let Some(backup) = &self.backup {
            write!(out, "\n  backup: {}", backup.display())?;
        }
        if self.disabled {
            write!(out, "\n  The entry is switched off. Switch it on in the client.")?;
        }
        Ok(())
    }
}
