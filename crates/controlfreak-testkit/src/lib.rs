//! For tests only: the scripted desktop, fixture applications and a client.

mod build;
pub mod paths;
pub mod scripted;
pub mod wine;

pub use build::{WINDOWS_TARGET, cargo};
