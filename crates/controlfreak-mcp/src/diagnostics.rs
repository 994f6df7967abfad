//! One JSON object a line on stderr. No event has room for arguments, text, titles or pixels.

use std::io::Write;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use controlfreak_core::Error;
use serde::Serialize;

/// Lines that wait for a slow reader. Later ones are lost, so that the server never waits.
const BACKLOG: usize = 512;
const FLUSH_TIMEOUT: Duration = Duration::from_millis(200);

/// Something worth a line.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published events and fields")]
pub enum Event<'a> {
    ServerStarted { version: &'a str, instance_id: &'a str, process_id: u32 },
    ToolCompleted { operation_id: u64, tool: &'a str, status: &'a str, elapsed_ms: u64 },
    ServerStopped { reason: &'a str },
    ServerFailed { error: &'a Error },
    StartupRefused { error: &'a Error },
}

/// Writes [`Event`]s on a thread of its own.
#[derive(Clone, Debug)]
pub struct Diagnostics(SyncSender<Job>);

enum Job {
    Write(Vec<u8>),
    Confirm(SyncSender<()>),
}

impl Diagnostics {
    /// Starts writing to `sink`.
    pub fn new(mut sink: impl Write + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::sync_channel(BACKLOG);
        thread::spawn(move || {
            for job in queue {
                // There is nowhere left to report a failure of either.
                match job {
                    Job::Write(line) => drop(sink.write_all(&line)),
                    Job::Confirm(written) => drop(written.send(())),
                }
            }
        });
        Self(jobs)
    }

    /// Queues a line. Never blocks.
    pub fn record(&self, event: &Event<'_>) {
        if let Ok(mut line) = serde_json::to_vec(event) {
            line.push(b'\n');
            let _ = self.0.try_send(Job::Write(line));
        }
    }

    /// Gives the queued lines a moment to be written, as the process is about to end.
    pub fn flush(&self) {
        let (written, confirmation) = mpsc::sync_channel(1);
        if self.0.try_send(Job::Confirm(written)).is_ok() {
            let _ = confirmation.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}
