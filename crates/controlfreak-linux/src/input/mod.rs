//! The pointer and the keyboard, by XTEST.

mod aids;
mod keyboard;
mod keysyms;
mod layout;
mod method;
mod recipient;
mod remap;
mod repairs;
mod spares;
mod xtest;

use std::sync::Arc;
use std::time::Duration;

use controlfreak_core::backend::{
    Control, Delivery, Device, Grab, HeldControl, HeldKind, Input, InputEvent, Keyboard,
    MouseButton, WHEEL_NOTCH, WindowFacts,
};
use controlfreak_core::geometry::Point;
use controlfreak_core::{Clearance, Error, Result};
use controlfreak_helper::Guardian;
use x11rb::protocol::xproto::{ConnectionExt as _, KeyButMask, Keycode};
use xkeysym::Keysym;

use self::keyboard::X11Keyboard;
use self::repairs::Repairs;
pub(crate) use self::repairs::run_guardian;
use self::xtest::{Devices, Fake, Switch};
use crate::grabs::GrabProbe;
use crate::indicator::Bar;
use crate::patience::poll_until;
use crate::watcher::Watcher;
use crate::x11::{Link, Query};

/// A window manager freezes a device while it looks at a click, and later events queue behind it.
const THAW_TIMEOUT: Duration = Duration::from_secs(1);
/// A pointer that has not arrived by then is confined, or has been moved on.
const ARRIVAL_TIMEOUT: Duration = Duration::from_millis(100);

pub(crate) struct X11Input {
    link: Arc<Link>,
    watcher: Watcher,
    bar: Bar,
    devices: Devices,
    guardian: Guardian<Repairs>,
    grabs: GrabProbe,
}

impl X11Input {
    pub(crate) fn new(
        link: Arc<Link>,
        watcher: Watcher,
        bar: Bar,
        grabs: GrabProbe,
    ) -> Result<Self> {
        let (devices, guardian) =
            (Devices::find(&link)?, Guardian::new(crate::launcher::launcher()));
        Ok(Self { link, watcher, bar, devices, guardian, grabs })
    }

    /// Every key and button that is down.
    fn down(&self) -> Result<Vec<Switch>> {
        let (keys, pointer) = (self.link.query_keymap(), self.link.query_pointer(self.link.root));
        let (keys, pointer) = (keys.answer()?.keys, pointer.answer()?.mask);
        let is_down = |keycode: &Keycode| keys[usize::from(keycode / 8)] & 1 << (keycode % 8) != 0;
        let mut down: Vec<_> = (0..=Keycode::MAX).filter(is_down).map(Switch::Key).collect();
        for (logical, mask) in
            (1..).zip([KeyButMask::BUTTON1, KeyButMask::BUTTON2, KeyButMask::BUTTON3])
        {
            if pointer.contains(mask) {
                down.push(
                    self.devices
                        .buttons(&self.link)?
                        .giving(logical)
                        .unwrap_or(Switch::Button(logical)),
                );
            }
        }
        Ok(down)
    }

    fn kind(&self, switch: Switch) -> Result<HeldKind> {
        let Switch::Key(keycode) = switch else { return Ok(HeldKind::Button) };
        let keysyms = self.link.get_keyboard_mapping(keycode, 1).answer()?.keysyms;
        let is_modifier =
            keysyms.first().is_some_and(|&keysym| keysyms::is_modifier(Keysym::new(keysym)));
        Ok(if is_modifier { HeldKind::Modifier } else { HeldKind::Key })
    }

    /// Turns the keyboard's aids off if `fakes` press a key, and returns those to turn on again.
    fn suspend_aids(&self, fakes: &[Fake]) -> Result<u32> {
        let Some(last_key) = fakes.iter().rev().find_map(|fake| fake.pressed_key()) else {
            return Ok(0);
        };
        let aids::Obstacles { users, ours } = aids::obstacles(&self.link, self.devices, last_key)?;
        if users != 0 {
            self.guardian.update(|repairs| repairs.aids = users)?;
        }
        aids::set(&self.link, users | ours, false)?;
        Ok(users)
    }

