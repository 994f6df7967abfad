//! Programs that neither Debian nor Ubuntu has. Conda-forge's builds save compiling them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use controlfreak_testkit::cargo;

use super::install::{apt, cached};
use crate::shell;

/// The path of actionlint.
pub(crate) fn actionlint() -> Result<PathBuf> {
    install("actionlint", |root| {
        if !shell::is_installed("go") {
            apt(&["golang-go"])?;
        }
        // The last version that Debian 12's Go can build.
        let module = "github.com/rhysd/actionlint/cmd/actionlint@v1.6.27";
        shell::run(Command::new("go").args(["install", module]).env("GOBIN", root.join("bin")))
    })
}

/// The path of cargo-deny.
pub(crate) fn cargo_deny() -> Result<PathBuf> {
    install("cargo-deny", |root| {
        shell::run(cargo().args(["install", "--locked", "cargo-deny", "--root"]).arg(root))
    })
}

/// Finds `name`, or has it put in `bin` under a folder of its own.
fn install(name: &str, compile: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if shell::is_installed(name) {
        return Ok(name.into());
    }
    let folder = cached(name, name, |folder| {
        if !shell::is_installed("micromamba") {
            return compile(&folder.join("root"));
        }
        conda_forge(name, folder)
    })?;
    Ok(folder.join("root/bin").join(name))
}

/// The path of a Node.js that is new enough for the MCP Inspector.
pub(crate) fn recent_node() -> Result<PathBuf> {
    let mut node = Command::new("node");
    node.args(["--eval", "process.exit(parseInt(process.versions.node) >= 24 ? 0 : 1)"]);
    if node.status().is_ok_and(|status| status.success()) {
        return Ok("node".into());
    }
    ensure!(shell::is_installed("micromamba"), "install Node.js 24 or newer, or micromamba");
    let folder = cached("node", "Node.js", |folder| conda_forge("nodejs>=24", folder))?;
    Ok(folder.join("root/bin/node"))
}

fn conda_forge(package: &str, folder: &Path) -> Result<()> {
    let mut command = Command::new("micromamba");
    command.args(["create", "--yes", "--quiet", "--channel", "conda-forge", package]);
    shell::run(command.arg("--prefix").arg(folder.join("root")))
}
