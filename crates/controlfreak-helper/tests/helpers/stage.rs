//! A folder through which a test and its helpers signal to each other.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, thread};

use controlfreak_helper::{Containment, Launcher};
use tempfile::TempDir;

pub(crate) const WAIT_LIMIT: Duration = Duration::from_mins(1);
const FOLDER_VARIABLE: &str = "HELPER_TEST_FOLDER";

pub(crate) struct Stage(TempDir);

impl Stage {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self(TempDir::new().unwrap()))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn raise(&self, flag: &str) {
        fs::write(self.path(flag), "").unwrap();
    }

    /// What the helpers have passed to [`record`].
    pub(crate) fn events(&self) -> Vec<String> {
        let text = fs::read_to_string(self.path("events")).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    pub(crate) fn count(&self, prefix: &str) -> usize {
        self.events().iter().filter(|event| event.starts_with(prefix)).count()
    }

    /// Waits until no helper that called [`enter`] is running.
    pub(crate) fn await_no_helper(&self) {
        let presence = File::options().write(true).open(self.path("presence")).unwrap();
        until(|| presence.try_lock().is_ok());
    }
}

impl Launcher for Stage {
    fn program(&self) -> io::Result<Command> {
        let missing = self.path("missing");
        let mut command = Command::new(if missing.exists() {
            missing.join("nothing")
        } else {
            env::current_exe()?
        });
        command.env(FOLDER_VARIABLE, self.0.path());
        Ok(command)
    }

    fn spawn_contained(&self, command: &mut Command) -> io::Result<(Child, Option<Containment>)> {
        Ok((command.spawn()?, Some(Box::new(()))))
    }

    fn spawn_independent(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }
}

#[track_caller]
pub(crate) fn until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + WAIT_LIMIT;
    while !condition() {
        assert!(Instant::now() < deadline, "the condition never held");
        thread::sleep(Duration::from_millis(5));
    }
}

fn path(name: &str) -> PathBuf {
    PathBuf::from(env::var_os(FOLDER_VARIABLE).unwrap()).join(name)
}

/// In a helper: marks it as running until it exits.
pub(crate) fn enter() -> File {
    let mut options = File::options();
    let presence = options.create(true).append(true).read(true).open(path("presence")).unwrap();
    presence.lock_shared().unwrap();
    presence
}

/// In a helper: leaves a line for the test.
pub(crate) fn record(event: &str) {
    let mut file = File::options().create(true).append(true).open(path("events")).unwrap();
    file.write_all(format!("{event}\n").as_bytes()).unwrap();
}

/// In a helper: whether the test has raised `flag`.
pub(crate) fn raised(flag: &str) -> bool {
    path(flag).exists()
}

/// In a helper: like [`raised`], but true only once.
pub(crate) fn take(flag: &str) -> bool {
    fs::remove_file(path(flag)).is_ok()
}

pub(crate) fn hang() -> ! {
    loop {
        thread::park();
    }
}
