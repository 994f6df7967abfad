//! The record of tool calls, from which a client learns how a cancelled call ended.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use controlfreak_core::ErrorCode;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostics::{Diagnostics, Event};
use crate::reply::Outcome;

const RECENT: usize = 32;

/// Counts calls, and remembers the last few.
pub(crate) struct Operations {
    summary: Mutex<Summary>,
    diagnostics: Diagnostics,
}

/// A call under way.
pub(crate) struct Operation {
    id: u64,
    tool: &'static str,
    started: Instant,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Summary {
    operations_started: u64,
    operations_completed: u64,
    /// Those of the completed that ended as errors.
    operations_failed: u64,
    /// Calls that are queued or running, this one included.
    operations_active: usize,
    /// The last 32 calls to end, oldest first.
    recent_operations: VecDeque<Record>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Record {
    operation_id: u64,
    tool: &'static str,
    /// An action's `status`; otherwise `completed` or `failed`.
    status: String,
    elapsed_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_code: Option<ErrorCode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_events: Option<usize>,
}

impl Operations {
    pub(crate) fn new(diagnostics: Diagnostics) -> Self {
        Self { summary: Mutex::default(), diagnostics }
    }

    pub(crate) fn begin(&self, tool: &'static str) -> Operation {
        let mut summary = self.summary.lock();
        summary.operations_started += 1;
        summary.operations_active += 1;
        Operation { id: summary.operations_started, tool, started: Instant::now() }
    }

    pub(crate) fn end(&self, Operation { id, tool, started }: Operation, outcome: Outcome) {
        let Outcome { status, is_error, error_code, sent_events } = outcome;
        let elapsed_ms = milliseconds(started.elapsed());
        let event = Event::ToolCompleted { operation_id: id, tool, status: &status, elapsed_ms };
        self.diagnostics.record(&event);

        let mut summary = self.summary.lock();
        summary.operations_active -= 1;
        summary.operations_completed += 1;
        summary.operations_failed += u64::from(is_error);
        if summary.recent_operations.len() == RECENT {
            summary.recent_operations.pop_front();
        }
        let record = Record { operation_id: id, tool, status, elapsed_ms, error_code, sent_events };
        summary.recent_operations.push_back(record);
    }

    pub(crate) fn active(&self) -> usize {
        self.summary.lock().operations_active
    }

    pub(crate) fn summary(&self) -> Summary {
        self.summary.lock().clone()
    }
}

pub(crate) fn milliseconds(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}
