//! The helper's side of a helper that answers requests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::{io, process, thread};

use controlfreak_core::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{self, ToHelper, WireError};

/// Answers a [`Helper`](crate::Helper)'s requests on the calling thread. The handler's second
/// argument says whether the request has been cancelled.
///
/// The process exits as soon as the server has gone, even if the handler is stuck.
pub fn serve<Request: DeserializeOwned + Send + 'static, Response: Serialize>(
    mut handler: impl FnMut(Request, &(dyn Fn() -> bool + Sync)) -> Result<Response>,
) -> ! {
    let inbox = Inbox::open(|| {});
    for request in &inbox.requests {
        reply(handler(request, &|| inbox.cancelled.load(Ordering::SeqCst)));
    }
    process::exit(0)
}

/// The server's requests, read on a thread that ends the process when the pipe closes.
pub(crate) struct Inbox<Request> {
    pub(crate) requests: Receiver<Request>,
    cancelled: Arc<AtomicBool>,
}

impl<Request: DeserializeOwned + Send + 'static> Inbox<Request> {
    pub(crate) fn open(on_request: impl Fn() + Send + 'static) -> Self {
        let (deliver, requests) = mpsc::channel();
        let cancelled = Arc::new(AtomicBool::new(false));
        let inbox = Self { requests, cancelled: cancelled.clone() };
        thread::spawn(move || {
            while let Ok(order) = wire::receive(io::stdin().lock()) {
                cancelled.store(matches!(order, ToHelper::Cancel), Ordering::SeqCst);
                if let ToHelper::Run(request) = order {
                    drop(deliver.send(request));
                    on_request();
                }
            }
            process::exit(0)
        });
        inbox
    }
}

pub(crate) fn reply(outcome: Result<impl Serialize>) {
    if wire::send(io::stdout().lock(), &outcome.map_err(WireError::from)).is_err() {
        process::exit(1);
    }
}
