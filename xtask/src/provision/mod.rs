//! Installs what is missing on Debian, Ubuntu or Windows. System packages need root; everything
//! else goes to [`paths::cache`].

pub(crate) mod python;
mod tools;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use controlfreak_testkit::{WINDOWS_TARGET, cargo, paths, typescript};

pub(crate) use self::python::{ocr_models, ocr_screens, python_tools};
pub(crate) use self::tools::{actionlint, cargo_deny, recent_node};
use crate::shell;

/// What a test desktop is made of.
const DESKTOP_PACKAGES: &[&str] = &["dbus", "fonts-liberation", "openbox", "x11-xkb-utils", "xvfb"];

/// What the tests need besides.
const TEST_PACKAGES: &[&str] = &[
    "at-spi2-core",
    "gtk-3-examples",
    "i3-wm",
    "i3lock",
    "ibus",
    "ibus-libpinyin",
    "icewm",
    "mousepad",
    "nsis",
    "strace",
    "x11-utils",
    "x11-xserver-utils",
    "xcompmgr",
    "xserver-xorg-core",
    "xserver-xorg-video-dummy",
    "xterm",
    "yad",
];

/// The official MCP client, and the tools that check our script for it.
const NODE_PACKAGES: &[&str] = &[
    "@biomejs/biome@2.6.9",
    "@modelcontextprotocol/sdk@1.32.2",
    "@types/node@26.6.6",
    "typescript@7.0.2",
];

/// Everything that `cargo test` needs.
pub(crate) fn for_tests() -> Result<()> {
    desktop()?;
    apt(TEST_PACKAGES)?;
    // Ubuntu's comes under other package names.
    if !shell::is_installed("chromium") {
        apt(&["chromium"])?;
    }
    typescript()?;
    ocr_models()?;
    ocr_screens()?;
    windows()
}

/// The packages that [`typescript`](mod@typescript) uses.
pub(crate) fn typescript() -> Result<()> {
    npm(typescript::PACKAGES, NODE_PACKAGES).map(drop)
}

/// The part of Rust's toolchain that gives Cargo its `subcommand`.
pub(crate) fn component(name: &str, subcommand: &str) -> Result<()> {
    if cargo().args([subcommand, "--version"]).output()?.status.success() {
        return Ok(());
    }
    println!("Installing {name} with rustup");
    shell::run(Command::new("rustup").args(["component", "add", name]))
}

/// An off-screen X11 desktop.
pub(crate) fn desktop() -> Result<()> {
    apt(DESKTOP_PACKAGES)
}

/// The means to build and run Windows programs.
pub(crate) fn windows() -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    cross_compiler()?;
    wine::install()
}

/// The means to build Windows programs on Linux. A release is made where Wine is too old to install.
pub(crate) fn cross_compiler() -> Result<()> {
    apt(&["gcc-mingw-w64-x86-64"])?;
    let arguments = ["--print", "target-libdir", "--target", WINDOWS_TARGET];
    if !Path::new(&shell::read(Command::new("rustc").args(arguments))?).exists() {
        println!("Installing Rust's standard library for {WINDOWS_TARGET}");
        shell::run(Command::new("rustup").args(["target", "add", WINDOWS_TARGET]))?;
    }
    Ok(())
}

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

/// The cache's folder `name`, which `fill` fills once for each `contents`, a description of them.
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
