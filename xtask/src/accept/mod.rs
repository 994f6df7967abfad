//! What a release must show, and is too slow or too large for every check.

mod client_table;
mod clients;
mod sdks;

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use controlfreak_testkit::{cargo, paths};
use tempfile::TempDir;

use crate::{package, shell};

#[derive(Args)]
pub(crate) struct Options {
    /// The trials to run [default: all]
    trials: Vec<Trial>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Trial {
    /// Claude Code, Codex, OpenCode, Gemini CLI and Pi click through the entry that `setup` wrote.
    Clients,
    /// The official SDKs work with and without `initialize`, and the Inspector finds no fault.
    Sdks,
    /// The Linux archive and the portable ZIP, unpacked elsewhere, do the demo's task.
    Archives,
    /// So does `cargo install --git` of the last commit.
    Source,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the trials need Linux");
    let trials = if options.trials.is_empty() { Trial::value_variants() } else { &options.trials };
    for trial in trials {
        let scratch = TempDir::new()?;
        match trial {
            Trial::Clients => clients::try_all(scratch.path()),
            Trial::Sdks => sdks::try_all(),
            Trial::Archives => from_archives(scratch.path()),
            Trial::Source => from_source(scratch.path()),
        }
        .with_context(|| format!("{trial:?} failed"))?;
        println!("{trial:?} passed");
    }
    Ok(())
}

fn from_archives(scratch: &Path) -> Result<()> {
    let archives = package::run()?;
    let mut tar = Command::new("tar");
    shell::run(tar.args(["--strip-components=1", "-xf"]).arg(archives.linux).current_dir(scratch))?;
    demo(&scratch.join("controlfreak"), &[])?;
    crate::provision::apt(&["unzip"])?;
    shell::run(Command::new("unzip").arg("-qo").arg(archives.windows).current_dir(scratch))?;
    demo(&scratch.join("controlfreak.exe"), &["--windows"])
}

fn from_source(scratch: &Path) -> Result<()> {
    let mut install = cargo();
    install.args(["install", "--locked", "controlfreak-server", "--git"]);
    install.arg(format!("file://{}", paths::workspace().display()));
    // In a shared build folder, Cargo would take the checkout's crates for the commit's.
    shell::run(install.arg("--root").arg(scratch).arg("--target-dir").arg(scratch.join("target")))?;
    demo(&scratch.join("bin/controlfreak"), &[])
}

fn demo(server: &Path, options: &[&str]) -> Result<()> {
    shell::run(
        Command::new(env::current_exe()?).args(["demo", "--binary"]).arg(server).args(options),
    )
}
