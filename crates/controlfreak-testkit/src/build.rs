//! Building the programs under test.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use crate::{Platform, paths};

/// The Windows target that Linux can link for.
pub const WINDOWS_TARGET: &str = "x86_64-pc-windows-gnu";

/// Cargo, in the workspace's root.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(paths::workspace());
    // Cargo sets these for the program that it runs. Passed on, they make build scripts run again.
    for (name, _) in env::vars_os() {
        let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_"];
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// The debug build of `controlfreak` for `platform`, brought up to date on the first call.
pub fn server(platform: Platform) -> Result<PathBuf> {
    debug("controlfreak", platform)
}

/// The release build of `controlfreak` for `platform`, with only the product's own features.
pub fn release_server(platform: Platform) -> Result<PathBuf> {
    build("controlfreak", platform, "release", &["--release", "--package", "controlfreak-server"])
}

/// The fixture application for `platform`, brought up to date on the first call.
pub fn fixture(platform: Platform) -> Result<PathBuf> {
    debug("fixture", platform)
}

/// The fixture with standard Win32 controls, brought up to date on the first call.
pub fn form() -> Result<PathBuf> {
    debug("form", Platform::Windows)
}

/// The library that stands in for UI Automation's client under Wine, brought up to date on the
/// first call.
pub fn uia_bridge() -> Result<PathBuf> {
    let mut command = cargo();
    command.args(["build", "--quiet", "--workspace", "--lib", "--target", WINDOWS_TARGET]);
    once(command, paths::target().join(WINDOWS_TARGET).join("debug/controlfreak_uia_bridge.dll"))
}

/// Naming the workspace shares compiled dependencies with the check.
fn debug(name: &str, platform: Platform) -> Result<PathBuf> {
    build(name, platform, "debug", &["--workspace"])
}

fn build(name: &str, platform: Platform, profile: &str, arguments: &[&str]) -> Result<PathBuf> {
    let mut command = cargo();
    command.args(["build", "--quiet", "--bin", name]).args(arguments);
    let mut path = paths::target();
    if platform.is_wine() {
        command.args(["--target", WINDOWS_TARGET]);
        path.push(WINDOWS_TARGET);
    }
    path.extend([profile, name]);
    if platform == Platform::Windows {
        path.set_extension("exe");
    }
    once(command, path)
}

/// Runs `command`, which builds `path`, unless this process has done so.
fn once(mut command: Command, path: PathBuf) -> Result<PathBuf> {
    static OUTCOMES: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());

    let mut outcomes = OUTCOMES.lock();
    let built = outcomes.entry(path.clone());
    let built = built.or_insert_with(|| command.status().is_ok_and(|status| status.success()));
    ensure!(*built, "{} does not build", path.display());
    Ok(path)
}

/// A command that builds the Windows installer `output` from the files in `payload`.
pub fn installer(payload: &Path, version: &str, output: &Path, compress: bool) -> Command {
    let mut makensis = Command::new("makensis");
    makensis.args(["-V2", "-WX", &format!("-DVERSION={version}")]);
    makensis.args(
        [("PAYLOAD", payload), ("OUTPUT", output)]
            .map(|(name, path)| format!("-D{name}={}", path.display())),
    );
    makensis.arg(if compress { "-DCOMPRESS=auto" } else { "-DCOMPRESS=off" });
    makensis.arg(paths::workspace().join("packaging/windows/installer.nsi"));
    // Without a UTF-8 locale it cannot read a path that is not ASCII.
    makensis.env("LC_ALL", "C.UTF-8");
    makensis
}
