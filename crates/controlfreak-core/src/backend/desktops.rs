//! Virtual desktops.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Clearance, Key, WindowHandle};
use crate::Result;

/// Sees and switches virtual desktops.
pub trait VirtualDesktops: Send + Sync {
    /// The desktops that can be discovered; none where the system reports none.
    fn list(&self) -> Result<DesktopList>;

    /// For each window, the id of its desktop; `None` if it is on all of them, or if that is unknown.
    fn desktops_of(&self, windows: &[WindowHandle]) -> Result<Vec<Option<String>>>;

    /// How this system moves one desktop in `direction`.
    fn switch_method(&self, direction: Direction) -> SwitchMethod;

    /// Asks for the desktop with this id and returns at once; core watches [`Self::list`] for the
    /// switch. Called only where [`Self::switch_method`] is [`SwitchMethod::Request`].
    fn request(&self, id: Clearance<'_, &str>) -> Result<()>;
}

/// The virtual desktops.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DesktopList {
    /// From left to right, if `order_available`.
    pub desktops: Vec<VirtualDesktop>,
    /// Whether desktops without windows are listed.
    pub includes_empty_desktops: bool,
    /// Whether the order is the system's.
    pub order_available: bool,
}

/// One virtual desktop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VirtualDesktop {
    /// The system's identifier.
    pub id: String,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Whether it is the one on show.
    pub is_current: bool,
}

/// A way along the row of desktops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum Direction {
    Left,
    Right,
}

/// How a system switches desktops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SwitchMethod {
    /// By [`VirtualDesktops::request`].
    Request,
    /// By this shortcut.
    Chord(Vec<Key>),
}
