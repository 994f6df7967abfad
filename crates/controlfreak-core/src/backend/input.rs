//! Sending input.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    AddressedInput, Clearance, Key, Keyboard, Keymap, Keystroke, Pace, PassiveFocus, PressLimit,
    UserPresses, WindowFacts, WindowHandle,
};
use crate::geometry::Point;
use crate::time::{Clock, try_wait_until};
use crate::{Error, Result};

/// The wheel distance of one notch.
pub const WHEEL_NOTCH: i32 = 120;

/// The time that an application gets to follow the pointer back, before a drag that ended early
/// lets go.
pub const DRAG_RETURN_TIME: Duration = Duration::from_millis(50);

/// How long a release may take to show. X11: a window manager freezes a device while it looks at a
/// click, and later events queue behind that.
const RELEASE_LIMIT: Duration = Duration::from_secs(1);

/// Drives the pointer and the keyboard.
///
/// In the methods that take a `window`, it is the one that the keys are for. Windows gives each
/// thread its own layout, and each control its own speed.
pub trait Input: Send + Sync {
    /// Where the pointer is.
    fn pointer(&self) -> Result<Point>;

    /// The code that applications take as `button`, also when the user has swapped buttons.
    fn button(&self, button: MouseButton) -> Result<InputCode>;

    /// The smallest wheel distance that can be sent: 1, or [`WHEEL_NOTCH`].
    fn wheel_resolution(&self) -> i32;

    /// The system's settings for a double click.
    fn double_click(&self) -> Result<DoubleClick>;

    /// Whether a browser's engine may be what draws `window` at `point`.
    fn is_browser_at(&self, window: &WindowFacts, point: Point) -> bool;

    /// Whether the application miscounts wheel notches that arrive together.
    fn miscounts_notches_at(&self, window: &WindowFacts, point: Point) -> bool {
        self.is_browser_at(window, point)
    }

    /// Gets the window ready to count every turn of the wheel. It scrolls nothing.
    fn prepare_wheel(&self, _place: Clearance<'_, WheelPlace>) -> Result<()> {
        Ok(())
    }

    /// Whether the arrow keys are moving or resizing the window in front, as after Alt+F7.
    fn is_moving_window(&self) -> Result<bool> {
        Ok(false)
    }

    /// Whether [`Input::prepare_wheel`] does anything. Its clearance takes a check.
    fn prepares_wheel(&self) -> bool {
        false
    }

    /// Waits up to `timeout` while the application of `window` has work in hand, such as the
    /// pointer's last move and its painting. With a `point`, it is the part that is drawn there,
    /// and a pointer that is on it may be moved within that pixel.
    ///
    /// Says whether it is idle, or `None` if that cannot be told. Work that waits for a timer is not
    /// seen.
    fn await_reaction(
        &self,
        window: &WindowFacts,
        point: Option<Point>,
        timeout: Duration,
    ) -> Option<bool>;

    /// How to press each of `keys` in the active layout, without changing anything. On a layout
    /// without Latin letters, a Latin letter is the key that shortcuts use for it.
    ///
    /// `None` stands for a key that the layout lacks and [`Keyboard::stage`] can add, such as F20
    /// on X11. A key that cannot be pressed at all is `invalid_arguments`.
    fn find_keys(&self, window: &WindowFacts, keys: &[Key]) -> Result<Vec<Option<Keystroke>>>;

    /// What the keys of a real keyboard type in the active layout, without changing anything.
    fn keymap(&self, window: &WindowFacts) -> Result<Keymap>;

    /// How fast the focused control can take text. Asked before each batch, as Tab moves the focus.
    fn pace(&self, window: &WindowFacts) -> Result<Pace>;

    /// Whether keys that a window has not read yet may be lost when it loses the foreground.
    fn may_drop_unread_keys(&self) -> bool {
        false
    }

    /// The keyboard, for the length of one chord or text. Nothing is changed yet.
    fn keyboard(&self) -> Result<Box<dyn Keyboard + '_>>;

