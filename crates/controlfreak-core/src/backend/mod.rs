//! What a platform provides. A backend reports facts and performs primitives; it never decides.
//!
//! # Coordinates
//!
//! Points and bounds are on the virtual desktop, whose origin may be negative, in the units in which
//! the system places the pointer. On Win32 and X11 a unit is a physical pixel. Where it is not,
//! [`Screen::frame_size`] says how many pixels a capture has, and core maps between the two.
//!
//! # Facts that may be unknown
//!
//! An `Option<bool>` is a check that some systems never answer. `None` passes as long as the system
//! has never answered it; once it has, `None` refuses. So report `None` for a failed query, and
//! never guess.
//!
//! # Threads and failures
//!
//! Any method may be called from any thread, while others are running. Those that take a
//! [`Clearance`] are called from one thread only. An `Err` means that nothing was changed, unless
//! the method says otherwise.

mod accessibility;
mod addressed_input;
mod clearance;
mod desktops;
mod input;
mod key;
mod keyboard;
mod passive_focus;
mod programs;
mod recognizer;
mod role;
mod safeguards;
mod screen;
mod search;
mod seat;
mod span;
mod states;
mod test_window;
mod text_style;
mod user;
mod whole_text;
mod windows;

use std::sync::Arc;

pub(crate) use accessibility::stale;
pub use accessibility::{
    Accessibility, Children, ClosedOption, ElementCommand, FieldValue, HitTest, Host,
    INSPECTED_CHARACTERS, Inspection, LISTED_CHARACTERS, Node, NodeId, Page, Timeouts, Toolkit,
    Verb, ambiguous_option, gone, is_mask,
};
pub use addressed_input::{AddressedClick, AddressedInput, AddressedKeys};
pub use clearance::Clearance;
pub use desktops::{DesktopList, Direction, SwitchMethod, VirtualDesktop, VirtualDesktops};
pub use input::{
    Axis, DRAG_RETURN_TIME, Delivery, Device, DoubleClick, Grab, GuardedEvents, HeldInput,
    HeldKind, Input, InputCode, InputEvent, MouseButton, WHEEL_NOTCH, WheelPlace, await_release,
    released_by,
};
pub use key::{Key, Modifier, NamedKey};
pub use keyboard::{Keyboard, Keymap, Keys, Keystroke, Pace, StagedKeys, Staging};
pub use passive_focus::PassiveFocus;
pub use programs::{Installed, Launch, Programs};
pub use recognizer::{Doubt, Ink, InkFinder, Recognition, TextLine, TextRecognizer, Word};
pub use role::Role;
pub use safeguards::{
    DesktopLock, ESCAPE_HOLD, Glow, GlowHealth, GlowLevel, Ownership, StopBar, StopKey,
};
pub use screen::{Display, RepaintWatch, Sample, Screen, Surface};
pub use search::{Route, Sought};
pub use seat::{Integrity, Privilege, Seat, SeatConditions};
pub use span::{Span, number_text, parse_number};
pub use states::{State, States};
pub use test_window::{TestWindowEvent, TestWindowSpec};
pub use text_style::TextStyle;
pub use user::{MOST_KEYS_AT_RISK, PressLimit, UserPresses};
pub use whole_text::{
    CellArea, Gap, Grid, MOST_CHARACTERS, Piece, WholeText, byte_at_utf16, end_of_screen, too_long,
};
pub use windows::{
    Activation, ActivationRequest, Blocker, Placement, PlacementRequest, Process, ShellPart,
    WindowFacts, WindowHandle, WindowRole, WindowState, Windows,
};

use crate::Result;
use crate::time::Clock;

/// An operating system. Nothing but [`Platform::connect`] touches the desktop.
pub trait Platform: Send + Sync {
    /// `win32`, `x11` or `gnome`.
    fn name(&self) -> &'static str;

    /// A clock that counts time spent suspended.
    fn clock(&self) -> Arc<dyn Clock>;

    /// The rights that this process runs with.
    fn privilege(&self) -> Result<Privilege>;

    /// What the system knows about running and installed programs. This call does no work.
    fn programs(&self) -> Arc<dyn Programs>;

    /// Connects to the desktop and starts telling `listener` what happens on it.
    ///
    /// The error says what is missing and how to mend it. A later call may succeed.
    fn connect(&self, listener: Listener) -> Result<Desktop>;
}

/// A connected desktop. Dropping it ends its threads and helpers.
#[expect(missing_docs, reason = "each field is its trait")]
pub struct Desktop {
    pub screen: Box<dyn Screen>,
    pub windows: Box<dyn Windows>,
    pub input: Box<dyn Input>,
    pub desktops: Box<dyn VirtualDesktops>,
    pub seat: Box<dyn Seat>,
    pub lock: Box<dyn DesktopLock>,
    pub glow: Box<dyn Glow>,
    pub bar: Box<dyn StopBar>,
}

/// Hears [`DesktopEvent`]s, on any thread. It returns at once and calls nothing that blocks.
pub type Listener = Arc<dyn Fn(DesktopEvent) + Send + Sync>;

/// Something that happened on the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DesktopEvent {
    /// A window was destroyed, so its handle may soon name another.
    WindowDestroyed(WindowHandle),
    /// A top-level window appeared, went, was renamed or took the foreground.
    WindowsChanged,
    /// Another desktop, virtual or secure, came to the front.
    DesktopSwitched,
    /// The display server has gone, and every window with it.
    DisplayLost,
    /// The person at the desk used the [`StopKey`] while the bar was showing.
    EscapePressed,
}
