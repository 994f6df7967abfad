//! How programs were started, and what is installed under a name.

use std::path::{Path, PathBuf};

use super::{Process, WindowFacts};
use crate::Result;

/// The facts that `--allow-app` and `--deny-app` are matched against. Without such a rule, only
/// [`Programs::parent`] is called. None waits for an application, or reads its memory.
pub trait Programs: Send + Sync {
    /// How `process` was started. What the system will not tell is left out.
    fn launch(&self, process: &Process) -> Launch;

    /// How the parent of `process` was started, if it is still running.
    fn parent_launch(&self, process: &Process) -> Option<Launch>;

    /// The process that started `process`, if it is still running. Only its id and start are set.
    fn parent(&self, process: &Process) -> Option<Process>;

    /// The names that the application behind `window` gives itself, such as a GTK application id.
    /// Any program can claim any name, so these can only rule a window out.
    fn claimed_names(&self, window: &WindowFacts) -> Result<Vec<String>>;

    /// Whatever starts when the user asks for `name`, which is a path, a command or an
    /// application id. Empty if nothing is installed under it.
    fn installed(&self, name: &str) -> Vec<Installed>;

    /// The one path of an existing file or folder, with every link followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
}

/// A command that is running, or that a launcher would run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The [real path](Programs::real_path) of the program.
    pub executable: Option<PathBuf>,
    /// The words after the program's name. `None` if they cannot be read.
    pub arguments: Option<Vec<String>>,
    /// The folder that relative paths start from.
    pub directory: Option<PathBuf>,
    /// The names of the package that the system runs it from: a Flatpak's, Snap's or Windows
    /// package's id, or an AppImage's file name.
    pub package_names: Vec<String>,
}

/// A program, script, launcher or package on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installed {
    /// Its [real path](Programs::real_path).
    pub path: PathBuf,
    /// The commands that it hands over to, if it is a launcher or a wrapper script.
    pub commands: Vec<Launch>,
}
