//! The ways to install something: apt, npm, and a folder in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use controlfreak_testkit::paths;

use crate::shell;

/// Installs those of the system's `packages` that are missing. Windows has none.
pub(crate) fn apt(packages: &[&str]) -> Result<()> {
    if cfg!(windows) || packages.is_empty() {
        return Ok(());
    }
    let listing = Command::new("dpkg-query")
        .args(["--show", "--showformat=${Package} ${db:Status-Status}\n"])
        .args(packages)
        .output()
        .with_context(|| format!("set-up needs Debian or Ubuntu, to install {packages:?}"))?;
    let listing = String::from_utf8(listing.stdout)?;
    let installed: Vec<_> = listing.lines().filter_map(|l| l.strip_suffix(" installed")).collect();
    let missing: Vec<_> = packages.iter().copied().filter(|p| !installed.contains(p)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    println!("Installing with apt: {}", missing.join(" "));
    let apt_get = |arguments: &[&str]| {
        let mut command = shell::as_root("env")?;
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        shell::run(command.args(["-o", "DPkg::Lock::Timeout=300"]).args(arguments))
    };
    apt_get(&["update"])?;
    apt_get(&[&["install", "--yes", "--no-install-recommends"], missing.as_slice()].concat())
}

/// Installs npm's `packages`, each as `name@version`, in the cache's folder `name`.
pub(crate) fn npm(name: &str, packages: &[&str]) -> Result<PathBuf> {
    if !shell::is_installed("node") {
        apt(&["nodejs", "npm"])?;
    }
    cached(name, &packages.join(" "), |folder| {
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        npm.args(["install", "--silent", "--no-audit", "--ignore-scripts", "--prefix"]);
        shell::run(npm.arg(folder).args(packages).current_dir(folder))
    })
}

/// The cache's folder `name`. `contents` describes what it should hold; if it was last filled for
/// another description, it is emptied and `fill` runs.
pub(crate) fn cached(
    name: &str,
    contents: &str,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder = paths::cache().join(name);
    fs::create_dir_all(paths::cache())?;
    let lock = fs::File::create(paths::cache().join(format!("{name}.lock")))?;
    lock.lock()?;
    let receipt = folder.join(".installed");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == contents) {
        return Ok(folder);
    }
    println!("Installing {contents} in {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    fill(&folder)?;
    fs::write(receipt, contents)?;
    Ok(folder)
}
