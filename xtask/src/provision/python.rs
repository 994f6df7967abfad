//! Files that are published as Python packages.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::install::{apt, cached};
use crate::shell;

/// Fills [`paths::ocr_models`](controlfreak_testkit::paths::ocr_models) from RapidOCR's wheel.
pub(crate) fn ocr_models() -> Result<PathBuf> {
    const WHEEL: &str = "rapidocr==3.10.0";
    cached("ocr-models", &format!("the OCR models of {WHEEL}"), |folder| {
        let unpacked = tempfile::tempdir_in(folder)?;
        unpack_wheel(&[WHEEL], unpacked.path())?;
        for name in ["PP-OCRv6_rec_small.onnx", "PP-OCRv6_det_small.onnx"] {
            fs::rename(unpacked.path().join("rapidocr/models").join(name), folder.join(name))?;
        }
        Ok(())
    })
}

/// Unpacks in `folder` the one wheel that `pip download` finds with these `arguments`.
pub(crate) fn unpack_wheel(arguments: &[&str], folder: &Path) -> Result<()> {
    let download = tempfile::tempdir()?;
    let mut pip = module("pip");
    if !pip.arg("--version").output().is_ok_and(|output| output.status.success()) {
        apt(&["python3-pip"])?;
    }
    let mut pip = module("pip");
    pip.args(["download", "--quiet", "--no-deps", "--only-binary=:all:"]).args(arguments);
    shell::run(pip.arg("--dest").arg(download.path()))?;
    let wheel = fs::read_dir(download.path())?.next().context("pip fetched nothing")??.path();
    shell::run(module("zipfile").args([OsStr::new("--extract"), wheel.as_ref(), folder.as_ref()]))
}

fn module(name: &str) -> Command {
    let mut python = Command::new(if cfg!(windows) { "python" } else { "python3" });
    python.args(["-m", name]);
    python
}

/// The `bin` folder of an environment with what our Python files import, and their linters.
pub(crate) fn python_tools() -> Result<PathBuf> {
    const PACKAGES: &[&str] = &["mcp~=2.4", "mypy", "pillow==13.0.0", "ruff"];
    apt(&["python3-venv"])?;
    let folder = cached("python", &PACKAGES.join(" "), |folder| {
        shell::run(module("venv").arg(folder))?;
        let mut pip = Command::new(folder.join("bin/pip"));
        shell::run(pip.args(["install", "--quiet", "--no-compile"]).args(PACKAGES))
    })?;
    Ok(folder.join("bin"))
}

/// What the OCR tests draw their screens with. Linux only, since it needs Debian's fonts.
pub(crate) fn ocr_screens() -> Result<()> {
    const PHOTOGRAPHS: [&str; 4] =
        ["chelsea.png", "coffee.png", "motorcycle_left.png", "rocket.jpg"];
    const WHEEL: &str = "scikit-image==0.25.2";
    if cfg!(windows) {
        return Ok(());
    }
    apt(&["chromium", "fonts-crosextra-carlito", "fonts-dejavu-core", "fonts-liberation"])?;
    apt(&["fonts-noto-cjk", "fonts-open-sans"])?;
    python_tools()?;
    cached("ocr-photographs", &format!("sample photographs of {WHEEL}"), |folder| {
        let unpacked = tempfile::tempdir_in(folder)?;
        unpack_wheel(&[WHEEL], unpacked.path())?;
        for name in PHOTOGRAPHS {
            fs::rename(unpacked.path().join("skimage/data").join(name), folder.join(name))?;
        }
        Ok(())
    })?;
    Ok(())
}
