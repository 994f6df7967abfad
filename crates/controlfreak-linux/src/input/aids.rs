//! The keyboard's accessibility aids, which are made for hands and would garble our keys.

use controlfreak_core::Result;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{self, BoolCtrl, ConnectionExt as _, ID, SetControlsRequest};
use x11rb::protocol::xproto::ModMask;

use crate::x11::{Command, Link, Query};

/// Those that are on, as a mask. Slow Keys and Bounce Keys drop keys, Sticky Keys carries a click's
/// modifier over to the next key, and Mouse Keys makes clicks of the keypad's keys.
pub(super) fn enabled(link: &Link) -> Result<u32> {
    let aids =
        BoolCtrl::SLOW_KEYS | BoolCtrl::BOUNCE_KEYS | BoolCtrl::STICKY_KEYS | BoolCtrl::MOUSE_KEYS;
    Ok((link.xkb_get_controls(ID::USE_CORE_KBD.into()).answer()?.enabled_controls & aids).into())
}

/// Turns `aids` on or off.
pub(super) fn set(link: &Link, aids: u32, on: bool) -> Result<()> {
    if aids == 0 {
        return Ok(());
    }
    let keyboard = ID::USE_CORE_KBD.into();
    let before = link.xkb_get_state(keyboard).answer()?;
    let switch = link.send_trait_request_without_reply(SetControlsRequest {
        device_spec: keyboard,
        affect_enabled_controls: aids.into(),
        enabled_controls: if on { aids.into() } else { BoolCtrl::default() },
        change_controls: xkb::Control::CONTROLS_ENABLED,
        ..SetControlsRequest::default()
    });
    // Turning Sticky Keys off clears every lock, the choice of layout among them.
    let (locks, group, none) = (before.locked_mods, before.locked_group, ModMask::default());
    let relock = link.xkb_latch_lock_state(keyboard, locks, locks, true, group, none, false, 0);
    switch.confirm().and(relock.confirm())
}
