//! The pointer and the keyboard, through `SendInput`.

mod backlog;
mod control;
mod ime;
mod inject;
mod keyboard;
mod keymap;
mod layout;

use controlfreak_core::backend::{
    Control, Delivery, Device, Grab, HeldControl, Input, InputEvent, Integrity, Keyboard,
    MouseButton, WindowFacts,
};
use controlfreak_core::geometry::Point;
use controlfreak_core::{Clearance, Error, Result};
use controlfreak_helper::Guardian;
use serde::{Deserialize, Serialize};
use windows::Win32::Foundation::{POINT, RECT};
use windows::Win32::UI::Input::KeyboardAndMouse::{VK_LBUTTON, VK_MBUTTON, VK_RBUTTON};
use windows::Win32::UI::WindowsAndMessaging::{
    GetClipCursor, GetCursorPos, GetSystemMetrics, SM_SWAPBUTTON,
};

use self::control::{BUTTONS, MODIFIERS, Native};
use self::ime::InputMethod;
use self::inject::EFFECT_TIMEOUT;
use self::keyboard::TargetKeyboard;
use crate::isolation::Isolation;
use crate::launcher;
use crate::sys::{self, failed, poll};

pub(crate) struct InjectedInput {
    guardian: Guardian<Leftovers>,
    isolation: Isolation,
}

/// What the guardian undoes if the server dies.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Leftovers {
    held: Vec<Control>,
    closed_input_methods: Vec<InputMethod>,
}

impl Leftovers {
    pub(crate) fn undo(mut self) {
        // It hears of a whole batch before that is sent, and a stray release can open a menu.
        self.held.retain(|&control| Native::from(control).is_down());
        _ = inject::release(&self.held);
        for method in self.closed_input_methods {
            _ = method.set_open(true);
        }
    }
}

impl InjectedInput {
    pub(crate) fn new(integrity: Integrity) -> Self {
        Self { guardian: Guardian::new(launcher()), isolation: Isolation::new(integrity) }
    }
}

impl Input for InjectedInput {
    fn pointer(&self) -> Result<Point> {
        let mut point = POINT::default();
        // SAFETY: writes one `POINT`.
        unsafe { GetCursorPos(&raw mut point) }.map_err(failed("GetCursorPos"))?;
        Ok(Point::new(point.x, point.y))
    }

    fn button(&self, button: MouseButton) -> Result<Control> {
        // SAFETY: takes no pointer.
        let swapped = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
        Ok(physical_button(button, swapped).into())
    }

    fn wheel_resolution(&self) -> i32 {
        1
    }

    fn keyboard(&self, window: Option<&WindowFacts>) -> Result<Box<dyn Keyboard + '_>> {
        Ok(Box::new(TargetKeyboard::new(window.map(|facts| facts.handle.into()), &self.guardian)))
    }

    fn held(&self, also: &[Control]) -> Result<Vec<HeldControl>> {
        let mut controls = [&MODIFIERS[..], &BUTTONS].concat();
        for control in also.iter().map(|&control| Native::from(control)) {
            if !controls.contains(&control) {
                controls.push(control);
            }
        }
        let down = controls.into_iter().filter(|control| control.is_down());
        Ok(down
            .map(|control| HeldControl { control: control.into(), kind: control.kind() })
            .collect())
    }

    /// Windows has no grabs. A mouse capture reaches other windows only while a button is down.
    fn grab(&self, _: Device) -> Result<Grab> {
        Ok(Grab::Free)
    }

    fn entrust(&self, controls: &[Control]) -> Result<()> {
        self.guardian.update(|leftovers| controls.clone_into(&mut leftovers.held))
    }

    fn send(&self, _: &Clearance<'_>, events: &[InputEvent]) -> Delivery {
        let mut destinations = events.iter().filter_map(|event| match event {
            InputEvent::Move(point) => Some(*point),
            _ => None,
        });
        let reachable = destinations.clone().try_for_each(require_reachable);
        if let Err(cause) = self.isolation.require_passage().and(reachable) {
            return Delivery::Partial { accepted: 0, cause };
        }
        let delivery = inject::send(events);
        if let (Delivery::Complete, Some(last)) = (&delivery, destinations.next_back()) {
            // The user may move it on at once, so arrival is awaited but not required.
            poll(EFFECT_TIMEOUT, || self.pointer().is_ok_and(|pointer| pointer == last));
        }
        delivery
    }

    fn release(&self, controls: &[Control]) -> Result<()> {
        let passage = self.isolation.require_passage();
        inject::release(controls).and(passage)
    }
}

/// `SendInput` names physical buttons, and Windows swaps them afterwards.
fn physical_button(button: MouseButton, swapped: bool) -> Native {
    Native::Button(match (button, swapped) {
        (MouseButton::Left, false) | (MouseButton::Right, true) => VK_LBUTTON,
        (MouseButton::Right, false) | (MouseButton::Left, true) => VK_RBUTTON,
        (MouseButton::Middle, _) => VK_MBUTTON,
    })
}

/// A confined pointer would stop at the edge of its confinement, and click there.
fn require_reachable(point: Point) -> Result<()> {
    let mut allowed = RECT::default();
    // SAFETY: writes one `RECT`.
    unsafe { GetClipCursor(&raw mut allowed) }.map_err(failed("GetClipCursor"))?;
    if sys::rect(allowed).contains(point) {
        return Ok(());
    }
    Err(Error::platform("Moving the pointer", "an application has confined it to another area"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_swapped_buttons_a_left_click_is_sent_from_the_right_button() {
        assert_eq!(physical_button(MouseButton::Left, true), Native::Button(VK_RBUTTON));
        assert_eq!(physical_button(MouseButton::Right, true), Native::Button(VK_LBUTTON));
    }
}
