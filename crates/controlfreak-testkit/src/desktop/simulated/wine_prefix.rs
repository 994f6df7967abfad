//! A Wine prefix.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use super::group::Group;
use crate::{Platform, Setup, build, paths, wine};

/// Boots Windows on the group's display, and returns its prefix.
pub(super) fn start(group: &mut Group, setup: Setup) -> Result<PathBuf> {
    let (template, prefix) = (template()?, group.folder().join("prefix"));
    run(Command::new("cp").arg("-a").arg(template.join("prefix")).arg(&prefix))?;
    symlink(template.join("windows"), prefix.join("drive_c/windows"))?;
    let mut registry = File::options().append(true).open(prefix.join("user.reg"))?;
    writeln!(registry, "\n[Control Panel\\\\Desktop]\n\"LogPixels\"=dword:{:08x}", setup.dpi)?;
    if setup.has_wine_shell {
        let (key, (width, height)) = (r"Software\\Wine\\Explorer", setup.size);
        writeln!(registry, "[{key}]\n\"Desktop\"=\"Default\"")?;
        writeln!(registry, "[{key}\\\\Desktops]\n\"Default\"=\"{width}x{height}\"")?;
        writeln!(registry, "[{key}\\\\Desktops\\\\Default]\n\"EnableShell\"=dword:00000001")?;
    }

    // Wine shuts down with its last program, so a fixture without a window stays.
    let mut keep_alive = group.configure(wine::command(&prefix));
    keep_alive.arg(build::fixture(Platform::Windows)?).stdin(Stdio::piped());
    group.start_and_exchange_lines(
        &mut keep_alive,
        &serde_json::to_string(&controlfreak_fixture::Command::Report)?,
    )?;
    Ok(prefix)
}

/// A new prefix takes many seconds and a gigabyte, nearly all in `C:\windows`, so desktops share
/// that folder and copy the rest.
fn template() -> Result<PathBuf> {
    let template = paths::cache().join(format!("prefix-{}", wine::version()?));
    let lock = File::create(paths::cache().join("prefix.lock"))?;
    lock.lock()?;
    if !template.join("windows").exists() {
        let prefix = template.join("prefix");
        fs::create_dir_all(&prefix)?;
        boot(&prefix)?;
        fs::write(prefix.join(".update-timestamp"), "disable\n")?;
        fs::rename(prefix.join("drive_c/windows"), template.join("windows"))?;
    }
    Ok(template)
}

fn boot(prefix: &Path) -> Result<()> {
    let mut boot = wine::command(prefix);
    // With the user's own home, Wine would link the prefix's Documents and Desktop to the real ones.
    boot.env("HOME", "/nonexistent").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    run(boot.args(["wineboot", "--init"]).stderr(Stdio::null()))?;
    run(wine::server(prefix).arg("--wait"))
}

fn run(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}
