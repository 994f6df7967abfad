//! Scales, encodes and compares screen pixels.
#![forbid(unsafe_code)]

mod frame;

pub use frame::{Area, BYTES_PER_PIXEL, Frame, Rgb};
