//! The link between a running request and its client.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorCode, Result};

/// One request's cancellation and progress. Clones share both.
#[derive(Clone, Default)]
pub struct Call {
    cancelled: Arc<AtomicBool>,
    progress: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
}

impl Call {
    /// A call that nobody has cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has `progress` told how many steps are done, and of how many. It must not block.
    pub fn with_progress(self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..self }
    }

    /// Ends the request at its next check. Other requests go on.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::SeqCst) {
            let message = "The request was cancelled. Observe before you go on.";
            return Err(Error::new(ErrorCode::RequestCancelled, message));
        }
        Ok(())
    }

    pub(crate) fn report_progress(&self, done: usize, total: usize) {
        if let Some(progress) = &self.progress {
            progress(done, total);
        }
    }
}
