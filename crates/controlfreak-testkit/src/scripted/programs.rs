//! A machine on which programs are known only by their executables' names.

use std::path::{Path, PathBuf};

use controlfreak_core::Result;
use controlfreak_core::backend::{Installed, Launch, Process, Programs, WindowFacts};

pub(super) struct NothingInstalled;

impl Programs for NothingInstalled {
    fn launch(&self, _: &Process) -> Launch {
        Launch::default()
    }

    fn parent_launch(&self, _: &Process) -> Option<Launch> {
        None
    }

    fn parent(&self, _: &Process) -> Option<Process> {
        None
    }

    fn claimed_names(&self, _: &WindowFacts) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn installed(&self, _: &str) -> Vec<Installed> {
        Vec::new()
    }

    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}
