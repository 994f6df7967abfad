//! Runs jobs side by side, each on a thread of its own.
//!
//! One line is too small to split across threads. A work-stealing pool is no better: a waiting
//! thread would start other jobs, hold the memory of several, and be slow to cancel.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use controlfreak_core::{Error, ErrorCode, Result};
use rten::{Model, RunOptions, ThreadPool};
use rten_tensor::NdTensor;

/// Each worker needs memory for one run of a network.
const MAX_WORKERS: usize = 4;

/// Says whether the caller has given up.
pub(crate) type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

pub(crate) struct Workers(Vec<Arc<ThreadPool>>);

/// One thread, lent to one request.
pub(crate) struct Worker<'a> {
    thread: &'a Arc<ThreadPool>,
    cancelled: Cancelled<'a>,
}

impl Workers {
    pub(crate) fn new() -> Self {
        let count = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS);
        Self((0..count).map(|_| Arc::new(ThreadPool::with_num_threads(1))).collect())
    }

    /// The result of `work` for each of `jobs`, in their order.
    pub(crate) fn map<J: Sync, R: Send>(
        &self,
        jobs: &[J],
        cancelled: Cancelled<'_>,
        work: impl Fn(&J, &Worker<'_>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let drain = |thread| {
            let worker = Worker { thread, cancelled };
            let taken = std::iter::from_fn(|| {
                let index = next.fetch_add(1, Ordering::Relaxed);
                Some(work(jobs.get(index)?, &worker).map(|result| (index, result)))
            });
            taken.collect::<Result<Vec<_>>>()
        };
        let shares: Result<Vec<_>> = thread::scope(|scope| {
            let others = self.0.iter().take(jobs.len()).skip(1);
            let others: Vec<_> = others.map(|thread| scope.spawn(|| drain(thread))).collect();
            let own = drain(&self.0[0]);
            let others = others.into_iter().map(thread::ScopedJoinHandle::join);
            others
                .map(|share| share.unwrap_or_else(|p| panic::resume_unwind(p)))
                .chain([own])
                .collect()
        });
        let mut results: Vec<_> = shares?.into_iter().flatten().collect();
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

impl Worker<'_> {
    /// Runs `model` on one image, unless the request was cancelled.
    pub(crate) fn infer<const N: usize>(
        &self,
        model: &Model,
        image: NdTensor<f32, 4>,
    ) -> Result<NdTensor<f32, N>> {
        check(self.cancelled)?;
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(self.thread)));
        let output = model.run_one(image.into(), Some(options));
        let output = output.map_err(|cause| Error::platform("OCR", cause))?;
        output.try_into().map_err(|cause| Error::platform("OCR", cause))
    }
}

pub(crate) fn check(cancelled: Cancelled<'_>) -> Result<()> {
    if cancelled() {
        return Err(Error::new(ErrorCode::RequestCancelled, "OCR was cancelled."));
    }
    Ok(())
}
