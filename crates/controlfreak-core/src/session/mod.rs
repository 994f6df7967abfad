//! The control session: owning the desktop, and the one window that is approved meanwhile.

mod binding;
mod control;
mod hold;
mod worker;

use std::time::Duration;

pub(crate) use control::Control;
pub(crate) use worker::{Order, work};

use binding::Binding;
use hold::Hold;

use crate::engine::Settings;

/// What status may know about the session. Only the worker opens and closes it.
#[derive(Default)]
pub(crate) struct Sessions {
    pub open: Option<OpenSession>,
    /// Actions that are running or queued.
    pub active_mutations: usize,
    /// Requests to end the session that are waiting behind them.
    pub pending_ends: usize,
    pub last_cleanup_reason: Option<&'static str>,
}

/// A session that owns the desktop.
#[derive(Default)]
pub(crate) struct OpenSession {
    binding: Option<Binding>,
    hold: Hold,
    /// When the hold began; `None` during an action.
    pub idle_since: Option<Duration>,
}

impl OpenSession {
    pub(crate) fn approved_reference(&self) -> Option<&str> {
        self.binding.as_ref()?.approved_reference()
    }

    pub(crate) fn hold(&self, settings: &Settings) -> Duration {
        self.hold.length(settings)
    }

    pub(crate) fn closes_at(&self, settings: &Settings) -> Option<Duration> {
        Some(self.idle_since? + self.hold(settings))
    }
}
