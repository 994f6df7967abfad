//! Runs work that can hang in a contained copy of the executable.
//!
//! A helper is this executable started as `controlfreak --helper ROLE`. It talks to the server over
//! its standard input and output, and exits when its input closes. Each kind has a half in the
//! server and a loop in the helper:
//!
//! | In the server | In the helper | For |
//! |---|---|---|
//! | [`Helper`] | [`serve`] | requests with a deadline |
//! | [`SupervisedGlow`] | [`serve_glow`] | the glow, through a platform's [`Painter`] |
//! | [`SupervisedAccessibility`] | [`serve_accessibility`] | elements, through a platform's [`Provider`] |
//! | [`Guardian`] | [`guard`] | undoing what a dead server left behind |
#![forbid(unsafe_code)]

mod accessibility;
mod child;
mod glow;
mod guardian;
mod helper;
mod launcher;
mod listings;
mod process;
mod role;
mod wire;

pub use accessibility::{Performed, Provider, SupervisedAccessibility, serve_accessibility};
pub use child::serve;
pub use glow::{Painter, Scene, SupervisedGlow, Waker, serve_glow};
pub use guardian::{Guardian, guard};
pub use helper::{CallError, Helper};
pub use launcher::{Containment, Launcher};
pub use role::Role;
