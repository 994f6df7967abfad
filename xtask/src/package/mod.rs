//! Builds everything that a release offers.

mod dependencies;
mod manual;
mod notices;
mod sbom;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use controlfreak_testkit::{Platform, WINDOWS_TARGET, build, paths};
use tempfile::TempDir;

use crate::{provision, shell};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LINUX_TARGET: &str = "x86_64-unknown-linux-gnu";
const SBOM: &str = "controlfreak.cdx.json";

/// The packages that need only unpacking.
pub(crate) struct Archives {
    pub linux: PathBuf,
    pub windows: PathBuf,
}

/// Fills `dist/`.
pub(crate) fn run() -> Result<Archives> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "packaging needs x86-64 Linux");
    provision::cross_compiler()?;
    provision::apt(&["nsis", "zip"])?;
    let dist = paths::workspace().join("dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::create_dir(&dist)?;
    let scratch = TempDir::new()?;

    let name = format!("ControlFreak-{VERSION}-linux-x86_64");
    let linux = stage(Platform::X11, LINUX_TARGET, scratch.path().join(&name))?;
    let archive = dist.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    tar.args(["--owner=0", "--group=0", "--sort=name", "--mode=u=rwX,go=rX", "-czf"]);
    shell::run(tar.arg(&archive).arg(&name).current_dir(scratch.path()))?;
    fs::copy(linux.join(SBOM), dist.join(format!("{name}.cdx.json")))?;

    let name = format!("ControlFreak-{VERSION}-windows-x86_64");
    let payload = stage(Platform::Windows, WINDOWS_TARGET, scratch.path().join(&name))?;
    windows::check_imports(&payload.join("controlfreak.exe"))?;
    fs::copy(payload.join(SBOM), dist.join(format!("{name}.cdx.json")))?;
    let portable = dist.join(format!("{name}.zip"));
    zip(&payload, &portable)?;
    let installer = dist.join(format!("ControlFreak-{VERSION}.exe"));
    shell::run(&mut build::installer(&payload, VERSION, &installer, true))?;
    windows::check_imports(&installer)?;
    windows::add_bundle_manifest(&payload, &linux.join("controlfreak"))?;
    zip(&payload, &dist.join(format!("ControlFreak-{VERSION}.mcpb")))?;

    write_checksums(&dist)?;
    Ok(Archives { linux: archive, windows: portable })
}

/// Fills `folder` with the release build for `platform` and the documents that go with it.
fn stage(platform: Platform, target: &str, folder: PathBuf) -> Result<PathBuf> {
    println!("Building for {target}");
    let executable = build::release_server(platform)?;
    fs::create_dir(&folder)?;
    fs::copy(&executable, folder.join(executable.file_name().context("no file name")?))?;
    fs::write(folder.join("README.md"), manual::render(paths::workspace())?)?;
    fs::copy(paths::workspace().join("LICENSE"), folder.join("LICENSE.txt")).context("LICENSE")?;
    let crates = dependencies::of_server(target)?;
    fs::write(folder.join("THIRD-PARTY-LICENSES.txt"), notices::render(&crates, platform)?)?;
    fs::write(folder.join(SBOM), format!("{:#}\n", sbom::render(&crates, target)))?;
    Ok(folder)
}

fn zip(folder: &Path, archive: &Path) -> Result<()> {
    shell::run(Command::new("zip").arg("-qrX9").arg(archive).arg(".").current_dir(folder))
}

fn write_checksums(dist: &Path) -> Result<()> {
    let mut files = fs::read_dir(dist)?.collect::<Result<Vec<_>, _>>()?;
    files.sort_by_key(fs::DirEntry::file_name);
    for file in files {
        let line = shell::read(Command::new("sha256sum").arg(file.file_name()).current_dir(dist))?;
        fs::write(file.path().with_added_extension("sha256"), line + "\n")?;
        println!("{:>11} bytes  dist/{}", file.metadata()?.len(), file.file_name().display());
    }
    Ok(())
}
