//! What the fixture can be told.

use std::path::PathBuf;

use controlfreak_core::geometry::{Point, Rect};
use controlfreak_pixels::Rgb;
use serde::{Deserialize, Serialize};

/// Where in its client area a window has its text field: an `EDIT` control on Windows.
pub const FIELD: Rect = Rect::new(20, 20, 260, 60);

/// The colours of [`Look::Markers`]: top left, top right, bottom left, bottom right.
pub const MARKERS: [Rgb; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 0, 255]];

/// The edge of a marker.
pub const MARKER_SIZE: u32 = 16;

/// The menu's items, which are equally high.
pub const MENU_ITEMS: [&str; 3] = ["First", "Second", "Third"];

/// One of the fixture's top-level windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pane {
    /// The window that scenarios aim at.
    Main,
    /// An unowned window, to cover [`Pane::Main`] or take its focus.
    Rival,
    /// A modal dialog of [`Pane::Main`].
    Dialog,
    /// A modal dialog of [`Pane::Dialog`].
    InnerDialog,
}

impl Pane {
    /// The window that owns this one.
    pub fn owner(self) -> Option<Self> {
        match self {
            Self::Main | Self::Rival => None,
            Self::Dialog => Some(Self::Main),
            Self::InnerDialog => Some(Self::Dialog),
        }
    }

    /// Its background until it is painted.
    pub fn colour(self) -> Rgb {
        match self {
            Self::Main => [240, 230, 200],
            Self::Rival => [200, 120, 120],
            Self::Dialog => [170, 210, 170],
            Self::InnerDialog => [170, 180, 230],
        }
    }

    /// Its usual title and place. Each lies partly over the one before it in the list.
    pub fn spec(self) -> Spec {
        let (title, bounds) = match self {
            Self::Main => ("Fixture", Rect::new(100, 100, 600, 400)),
            Self::Rival => ("Rival", Rect::new(450, 330, 400, 300)),
            Self::Dialog => ("Question", Rect::new(500, 250, 360, 200)),
            Self::InnerDialog => ("Confirmation", Rect::new(620, 360, 320, 160)),
        };
        Spec { title: title.into(), bounds, has_frame: true, has_field: true, is_topmost: false }
    }
}

/// How to open a window.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spec {
    /// Its caption.
    pub title: String,
    /// Its client area, on the screen.
    pub bounds: Rect,
    /// Whether it has a title bar and borders.
    pub has_frame: bool,
    /// Whether it has a text [`FIELD`].
    pub has_field: bool,
    /// Whether it stays above the window that has the focus.
    pub is_topmost: bool,
}

/// An order. Each is answered with [`Message::Done`](crate::Message::Done), after all the input
/// that came before it has been reported.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// Does nothing, for the sake of the answer.
    Report,
    /// Opens a window, in front.
    Open(Pane, Spec),
    /// Opens this many small windows that do nothing, titled from `Crowd 001` on.
    Crowd(usize),
    /// Destroys a window.
    Close(Pane),
    /// Gives a window's client area a new place and size.
    Move(Pane, Rect),
    /// Takes the foreground.
    Focus(Pane),
    /// Minimizes a window.
    Minimize(Pane),
    /// Changes a caption.
    Retitle(Pane, String),
    /// Empties a window's field.
    Erase(Pane),
    /// Opens a menu of [`MENU_ITEMS`] with its corner at this point of [`Pane::Main`]'s client area.
    OpenMenu(Point),
    /// Repaints [`Pane::Main`].
    Paint(Look),
    /// Paints a part of [`Pane::Main`].
    Patch(Rect, Rgb),
    /// Takes this many milliseconds over each key.
    Slow(u64),
    /// Stops handling events until [`Command::Resume`].
    Hang,
    /// Ends a hang.
    Resume,
    /// Exits without a word.
    Crash,
    /// Swaps the left and right mouse buttons for the whole desktop.
    SwapButtons(bool),
    /// Obeys after this many milliseconds.
    After(u64, Vec<Command>),
    /// Obeys each in turn for ever, this many milliseconds apart: a caret, or an animation.
    Cycle(u64, Vec<Command>),
    /// Obeys once, when the trigger is next met.
    On(Trigger, Vec<Command>),
}

/// Input that sets off a [`Command::On`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Trigger {
    /// The pointer moves.
    Motion,
    /// A mouse button goes down.
    Press,
    /// A mouse button comes up.
    Click,
    /// This many keys have gone down.
    Keys(u32),
}

/// What a window shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Look {
    /// One colour.
    Plain(Rgb),
    /// One of the [`MARKERS`] in each corner.
    Markers,
    /// Pixels that no codec can shrink.
    Noise,
    /// A PNG file, unscaled, from the top left corner.
    Picture(PathBuf),
}
