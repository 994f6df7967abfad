//! AccessX, the X server's keyboard aids such as Sticky Keys, which would garble our keys.

use controlfreak_core::Result;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{self, BoolCtrl, ConnectionExt as _, ID, SetControlsRequest};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode, ModMask};
use xkeysym::Keysym;

use super::xtest::Devices;
use crate::x11::{Command, Link, Query};

/// The aids that are on and would garble a batch, as masks. Each keyboard has its own.
pub(super) struct EnabledControls {
    /// Those of the keyboard that was used last.
    pub(super) users: u32,
    /// Those of the XTEST keyboard, which does not hear when the user switches one off by gesture.
    pub(super) ours: u32,
}

/// Slow Keys and Bounce Keys drop keys, Sticky Keys carries a click's modifier over to the next
/// key, and Mouse Keys makes clicks of the keypad's keys. The gestures switch them on when Shift,
/// with no key after it, is held for eight seconds or tapped five times.
pub(super) fn enabled(link: &Link, devices: Devices, last_key: Keycode) -> Result<EnabledControls> {
    let [users, ours] =
        [ID::USE_CORE_KBD.into(), devices.keyboard].map(|it| link.xkb_get_controls(it));
    let (users, ours) = (users.answer()?.enabled_controls, ours.answer()?.enabled_controls);
    let mut controls =
        BoolCtrl::SLOW_KEYS | BoolCtrl::BOUNCE_KEYS | BoolCtrl::STICKY_KEYS | BoolCtrl::MOUSE_KEYS;
    if (users | ours).contains(BoolCtrl::ACCESS_X_KEYS) && is_shift(link, last_key)? {
        controls |= BoolCtrl::ACCESS_X_KEYS;
    }
    Ok(EnabledControls { users: (users & controls).into(), ours: (ours & controls).into() })
}

fn is_shift(link: &Link, key: Keycode) -> Result<bool> {
    let plain = link.get_keyboard_mapping(key, 1).answer()?.keysyms.first().copied();
    Ok(matches!(plain.map(Keysym::new), Some(Keysym::Shift_L | Keysym::Shift_R)))
}

/// Turns `aids` on or off.
pub(super) fn set(link: &Link, controls: u32, on: bool) -> Result<()> {
    if controls == 0 {
        return Ok(());
    }
    let keyboard = ID::USE_CORE_KBD.into();
    let before = link.xkb_get_state(keyboard).answer()?;
    let switch = link.send_trait_request_without_reply(SetControlsRequest {
        device_spec: keyboard,
        affect_enabled_controls: controls.into(),
        enabled_controls: if on { controls.into() } else { BoolCtrl::default() },
        change_controls: xkb::Control::CONTROLS_ENABLED,
        ..SetControlsRequest::default()
    });
    // Turning Sticky Keys off clears every lock, the choice of layout among them.
    let (locks, group, none) = (before.locked_mods, before.locked_group, ModMask::default());
    let relock = link.xkb_latch_lock_state(keyboard, locks, locks, true, group, none, false, 0);
    switch.confirm().and(relock.confirm())
}
