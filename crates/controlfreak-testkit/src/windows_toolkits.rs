//! Starting a Python script that uses the real Windows build of a toolkit.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{Desktop, build, paths};

/// The folder in [`paths::cache`] that holds Python and .NET for Windows.
pub const RUNTIMES: &str = "windows-runtimes";

/// Python packages that are provisioned together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// Python.NET, for WinForms and WPF.
    DotNet,
    /// Qt 6, with its web engine.
    Qt,
    /// The wxWidgets library.
    Wx,
}

impl Package {
    /// Its folder in [`paths::cache`].
    pub fn folder_name(self) -> &'static str {
        match self {
            Self::DotNet => "windows-pythonnet",
            Self::Qt => "windows-qt",
            Self::Wx => "windows-wx",
        }
    }

    /// A command that runs `script`. Under Wine, the servers that read it use the bridge as their
    /// UI Automation client.
    pub fn python(self, desktop: &Desktop, script: &Path) -> Result<Command> {
        let cached = |name: &str| -> PathBuf { desktop.path(&paths::cache().join(name)) };
        let mut command = desktop.command(paths::cache().join(RUNTIMES).join("root/python.exe"));
        command.env("PYTHONPATH", cached(self.folder_name()));
        command.env("DOTNET_ROOT", cached(&format!("{RUNTIMES}/root/dotnet")));
        command.env("PYTHONUTF8", "1").env("PYTHONPYCACHEPREFIX", cached("windows-bytecode"));
        if desktop.platform.is_wine() {
            // .NET does not start while `mscoree` is disabled.
            command.env("WINEDLLOVERRIDES", "mshtml,winemenubuilder.exe,winedbg.exe=");
            let loader = paths::workspace().join("crates/controlfreak-uia-bridge/load.py");
            command.arg(desktop.path(&loader)).arg(desktop.path(&build::uia_bridge()?));
        }
        command.arg(desktop.path(script));
        Ok(command)
    }
}
