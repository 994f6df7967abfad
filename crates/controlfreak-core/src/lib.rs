//! Every rule of ControlFreak, free of operating-system calls.
//!
//! A platform fills the traits in [`backend`], which report facts and perform primitives. All
//! decisions are made here, once, for every platform; [`engine::Engine`] is the way in.
//!
//! A module imports only from the layers below its own. ARCHITECTURE.md lists the layers, and
//! `cargo xtask check` holds the code to that list.
#![forbid(unsafe_code)]

pub mod backend;
pub mod elements;
pub mod engine;
pub mod error;
pub mod geometry;
pub mod indicator;
pub mod input;
pub mod report;
pub mod request;
pub mod text;
pub mod time;

mod act;
mod call;
mod connection;
mod displays;
mod gate;
mod ids;
mod observe;
mod seat;
mod session;
mod stop;
mod store;
mod targets;
mod task;

pub use error::{Error, ErrorCode, Result};

/// The same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
