//! The tool table. Schemas, `--print-tools` and `docs/tools.md` all come from it.

mod acting;
mod looking;
#[cfg(test)]
mod reference;
mod run;
mod session;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

use controlfreak_core::engine::Engine;
use rmcp::model::ToolAnnotations;

pub(crate) use run::Run;

use crate::operations::Operations;
use crate::transport::Outbox;

/// The tools under their headings, in the order in which they are published.
const GROUPS: [(&str, &[Tool]); 3] =
    [("Looking", looking::TOOLS), ("Acting", acting::TOOLS), ("Session", session::TOOLS)];

/// Everything about one tool.
pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) description: &'static str,
    pub(crate) effect: Effect,
    pub(crate) run: &'static dyn Run,
}

/// What a tool can do to the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Reads the server's own state.
    ReadsServer,
    /// Reads the desktop.
    ReadsDesktop,
    /// Changes the server's own state, no further when it is repeated.
    ControlsServer,
    /// Puts a window or the pointer somewhere, which loses nothing and can be repeated.
    Arranges,
    /// Moves through content, which loses nothing but goes further each time.
    Navigates,
    /// Does whatever the application makes of it.
    Operates,
}

/// What tools run on.
pub(crate) struct Host {
    pub(crate) engine: Arc<Engine>,
    pub(crate) operations: Operations,
    pub(crate) outbox: Outbox,
    pub(crate) instance_id: String,
    pub(crate) started: Instant,
}

pub(crate) fn all() -> impl Iterator<Item = &'static Tool> {
    GROUPS.into_iter().flat_map(|(_, tools)| tools)
}

impl Effect {
    pub(crate) fn is_read_only(self) -> bool {
        matches!(self, Self::ReadsServer | Self::ReadsDesktop)
    }

    pub(crate) fn annotations(self) -> ToolAnnotations {
        ToolAnnotations::new()
            .read_only(self.is_read_only())
            .destructive(self == Self::Operates)
            .idempotent(!matches!(self, Self::Navigates | Self::Operates))
            .open_world(!matches!(self, Self::ReadsServer | Self::ControlsServer))
    }
}
