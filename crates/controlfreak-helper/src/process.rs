//! One contained helper process, whose pipes never block the caller.

use std::io::{self, Write};
use std::process::{Child, ChildStdout, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use crate::launcher::Launcher;
use crate::wire;

/// Called when a helper ends without having been killed by us.
pub(crate) type ExitHook = Arc<dyn Fn() + Send + Sync>;

/// Dropping it kills the helper.
pub(crate) struct Process<Message> {
    child: Arc<Mutex<Child>>,
    outbox: Sender<Vec<u8>>,
    inbox: Receiver<Message>,
    /// Only the reading thread holds a strong reference, so this cannot be upgraded once the helper
    /// has ended.
    wanted: Weak<AtomicBool>,
    pub(crate) contained: bool,
}

impl<Message: DeserializeOwned + Send + 'static> Process<Message> {
    pub(crate) fn start(
        launcher: Arc<dyn Launcher>,
        mut command: Command,
        on_exit: Option<ExitHook>,
    ) -> io::Result<Self> {
        let (report, started) = mpsc::channel();
        // This thread starts the helper, feeds it and reaps it, and so outlives it.
        thread::Builder::new().name("helper-writer".into()).spawn(move || {
            let (mut child, containment) = match launcher.spawn_contained(&mut command) {
                Ok(spawned) => spawned,
                Err(error) => return drop(report.send(Err(error))),
            };
            let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
            let child = Arc::new(Mutex::new(child));
            let (outbox, packets) = mpsc::channel();
            let process = Self::new(child.clone(), outbox, stdout, containment.is_some(), on_exit);
            drop(report.send(process));
            if let Some(mut stdin) = stdin {
                // A failed write needs no handling: the caller notices that no reply comes.
                for packet in packets {
                    drop(stdin.write_all(&packet));
                }
            }
            drop(containment);
            drop(child.lock().wait());
        })?;
        started.recv().map_err(io::Error::other)?
    }

    fn new(
        child: Arc<Mutex<Child>>,
        outbox: Sender<Vec<u8>>,
        stdout: Option<ChildStdout>,
        contained: bool,
        on_exit: Option<ExitHook>,
    ) -> io::Result<Self> {
        let (deliver, inbox) = mpsc::channel();
        let wanted = Arc::new(AtomicBool::new(true));
        let process = Self { child, outbox, inbox, wanted: Arc::downgrade(&wanted), contained };
        let mut stdout = stdout.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().name("helper-reader".into()).spawn(move || {
            while let Ok(message) = wire::receive(&mut stdout) {
                drop(deliver.send(message));
            }
            let missed = wanted.load(Ordering::SeqCst);
            drop(wanted);
            if let Some(on_exit) = on_exit.filter(|_| missed) {
                on_exit();
            }
        })?;
        Ok(process)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.wanted.strong_count() > 0
    }

    pub(crate) fn send(&self, packet: Vec<u8>) {
        drop(self.outbox.send(packet));
    }

    pub(crate) fn receive(&self, timeout: Duration) -> Result<Message, RecvTimeoutError> {
        self.inbox.recv_timeout(timeout)
    }
}

impl<Message> Drop for Process<Message> {
    fn drop(&mut self) {
        if let Some(wanted) = self.wanted.upgrade() {
            wanted.store(false, Ordering::SeqCst);
        }
        drop(self.child.lock().kill());
    }
}
