//! The glow, drawn by a helper and kept alive by the server.

mod log;
mod painter;
mod supervisor;

use controlfreak_core::backend::GlowLevel;
use controlfreak_core::indicator::Palette;
pub use painter::{Painter, Scene, Waker, serve_glow};
use serde::{Deserialize, Serialize};
pub use supervisor::SupervisedGlow;

/// How the glow should look from now on.
#[derive(Serialize, Deserialize)]
struct Look {
    /// `None` lets it fade.
    level: Option<GlowLevel>,
    palette: Palette,
}

/// The answer to a [`Look`], once that is on screen: why the edge is narrow, if it is.
type NarrowBecause = Option<String>;
