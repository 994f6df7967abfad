//! Every rule of ControlFreak, free of operating-system calls.
//!
//! A platform fills the traits in [`backend`], which report facts and perform primitives. All
//! decisions are made here, once, for every platform.
#![forbid(unsafe_code)]

pub mod backend;
pub mod elements;
pub mod error;
pub mod geometry;
pub mod indicator;
pub mod input;
pub mod report;
pub mod request;
pub mod text;
pub mod time;

mod gate;

pub use error::{Error, ErrorCode, Result};
pub use gate::Clearance;
