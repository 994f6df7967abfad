//! Sending input.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Keyboard, WindowFacts};
use crate::geometry::Point;
use crate::{Clearance, Error, Result};

/// The wheel distance of one notch.
pub const WHEEL_NOTCH: i32 = 120;

/// Drives the pointer and the keyboard.
pub trait Input: Send + Sync {
    /// Where the pointer is.
    fn pointer(&self) -> Result<Point>;

    /// The control that applications take as `button`, also when the user has swapped buttons.
    fn button(&self, button: MouseButton) -> Result<Control>;

    /// The smallest wheel distance that can be sent: 1, or [`WHEEL_NOTCH`].
    fn wheel_resolution(&self) -> i32;

    /// The keyboard as `window` sees it, for the length of one action.
    fn keyboard(&self, window: Option<&WindowFacts>) -> Result<Box<dyn Keyboard + '_>>;

    /// Every modifier and mouse button that is down, whoever holds it, and those of `also` that are.
    fn held(&self, also: &[Control]) -> Result<Vec<HeldControl>>;

    /// Whether some client has taken all of a device's input. Asking disturbs nobody.
    fn grab(&self, device: Device) -> Result<Grab>;

    /// Tells the guardian what to release if this process dies, replacing what it was last told.
    /// Fails if no guardian is running and none can be started.
    fn entrust(&self, controls: &[Control]) -> Result<()>;

    /// Sends `events` with no other input between them, and returns once the system has taken them,
    /// so that [`Input::pointer`] and [`Input::held`] show their effect.
    fn send(&self, clearance: &Clearance<'_>, events: &[InputEvent]) -> Delivery;

    /// Releases `controls`, in order. This alone needs no clearance. `Ok` means that all are up.
    fn release(&self, controls: &[Control]) -> Result<()>;
}

/// A key or a mouse button, in the backend's own encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Control(pub u32);

/// One event, as the system counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputEvent {
    /// Puts the pointer on exactly this pixel.
    Move(Point),
    /// Puts a key or button down.
    Press(Control),
    /// Lets a key or button up.
    Release(Control),
    /// Turns a wheel by at most one notch; positive is up or right.
    Wheel(Axis, i32),
}

/// A wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Axis {
    Vertical,
    Horizontal,
}

/// What became of a batch.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    /// The system took every event.
    Complete,
    /// The system took the first `accepted` events, perhaps none, and surely no others.
    Partial {
        /// How many events it took.
        accepted: usize,
        /// Why it took no more.
        cause: Error,
    },
    /// The system may have taken any number of the events.
    Unknown(Error),
}

/// A mouse button, as applications see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum MouseButton {
    #[default]
    Left,
    Right,
    Middle,
}

/// A control that is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldControl {
    /// Equal to the value that would be used to press it.
    pub control: Control,
    /// What sort of control it is.
    pub kind: HeldKind,
}

/// The sorts of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeldKind {
    /// Ctrl, Alt, AltGr, Shift or Win, on either side. Lock keys are not modifiers.
    Modifier,
    /// Any other key.
    Key,
    /// A mouse button.
    Button,
}

/// An input device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Device {
    Keyboard,
    Pointer,
}

/// Who receives a device's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grab {
    /// The window in front, or the one under the pointer.
    Free,
    /// One client, wherever the input is aimed.
    Held {
        /// That client's process, where the system tells.
        process_id: Option<u32>,
    },
}
