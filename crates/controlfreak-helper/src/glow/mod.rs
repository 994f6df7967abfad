//! The glow, drawn by a helper and kept alive by the server.

mod log;
mod painter;
mod request;
mod supervisor;

pub use painter::{Painter, Scene, Waker, serve_glow};
pub use supervisor::SupervisedGlow;
