//! Loading a model when it is first needed, without holding up a cancellation.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use controlfreak_core::{Error, Result};
use parking_lot::Mutex;

use crate::workers::{self, Cancelled};

const CANCELLATION_POLL: Duration = Duration::from_millis(10);

/// A failure to load is not kept, so models that are installed later need no restart.
pub(crate) struct Lazy<T>(Arc<Mutex<Option<Arc<T>>>>);

impl<T: Send + Sync + 'static> Lazy<T> {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// If the caller cancels, the load continues, and the next caller gets its result.
    pub(crate) fn get(
        &self,
        cancelled: Cancelled<'_>,
        load: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Arc<T>> {
        if let Some(loaded) = self.0.try_lock().and_then(|slot| slot.clone()) {
            return Ok(loaded);
        }
        let (slot, (done, outcome)) = (Arc::clone(&self.0), mpsc::channel());
        thread::spawn(move || {
            let mut slot = slot.lock();
            let loaded = slot.clone().map_or_else(|| load().map(Arc::new), Ok);
            *slot = loaded.clone().ok();
            drop(slot);
            drop(done.send(loaded));
        });
        loop {
            match outcome.recv_timeout(CANCELLATION_POLL) {
                Ok(loaded) => return loaded,
                Err(RecvTimeoutError::Timeout) => workers::check(cancelled)?,
                Err(cause) => return Err(Error::platform("Loading an OCR model", cause)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use controlfreak_core::ErrorCode;

    use super::*;

    #[test]
    fn a_cancellation_does_not_wait_for_a_load_and_does_not_waste_it() {
        let (lazy, (finish, finished), (start, started)) =
            (Lazy::new(), mpsc::channel(), mpsc::channel());
        let load = move || {
            start.send(()).unwrap();
            Ok(finished.recv().unwrap())
        };
        assert_eq!(lazy.get(&|| true, load).unwrap_err().code, ErrorCode::RequestCancelled);
        started.recv().unwrap();
        finish.send(1).unwrap();
        assert_eq!(*lazy.get(&|| false, || Ok(2)).unwrap(), 1);
    }
}
