//! Optical character recognition.

use controlfreak_pixels::Frame;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::geometry::Rect;

/// An OCR engine. It loads nothing until it is first used.
pub trait TextRecognizer: Send + Sync {
    /// Reads `frame`, in the BCP-47 `language` or the engine's default.
    ///
    /// Gives up with any error soon after `cancelled` turns true. `ocr_unavailable` says what to
    /// install.
    fn recognize(
        &self,
        frame: &Frame,
        language: Option<&str>,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Recognition>;
}

/// The text in a frame. Bounds are measured from the frame's top left corner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recognition {
    /// `system` or `portable`.
    pub engine: String,
    /// The language that was read, where the engine reads just one.
    pub language: Option<String>,
    /// In reading order.
    pub lines: Vec<TextLine>,
}

/// A line of text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextLine {
    /// The words, with the spaces that the script puts between them.
    pub text: String,
    /// Encloses the words.
    pub bounds: Rect,
    /// In reading order.
    pub words: Vec<Word>,
}

/// A word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    /// Its characters.
    pub text: String,
    /// Encloses its ink.
    pub bounds: Rect,
}
