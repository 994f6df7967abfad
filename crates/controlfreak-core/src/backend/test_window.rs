//! The window that `controlfreak doctor --self-test` drives. Each platform shows it, in a process of
//! its own, with its label at the top, its text below that, and nothing in its lower half.

use controlfreak_pixels::Rgb;
use serde::{Deserialize, Serialize};

use crate::geometry::Point;

/// Its caption.
pub const TITLE: &str = "ControlFreak self-test";

/// The words that it shows, to OCR and as an element.
pub const LABEL: &str = "Please keep still for a moment";

/// Its background, in which no two channels could be swapped unnoticed.
pub const BACKGROUND: Rgb = [0xDC, 0xEB, 0xFA];

/// Its width and height at 100%.
pub const SIZE: (u16, u16) = (440, 260);

/// Input that reached it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Received {
    /// A press of the primary button, at this point of the virtual desktop.
    Click(Point),
    /// A change to its text, which is now this.
    Text(String),
}
