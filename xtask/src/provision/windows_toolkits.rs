//! The real Windows builds of the toolkits, which run under Wine too.

use std::process::Command;

use anyhow::{Result, ensure};
use controlfreak_testkit::windows_toolkits::{Package, RUNTIMES};

use super::install::cached;
use super::python::unpack_wheel;
use crate::shell;

/// Python runs the forms, and .NET holds WinForms and WPF.
const CONDA_PACKAGES: [&str; 2] = ["python=3.12.14", "dotnet-desktop=8.0.29"];

const WHEEL_TAGS: [&str; 2] = ["--platform=win_amd64", "--python-version=3.12"];

/// Installs `package`, and the runtimes that it needs.
pub(crate) fn windows_toolkit(package: Package) -> Result<()> {
    runtimes()?;
    let wheels: &[&str] = match package {
        Package::DotNet => {
            &["pythonnet==3.2.1", "clr_loader==0.3.1", "cffi==2.1.1", "pycparser==3.12"]
        }
        Package::Qt => &["PySide6_Essentials==6.8.3", "PySide6_Addons==6.8.3", "shiboken6==6.8.3"],
        Package::Wx => &["wxPython==4.4.0"],
    };
    cached(package.folder_name(), &wheels.join(" "), |folder| {
        wheels
            .iter()
            .try_for_each(|wheel| unpack_wheel(&[&WHEEL_TAGS[..], &[wheel]].concat(), folder))
    })?;
    Ok(())
}

fn runtimes() -> Result<()> {
    cached(RUNTIMES, &CONDA_PACKAGES.join(" "), |folder| {
        ensure!(shell::is_installed("micromamba"), "install micromamba, which fetches .NET");
        let downloads = tempfile::tempdir_in(folder)?;
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--platform=win-64", "--override-channels"]);
        create.args(["--channel", "conda-forge"]).args(CONDA_PACKAGES);
        create.env("CONDA_PKGS_DIRS", downloads.path());
        shell::run(create.arg("--prefix").arg(folder.join("root")))
    })?;
    Ok(())
}
