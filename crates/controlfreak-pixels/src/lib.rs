//! Scales, encodes and compares screen pixels.
#![forbid(unsafe_code)]

mod compare;
mod encode;
mod error;
mod frame;
mod jpeg;
mod marker;
mod png;
mod scale;
mod serialize;
mod sizing;

pub use compare::{Difference, compare};
pub use encode::{Encoded, encode};
pub use error::EncodeError;
pub use frame::{Area, BYTES_PER_PIXEL, Buffer, Frame, Rgb};
pub use marker::draw_cursor_marker;
pub use sizing::Sizing;
