//! Scales, encodes and compares screen pixels.
#![forbid(unsafe_code)]

mod compare;
mod encode;
mod frame;
mod jpeg;
mod marker;
mod png;
mod scale;
mod sizing;
mod wire;

pub use compare::{Difference, compare};
pub use encode::{EncodeError, Encoded, encode};
pub use frame::{Area, BYTES_PER_PIXEL, Buffer, Frame, Rgb};
pub use marker::draw_cursor_marker;
pub use sizing::Sizing;