    fn resume_aids(&self, aids: u32) -> Result<()> {
        if aids == 0 {
            return Ok(());
        }
        aids::set(&self.link, aids, true)?;
        self.guardian.update(|repairs| repairs.aids = 0)
    }

    fn await_release(&self, controls: &[Control]) -> Result<bool> {
        let all_up = || Ok(!self.down()?.into_iter().any(|down| controls.contains(&down.into())));
        Ok(controls.is_empty() || poll_until(THAW_TIMEOUT, all_up)?)
    }

    /// Waits for a frozen device, so that the next check does not take our input for the user's.
    fn await_effect(&self, events: &[InputEvent]) -> Result<()> {
        let (mut released, mut destination) = (Vec::new(), None);
        for &event in events {
            match event {
                InputEvent::Press(control) => released.retain(|&other| other != control),
                InputEvent::Release(control) => released.push(control),
                InputEvent::Move(point) => destination = Some(point),
                InputEvent::Wheel(..) => {}
            }
        }
        self.await_release(&released)?;
        if matches!(events.last(), Some(InputEvent::Wheel(..))) {
            poll_until(ARRIVAL_TIMEOUT, || Ok(self.grab(Device::Pointer)? == Grab::Free))?;
        }
        if let Some(destination) = destination {
            poll_until(ARRIVAL_TIMEOUT, || Ok(self.pointer()? == destination))?;
        }
        Ok(())
    }
}

impl Input for X11Input {
    fn pointer(&self) -> Result<Point> {
        let pointer = self.link.query_pointer(self.link.root).answer()?;
        Ok(Point::new(pointer.root_x.into(), pointer.root_y.into()))
    }

    fn button(&self, button: MouseButton) -> Result<Control> {
        self.devices.buttons(&self.link)?.for_button(button).map(Control::from)
    }

    fn wheel_resolution(&self) -> i32 {
        WHEEL_NOTCH
    }

    fn keyboard(&self, window: Option<&WindowFacts>) -> Result<Box<dyn Keyboard + '_>> {
        Ok(Box::new(X11Keyboard::new(self, window)))
    }

    fn held(&self, also: &[Control]) -> Result<Vec<HeldControl>> {
        let mut held = Vec::new();
        for switch in self.down()? {
            let (control, kind) = (switch.into(), self.kind(switch)?);
            if kind != HeldKind::Key || also.contains(&control) {
                held.push(HeldControl { control, kind });
            }
        }
        Ok(held)
    }

    fn grab(&self, device: Device) -> Result<Grab> {
        let grabbed = self.grabs.is_grabbed(device)?;
        Ok(if grabbed { Grab::Held { process_id: None } } else { Grab::Free })
    }

    fn entrust(&self, controls: &[Control]) -> Result<()> {
        self.guardian.update(|repairs| controls.clone_into(&mut repairs.held))
    }

    fn send(&self, _: &Clearance<'_>, events: &[InputEvent]) -> Delivery {
        let prepared = Fake::plan(&self.link, self.devices, events)
            .and_then(|fakes| Ok((self.suspend_aids(&fakes)?, fakes)));
        let (aids, fakes) = match prepared {
            Ok(prepared) => prepared,
            Err(cause) => return Delivery::Partial { accepted: 0, cause },
        };

        let outcome = if self.bar.watches_any(fakes.iter().filter_map(|fake| fake.pressed_key())) {
            self.bar.unwatched(|link| xtest::send(link, &fakes))
        } else {
            xtest::send_unbroken(&self.link, &fakes)
        };
        outcome
            .and_then(|()| self.await_effect(events))
            .and(self.resume_aids(aids))
            .map_or_else(Delivery::Unknown, |()| Delivery::Complete)
    }

    fn release(&self, controls: &[Control]) -> Result<()> {
        repairs::release(&self.link, controls)?;
        let all_up = self.await_release(controls)?;
        all_up
            .then_some(())
            .ok_or_else(|| Error::platform("Releasing input", "a key or button is still down"))
    }
}
