//! The desktop of the Windows machine that runs the tests.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use parking_lot::{Mutex, MutexGuard};
use tempfile::TempDir;

use crate::{Platform, Setup};

pub(super) struct Host {
    folder: TempDir,
}

impl Host {
    pub(super) fn start(platform: Platform, setup: Setup) -> Result<Self> {
        ensure!((platform, setup) == (Platform::Windows, Setup::STANDARD), "that needs Linux");
        Ok(Self { folder: TempDir::new()? })
    }

    /// There is one desktop, so tests take turns.
    pub(super) fn take_turn() -> MutexGuard<'static, ()> {
        static TURN: Mutex<()> = Mutex::new(());
        TURN.lock()
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn command(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder());
        command
    }
}
