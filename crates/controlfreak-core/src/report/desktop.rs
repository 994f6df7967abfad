//! Displays, windows and virtual desktops.

use schemars::JsonSchema;
use serde::Serialize;

use crate::backend::Display;
use crate::geometry::Rect;

/// The displays.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DisplayList {
    /// How many there are.
    pub count: usize,
    /// The primary one first.
    pub displays: Vec<Display>,
}

/// A top-level window.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Window {
    /// Its reference, for `target_ref` and `window_id`.
    pub id: String,
    /// Its caption; null if the user has ruled the application out.
    pub title: Option<String>,
    /// Its window class.
    pub class_name: String,
    /// Its process.
    pub process_id: u32,
    /// The file name of its executable.
    pub process_name: String,
    /// Its visible frame on the virtual desktop.
    pub bounds: Rect,
    /// The display that shows most of it.
    pub display_id: Option<String>,
    /// Whether it has the keyboard.
    pub is_foreground: bool,
    /// Whether it is minimized.
    pub is_minimized: bool,
    /// The id of the window that it belongs to.
    pub owner: Option<String>,
    /// What kind of window it is.
    pub kind: WindowKind,
}

published! {
    /// What kind of window something is.
    WindowKind { App, Popup, Shell }
}

/// The windows of the current virtual desktop.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowList {
    /// How many are listed.
    pub count: usize,
    /// The foreground window first, then from front to back.
    pub windows: Vec<Window>,
    /// Whether the hindmost were left out.
    pub truncated: bool,
}

/// The end of a wait for a window.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowMatch {
    /// Whether a window matched.
    pub matched: bool,
    /// Whether the time ran out first.
    pub timed_out: bool,
    /// How long the wait took.
    pub elapsed_ms: u64,
    /// The frontmost match.
    pub window: Option<Window>,
}

/// The virtual desktops.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct VirtualDesktopList {
    /// How many were discovered.
    pub count: usize,
    /// From left to right, if `order_available`.
    pub desktops: Vec<DesktopEntry>,
    /// Whether desktops without windows are listed.
    pub includes_empty_desktops: bool,
    /// Whether the order is the system's.
    pub order_available: bool,
    /// Whether the hindmost windows were left out.
    pub truncated: bool,
}

/// One virtual desktop.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DesktopEntry {
    /// The system's identifier.
    pub id: String,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Whether it is the one on show.
    pub is_current: bool,
    /// Its windows. Those that are on every desktop are listed with the current one.
    pub windows: Vec<Window>,
}