    /// `None` where input cannot be addressed to a window, or that would disturb the user's own.
    fn addressed_input(&self) -> Result<Option<Box<dyn AddressedInput + '_>>> {
        Ok(None)
    }

    /// `None` where none can be lent to `window`. Nothing is changed yet.
    fn passive_focus(&self, _window: WindowHandle) -> Option<Box<dyn PassiveFocus + '_>> {
        None
    }

    /// Every modifier and mouse button that is down, whoever holds it, and those of `also` that are.
    fn held(&self, also: &[InputCode]) -> Result<Vec<HeldInput>>;

    /// What anybody but this server has pressed, as far as it has been heard of.
    fn user_presses(&self) -> UserPresses;

    /// The time since the last input of any kind, ours too, where the system tells. It is all that
    /// is known of the time before the bar showed.
    fn idle_time(&self) -> Option<Duration>;

    /// Whether some client has taken all of a device's input. Asking disturbs nobody.
    fn grab(&self, device: Device) -> Result<Grab>;

    /// Has `codes` released if this process dies, in place of those of the previous call. How is up
    /// to the backend: a guardian process, or a compositor that sees the connection close. Core
    /// calls it before a batch presses anything, and sends nothing if it fails.
    fn set_crash_cleanup(&self, codes: &[InputCode]) -> Result<()>;

    /// Sends the events in order, and stops as soon as their guard no longer holds. A button or a
    /// wheel acts at the point of the move before it, wherever the user has taken the pointer.
    ///
    /// It returns once the system has queued them; core waits for [`Input::pointer`] and
    /// [`Input::held`] to show their effect.
    fn send(&self, batch: Clearance<'_, GuardedEvents<'_>>) -> Delivery;

    /// Sends a release of each code, in order, going on past one that fails. It needs no clearance,
    /// because it must work after a stop. Core confirms with [`Input::held`] that they are up.
    fn release(&self, codes: &[InputCode]) -> Result<()>;

    /// Takes the pointer back, for a drag that ended early. Like a release it needs no clearance.
    fn return_pointer(&self, to: Point) -> Result<()>;

    /// Fails if the window that a drag began in has not learnt of its release. The drag is then
    /// cancelled, which is cleanup too.
    fn confirm_drag_ended(&self, _origin: &WindowFacts) -> Result<()> {
        Ok(())
    }

    /// Whether the system says that the last release ended a drag whose item no window took.
    fn was_drop_declined(&self) -> Result<bool> {
        Ok(false)
    }

    /// If this process dies, has the pointer go to `point` [`DRAG_RETURN_TIME`] before the releases
    /// of [`Input::set_crash_cleanup`].
    fn set_crash_return(&self, point: Option<Point>) -> Result<()>;
}

/// Waits for `codes` to read as up, and says whether they all do.
pub fn await_release(input: &dyn Input, clock: &dyn Clock, codes: &[InputCode]) -> Result<bool> {
    let are_up = || Ok(input.held(codes)?.iter().all(|held| !codes.contains(&held.code)));
    Ok(codes.is_empty() || try_wait_until(clock, RELEASE_LIMIT, are_up)?)
}

/// The codes that `events` release and do not press again.
pub fn released_by(events: &[InputEvent]) -> Vec<InputCode> {
    let mut released = Vec::new();
    for event in events {
        match *event {
            InputEvent::Press(code) => released.retain(|&other| other != code),
            InputEvent::Release(code) => released.push(code),
            InputEvent::Move(_) | InputEvent::Wheel(..) => {}
        }
    }
    released
}

/// A key or a mouse button, in the backend's own encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InputCode(pub u32);

/// One event, as the system counts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputEvent {
    /// Puts the pointer on exactly this pixel.
    Move(Point),
    /// Puts a key or button down.
    Press(InputCode),
    /// Lets a key or button up.
    Release(InputCode),
    /// Turns a wheel by at most one notch; positive is up or right.
    Wheel(Axis, i32),
}

/// A batch, and what must stay true for as long as it is being sent.
pub struct GuardedEvents<'a> {
    /// The events.
    pub events: &'a [InputEvent],
    /// The user's presses that stop it, if any do.
    pub limit: Option<PressLimit>,
    /// For keys, the window that must keep the keyboard.
    pub window: Option<WindowFacts>,
}

impl GuardedEvents<'_> {
    /// Whether the user has pressed something that stops the batch.
    pub fn is_interrupted(&self, presses: UserPresses) -> bool {
        self.limit.is_some_and(|limit| limit.is_exceeded(presses))
    }
}

/// Where the wheel is about to turn.
#[derive(Clone, Copy)]
pub struct WheelPlace {
    /// The window.
    pub window: WindowHandle,
    /// Where the pointer is.
    pub point: Point,
}

/// How close two presses must be to make a double click. Zero where the system does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DoubleClick {
    /// The longest time between them.
    pub time: Duration,
    /// The most pixels between them, along either axis.
    pub distance: u32,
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
    /// The guard of [`GuardedEvents`] stopped it after `accepted` events, perhaps none or all.
    Interrupted {
        /// How many events the system took.
        accepted: usize,
        /// How many of their last presses may have come after the interruption.
        presses_at_risk: usize,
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
    Back,
    Forward,
}

/// A key or button that is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldInput {
    /// Equal to the value that would be used to press it.
    pub code: InputCode,
    /// What sort of key or button it is.
    pub kind: HeldKind,
}

/// The sorts of key and button.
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
