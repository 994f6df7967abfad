//! One JSON-RPC message a line, read and written on plain threads.
//!
//! The SDK's own transport drops some bad messages without a word, which leaves the client waiting,
//! and reports the end of input only after the calls under way have finished.

mod outbox;
mod reader;

use std::convert::Infallible;
use std::future::ready;
use std::io::{BufReader, Read};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;

pub(crate) use outbox::Outbox;
use reader::Line;

use crate::limits::{STALLED_CLIENT_TIMEOUT, UNREAD_BEFORE_READER_WAITS};

/// The server's end of the connection.
pub(crate) struct LineTransport {
    inbox: mpsc::Receiver<ClientJsonRpcMessage>,
    outbox: Outbox,
}

impl LineTransport {
    /// Starts reading `input`, and calls `on_end` with the reason the moment that it stops.
    pub(crate) fn new(
        input: impl Read + Send + 'static,
        outbox: Outbox,
        on_end: impl FnOnce(&'static str) + Send + 'static,
    ) -> Self {
        let (messages, inbox) = mpsc::channel(16);
        let refusals = outbox.clone();
        thread::spawn(move || {
            let mut input = BufReader::new(input);
            while let Ok(Some(line)) = reader::next(&mut input) {
                if !refusals.drains_below(UNREAD_BEFORE_READER_WAITS, STALLED_CLIENT_TIMEOUT) {
                    return on_end("output_unread");
                }
                match line {
                    Line::Message(message) => drop(messages.blocking_send(message)),
                    Line::Refused(error, id) => {
                        refusals.post(ServerJsonRpcMessage::error(error, id));
                    }
                    Line::Ignored => {}
                }
            }
            on_end("input_closed");
        });
        Self { inbox, outbox }
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = Infallible;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        self.outbox.post(message);
        ready(Ok(()))
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        self.inbox.recv()
    }

    fn close(&mut self) -> impl Future<Output = Result<(), Infallible>> + Send {
        ready(Ok(()))
    }
}
