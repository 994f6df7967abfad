//! What the server and the glow's helper say to each other.

use controlfreak_core::backend::GlowLevel;
use controlfreak_core::indicator::Palette;
use serde::{Deserialize, Serialize};

/// How the glow should look from now on.
#[derive(Serialize, Deserialize)]
pub(super) struct GlowRequest {
    /// `None` lets it fade.
    pub(super) level: Option<GlowLevel>,
    pub(super) palette: Palette,
}

/// The answer to a [`GlowRequest`], once that is on screen: why the edge is narrow, if it is.
pub(super) type NarrowReason = Option<String>;
