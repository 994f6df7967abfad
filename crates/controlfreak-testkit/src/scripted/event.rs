//! Input as an application sees it.

use std::time::Duration;

use controlfreak_core::backend::{Axis, HeldKind, Key, MouseButton, NamedKey, WindowHandle};
use controlfreak_core::geometry::Point;

/// What an input code stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressed {
    /// A mouse button.
    Button(MouseButton),
    /// A key.
    Key(Key),
    /// One UTF-16 unit of text.
    Text(u16),
}

/// An input event as an application sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Event {
    Move,
    Down(Pressed),
    Up(Pressed),
    Wheel(Axis, i32),
}

/// One event that arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Received {
    /// What arrived.
    pub event: Event,
    /// The window under the pointer or, for a key, the one in front.
    pub window: Option<WindowHandle>,
    /// Where the pointer was.
    pub pointer: Point,
    /// When it arrived.
    pub at: Duration,
    /// Which [`Call::Send`](super::Call::Send) brought it, counting from 1; `None` for cleanup.
    pub batch: Option<usize>,
}

impl Pressed {
    pub(super) fn kind(self) -> HeldKind {
        use NamedKey::{RightAlt, RightCtrl, RightShift, RightWin};
        match self {
            Self::Button(_) => HeldKind::Button,
            Self::Key(
                Key::Modifier(_) | Key::Named(RightCtrl | RightAlt | RightShift | RightWin),
            ) => HeldKind::Modifier,
            Self::Key(_) | Self::Text(_) => HeldKind::Key,
        }
    }
}
