//! The process that releases held input and restores the keyboard if the server dies.

use std::io::{self, Write};
use std::process::{self, Child, ChildStdin, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use controlfreak_core::{Error, Result};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::launcher::{self, Launcher};
use crate::role::Role;
use crate::wire::{self, Reply, WireError};

const START_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a guardian may take to read a state before it counts as suspended.
const READ_TIMEOUT: Duration = Duration::from_secs(2);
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
    link: Option<Link>,
}

impl<State: Serialize + Default> Guardian<State> {
    /// Starts nothing yet.
    pub fn new(launcher: Arc<dyn Launcher>) -> Self {
        Self { launcher, inner: Mutex::default() }
    }

    /// Changes what the guardian would undo. After `Ok`, the guardian gets the change even if this
    /// process dies at once. It costs one write to a pipe, unless a guardian has to be started or
    /// replaced.
    pub fn update(&self, change: impl FnOnce(&mut State)) -> Result<()> {
        let failed = |error| Error::platform("Starting the process that guards held input", error);
        let Inner { state, link } = &mut *self.inner.lock();
        change(state);
        let packet = wire::pack(state).map_err(failed)?;
        if link.as_mut().is_some_and(|link| link.tell(&packet, READ_TIMEOUT).is_ok()) {
            return Ok(());
        }
        *link = None;
        let fresh = Link::start(&*self.launcher).map_err(failed)?;
        link.insert(fresh).tell(&packet, START_TIMEOUT).map_err(failed)
    }
}

/// One guardian process. It says that it is ready when it starts, and after each state that it reads.
struct Link {
    child: Arc<Mutex<Child>>,
    pipe: ChildStdin,
    ready: Receiver<Reply<()>>,
}

impl Link {
    fn start(launcher: &dyn Launcher) -> io::Result<Self> {
        let mut command = launcher::command(launcher, Role::Guardian, Stdio::null())?;
        let mut child = launcher.spawn_independent(&mut command)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (pipe, mut stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (child, (report, ready)) = (Arc::new(Mutex::new(child)), mpsc::channel());
        let link = Self { child: Arc::clone(&child), pipe, ready };
        thread::Builder::new().name("guardian-reader".into()).spawn(move || {
            while let Ok(reply) = wire::receive(&mut stdout) {
                drop(report.send(reply));
            }
            drop(report);
            child.lock().wait()
        })?;
        Ok(link)
    }

    /// Waits until the last state has been read, so the write cannot block. A guardian that does
    /// not answer is killed: if it woke later, it would release input that is no longer ours.
    fn tell(&mut self, packet: &[u8], timeout: Duration) -> io::Result<()> {
        let reply = self.ready.recv_timeout(timeout).map_err(io::Error::other);
        reply
            .and_then(|reply| reply.map_err(|error| io::Error::other(Error::from(error))))
            .and_then(|()| self.pipe.write_all(packet))
            .inspect_err(|_| drop(self.child.lock().kill()))
    }
}

/// Runs a guardian: when the server has gone, calls `repair` with the last state that it was told,
/// and exits. If `repair` is an error, such as no connection to the desktop, the server gets it.
pub fn guard<State: DeserializeOwned>(repair: Result<impl FnOnce(State)>) -> ! {
    let ready = repair.as_ref().map(drop).map_err(|error| WireError::from(error.clone()));
    let (Ok(()), Ok(repair)) = (wire::send(io::stdout().lock(), &ready), repair) else {
        process::exit(1)
    };
    let states = std::iter::from_fn(|| wire::receive(io::stdin().lock()).ok());
    let last = states.inspect(|_| drop(wire::send(io::stdout().lock(), &ready))).last();
    thread::spawn(|| {
        thread::sleep(REPAIR_TIMEOUT);
        process::exit(1)
    });
    if let Some(state) = last {
        repair(state);
    }
    process::exit(0)
}
