//! The script that drives the server with the official TypeScript SDK.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::paths;

/// The folder in [`paths::cache`] that holds the SDK, the compiler and the linter.
pub const PACKAGES: &str = "typescript-sdk";

/// The script's folder.
pub fn sources() -> PathBuf {
    paths::workspace().join("tests/typescript")
}

/// A command that runs a package's `script`, given as a path in `node_modules`.
pub fn tool(script: &str) -> Command {
    let mut node = Command::new("node");
    node.arg(paths::cache().join(PACKAGES).join("node_modules").join(script));
    node
}

/// Checks the script's types, and compiles it to `client.mjs` where Node.js finds the packages.
pub fn compile() -> Result<TempDir> {
    let folder = TempDir::new_in(paths::cache().join(PACKAGES));
    let folder = folder.context("no SDK: run `cargo xtask provision`")?;
    for name in ["client.mts", "tsconfig.json"] {
        fs::copy(sources().join(name), folder.path().join(name))?;
    }
    let output = tool("typescript/bin/tsc").current_dir(&folder).output()?;
    ensure!(output.status.success(), "tsc: {}", String::from_utf8_lossy(&output.stdout));
    Ok(folder)
}
