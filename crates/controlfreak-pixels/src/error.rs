//! The error of scaling and encoding.

use std::fmt::Display;

/// Why there is no image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    /// The frame has no pixels.
    #[error("the frame has no pixels")]
    Empty,
    /// Not even one pixel fits.
    #[error("no image fits in {0} bytes")]
    NoRoom(usize),
    /// A scaler or an encoder refused the frame.
    #[error("{0}")]
    Codec(String),
}

impl EncodeError {
    pub(crate) fn codec(cause: impl Display) -> Self {
        Self::Codec(cause.to_string())
    }
}
