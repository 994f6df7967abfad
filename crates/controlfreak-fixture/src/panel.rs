//! The protocol of the panel: one application, written once in each toolkit, that shows the
//! controls that it is told to and reports what the pointer does to them.
//!
//! It reads one [`Scene`] a line, as JSON, and writes one [`Report`] a line. It exits when its input
//! closes. Lengths are logical pixels. The Win32 one is `form panel`; the others are in `panel/`.

use controlfreak_core::geometry::Rect;
use serde::{Deserialize, Serialize};

/// The window's title.
pub const TITLE: &str = "Test panel";

/// The least size of the window's content.
pub const SIZE: (u32, u32) = (620, 420);

/// The side of the square at the content's top left corner that has the scene's `stamp`.
pub const STAMP_SIZE: u32 = 8;

/// All that the window shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    /// Parents come before their children. A control lives for as long as scenes have its `id`.
    pub controls: Vec<Control>,
    /// The control that has the keyboard's focus.
    pub focus: Option<String>,
    /// Whether the scene is held back until the pointer moves in the window.
    pub on_hover: bool,
    /// A colour that is painted with the scene, so that a test sees when that is on the screen.
    pub stamp: [u8; 3],
}

/// One of the toolkit's own controls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Control {
    /// Its name in reports. Its `parent` and `kind` never change.
    pub id: String,
    /// The control that it is in, or else it is in the window.
    pub parent: Option<String>,
    /// What it is.
    pub kind: Kind,
    /// Its label or its value.
    pub text: String,
    /// Where it is in its parent.
    pub bounds: Rect,
    /// How far a pane is scrolled.
    pub scroll: i32,
}

/// A kind of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A push button.
    Button,
    /// Plain text.
    Label,
    /// A text field of one line.
    Field,
    /// An invisible container, such as a row.
    Group,
    /// A container that clips and scrolls. Its content is 2,000 high.
    Pane,
    /// An opaque container above the other controls.
    Overlay,
    /// Something that moves by itself.
    Animation,
}

/// What the application says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Report {
    /// It has taken in a scene.
    Accepted,
    /// The left button went down.
    Press {
        /// The control that the toolkit gave it to, if any.
        id: Option<String>,
        /// The stamp of the scene at that time.
        stamp: [u8; 3],
    },
    /// The toolkit takes the last press for the second or third of a series. Only GTK and browsers
    /// count to three.
    Repeat {
        /// Which one.
        count: u8,
    },
    /// The left button went up.
    Release,
    /// The wheel turned.
    Wheel {
        /// How far down, in the toolkit's own unit.
        distance: i32,
    },
}
