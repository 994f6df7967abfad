//! What a server has written.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use parking_lot::{Condvar, Mutex};
use serde_json::Value;

/// A response, as it came.
pub(super) struct Response {
    pub(super) message: Value,
    pub(super) size: usize,
    pub(super) arrived: Instant,
}

#[derive(Default)]
pub(super) struct Inbox {
    contents: Mutex<Contents>,
    changed: Condvar,
    /// The readers lock this after each line, so holding it stops them.
    pause: Mutex<()>,
}

#[derive(Default)]
struct Contents {
    answers: HashMap<u64, Response>,
    notifications: Vec<Value>,
    stderr: String,
    has_non_json: bool,
    is_closed: bool,
    is_stderr_closed: bool,
}

impl Inbox {
    pub(super) fn listen(
        stdout: impl Read + Send + 'static,
        stderr: impl Read + Send + 'static,
    ) -> Arc<Self> {
        let inbox = Arc::new(Self::default());
        let (protocol, diagnostics) = (Arc::clone(&inbox), Arc::clone(&inbox));
        thread::spawn(move || {
            protocol.lines(stdout).for_each(|line| protocol.store(&line));
            protocol.contents.lock().is_closed = true;
            protocol.changed.notify_all();
        });
        thread::spawn(move || {
            for line in diagnostics.lines(stderr) {
                diagnostics.contents.lock().stderr.extend([&*String::from_utf8_lossy(&line), "\n"]);
            }
            diagnostics.contents.lock().is_stderr_closed = true;
        });
        inbox
    }

    pub(super) fn take(&self, id: u64, timeout: Duration) -> Result<Response> {
        let mut contents = self.contents.lock();
        let is_awaited = |now: &mut Contents| !now.is_closed && !now.answers.contains_key(&id);
        self.changed.wait_while_for(&mut contents, is_awaited, timeout);
        match contents.answers.remove(&id) {
            Some(answer) => Ok(answer),
            None if contents.is_closed => bail!("the server closed its output"),
            None => bail!("{timeout:?} passed"),
        }
    }

    pub(super) fn has(&self, id: u64) -> bool {
        self.contents.lock().answers.contains_key(&id)
    }

    pub(super) fn are_both_closed(&self) -> bool {
        let contents = self.contents.lock();
        contents.is_closed && contents.is_stderr_closed
    }

    pub(super) fn is_clean(&self) -> bool {
        !self.contents.lock().has_non_json
    }

    pub(super) fn notifications(&self) -> Vec<Value> {
        self.contents.lock().notifications.clone()
    }

    pub(super) fn stderr(&self) -> String {
        self.contents.lock().stderr.clone()
    }

    pub(super) fn pause(&self) -> impl Sized {
        self.pause.lock()
    }

    fn lines(&self, pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
        let lines = BufReader::with_capacity(1 << 16, pipe).split(b'\n').map_while(Result::ok);
        lines.inspect(|_| drop(self.pause.lock()))
    }

    fn store(&self, line: &[u8]) {
        let arrived = Instant::now();
        let message = serde_json::from_slice::<Value>(line);
        let mut contents = self.contents.lock();
        match message {
            Err(_) => contents.has_non_json = true,
            Ok(message) => match message["id"].as_u64().filter(|_| message["method"].is_null()) {
                Some(id) => {
                    drop(
                        contents
                            .answers
                            .insert(id, Response { message, size: line.len(), arrived }),
                    );
                }
                None => contents.notifications.push(message),
            },
        }
        self.changed.notify_all();
    }
}
