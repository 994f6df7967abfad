//! The process that puts the desktop right if the server dies.

use std::io::{self, Write};
use std::process::{self, Child, ChildStdin, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{self, Reply, WireError};
use crate::{Launcher, Role, launcher};

const START_TIMEOUT: Duration = Duration::from_secs(15);
/// A repair that hangs must not leave an orphan.
const REPAIR_TIMEOUT: Duration = Duration::from_millis(1500);

/// The server's side of [`guard`]. `State` is whatever the platform would have to undo, and its
/// default is nothing. Dropping this counts as the server's death.
pub struct Guardian<State> {
    launcher: Arc<dyn Launcher>,
    inner: Mutex<Inner<State>>,
}

#[derive(Default)]
struct Inner<State> {
    state: State,
    pipe: Option<ChildStdin>,
}

impl<State: Serialize + Default> Guardian<State> {
    /// Starts nothing yet.
    pub fn new(launcher: Arc<dyn Launcher>) -> Self {
        Self { launcher, inner: Mutex::default() }
    }

    /// Changes what the guardian would undo. After `Ok`, it learns of that even if this process dies
    /// at once. That takes one write to a pipe, unless a guardian has to be started or replaced.
    pub fn update(&self, change: impl FnOnce(&mut State)) -> Result<()> {
        let failed = |error| Error::platform("Starting the process that guards held input", error);
        let Inner { state, pipe } = &mut *self.inner.lock();
        change(state);
        let packet = wire::pack(state).map_err(failed)?;
        if pipe.as_mut().is_some_and(|pipe| pipe.write_all(&packet).is_ok()) {
            return Ok(());
        }
        *pipe = None;
        pipe.insert(self.start().map_err(failed)?).write_all(&packet).map_err(failed)
    }

    fn start(&self) -> io::Result<ChildStdin> {
        let mut command = launcher::command(&*self.launcher, Role::Guardian, Stdio::null())?;
        let mut child = self.launcher.spawn_independent(&mut command)?;
        let ready = await_ready(&mut child);
        if ready.is_err() {
            drop(child.kill());
        }
        thread::Builder::new().name("guardian-reaper".into()).spawn(move || child.wait())?;
        ready
    }
}

fn await_ready(child: &mut Child) -> io::Result<ChildStdin> {
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    let (report, ready) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(report.send(wire::receive::<Reply<()>>(stdout))))?;
    let reply = ready.recv_timeout(START_TIMEOUT).map_err(io::Error::other)??;
    reply.map(|()| stdin).map_err(|error| io::Error::other(Error::from(error)))
}

/// Runs a guardian: when the server has gone, calls `repair` with the last state that it was told,
/// and exits. If `repair` is an error, such as no connection to the desktop, the server gets it.
pub fn guard<State: DeserializeOwned>(repair: Result<impl FnOnce(State)>) -> ! {
    let ready = repair.as_ref().map(drop).map_err(|error| WireError::from(error.clone()));
    let (Ok(()), Ok(repair)) = (wire::send(io::stdout().lock(), &ready), repair) else {
        process::exit(1)
    };
    let last = std::iter::from_fn(|| wire::receive(io::stdin().lock()).ok()).last();
    thread::spawn(|| {
        thread::sleep(REPAIR_TIMEOUT);
        process::exit(1)
    });
    if let Some(state) = last {
        repair(state);
    }
    process::exit(0)
}
