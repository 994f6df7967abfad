//! Messages on their way out. A client that stops reading holds up this thread alone.

use std::io::{self, BufWriter, Write};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rmcp::model::ServerJsonRpcMessage;

/// Anything longer, such as an image's base64, is written without being copied.
const BUFFER_BYTES: usize = 32 * 1024;

/// Writes messages in the order in which they are posted.
#[derive(Clone)]
pub(crate) struct Outbox {
    messages: mpsc::Sender<ServerJsonRpcMessage>,
    backlog: Arc<Backlog>,
}

#[derive(Default)]
struct Backlog {
    length: Mutex<usize>,
    shrank: Condvar,
}

impl Outbox {
    /// Starts writing to `output`. After a failure it calls `on_failure` and discards the rest.
    pub(crate) fn new(
        output: impl Write + Send + 'static,
        on_failure: impl FnOnce() + Send + 'static,
    ) -> Self {
        let (messages, queue) = mpsc::channel();
        let outbox = Self { messages, backlog: Arc::default() };
        let backlog = Arc::clone(&outbox.backlog);
        thread::spawn(move || {
            let mut open = Some((BufWriter::with_capacity(BUFFER_BYTES, output), on_failure));
            for message in queue {
                let failed = open.take_if(|(output, _)| write_line(output, &message).is_err());
                if let Some((_, on_failure)) = failed {
                    on_failure();
                }
                *backlog.length.lock() -= 1;
                backlog.shrank.notify_all();
            }
        });
        outbox
    }

    /// Never blocks.
    pub(crate) fn post(&self, message: ServerJsonRpcMessage) {
        let mut length = self.backlog.length.lock();
        *length += usize::from(self.messages.send(message).is_ok());
    }

    /// Blocks until fewer than `limit` messages are unwritten.
    pub(crate) fn wait_for_fewer_than(&self, limit: usize) {
        let Backlog { length, shrank } = &*self.backlog;
        shrank.wait_while(&mut length.lock(), |length| *length >= limit);
    }

    /// Like [`Outbox::wait_for_fewer_than`], but false if the client reads nothing for `timeout`.
    pub(crate) fn drains_below(&self, limit: usize, timeout: Duration) -> bool {
        let mut length = self.backlog.length.lock();
        while *length >= limit {
            if self.backlog.shrank.wait_for(&mut length, timeout).timed_out() {
                return false;
            }
        }
        true
    }

    /// Blocks until everything is written, or until `deadline`.
    pub(crate) fn flush(&self, deadline: Instant) {
        let Backlog { length, shrank } = &*self.backlog;
        shrank.wait_while_until(&mut length.lock(), |length| *length > 0, deadline);
    }
}

fn write_line(output: &mut impl Write, message: &ServerJsonRpcMessage) -> io::Result<()> {
    serde_json::to_writer(&mut *output, message)?;
    output.write_all(b"\n")?;
    output.flush()
}
