//! The keyboard's accessibility aids, which are made for hands.

use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{BoolCtrl, ConnectionExt as _, Control, ID, SetControlsRequest};
use x11rb::protocol::xproto::ModMask;

use super::{device, tap_shift_on_the_users_keyboard};
use crate::keyboard::assert_types;
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    keyboard_aids_change_no_input_and_stay_on,
    an_aid_that_only_the_synthetic_keyboard_has_drops_no_key,
    holding_or_tapping_shift_switches_on_no_aid,
);

fn turn_on(desktop: &Desktop, keyboard: impl Into<u16>, aids: BoolCtrl) {
    desktop.prevent_reuse();
    let connection = desktop.console().connection();
    connection.xkb_use_extension(1, 0).expect("a request").reply().expect("XKB");
    let request = connection.send_trait_request_without_reply(SetControlsRequest {
        device_spec: keyboard.into(),
        affect_enabled_controls: aids,
        enabled_controls: aids,
        change_controls: Control::CONTROLS_ENABLED,
        ..SetControlsRequest::default()
    });
    request.expect("a request").check().expect("the aids");
}

fn enabled(desktop: &Desktop) -> BoolCtrl {
    let request = desktop.console().connection().xkb_get_controls(ID::USE_CORE_KBD.into());
    request.expect("a request").reply().expect("the controls").enabled_controls
}

fn keyboard_aids_change_no_input_and_stay_on(desktop: &Desktop) {
    let aids =
        BoolCtrl::SLOW_KEYS | BoolCtrl::BOUNCE_KEYS | BoolCtrl::STICKY_KEYS | BoolCtrl::MOUSE_KEYS;
    let scene = Scene::new(desktop);
    desktop.console().tap(Keysym::Caps_Lock);
    turn_on(desktop, ID::USE_CORE_KBD, aids);

    assert_types(&scene, "Bookkeeper 1000");
    scene.act("click_mouse", with(scene.spot(), json!({"modifiers": ["ctrl"]}))).completed();
    let press = Event::ButtonDown(MouseButton::Left, SPOT, vec![Modifier::Ctrl]);
    eventually("the click has its modifier", || scene.app.input(Pane::Main).contains(&press));
    assert!(enabled(desktop).contains(aids));
    let state = desktop.console().connection().xkb_get_state(ID::USE_CORE_KBD.into());
    let state = state.expect("a request").reply().expect("the state");
    assert_eq!((state.locked_mods, state.latched_mods), (ModMask::LOCK, ModMask::default()));
}

/// As after the user has switched it off with its gesture, which only their own keyboard hears.
fn an_aid_that_only_the_synthetic_keyboard_has_drops_no_key(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    tap_shift_on_the_users_keyboard(desktop);
    turn_on(desktop, device(desktop, "Virtual core XTEST keyboard"), BoolCtrl::SLOW_KEYS);
    scene.act("type_text", json!({"text": "quick"})).completed();
    assert_eq!(scene.app.pane(Pane::Main).text, "quick");
    tap_shift_on_the_users_keyboard(desktop);
    assert!(!enabled(desktop).contains(BoolCtrl::SLOW_KEYS));
}

/// Five taps are the gesture for Sticky Keys, and a hold of eight seconds that for Slow Keys.
fn holding_or_tapping_shift_switches_on_no_aid(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    turn_on(desktop, ID::USE_CORE_KBD, BoolCtrl::ACCESS_X_KEYS);
    let before = enabled(desktop);
    let path = drag(&scene.spot(), &scene.point(Pane::Main, Point::new(220, 140)));
    scene
        .act("drag_mouse", with(path, json!({"modifiers": ["shift"], "duration_ms": 8200})))
        .completed();
    assert_eq!(enabled(desktop), before);
    for _ in 0..5 {
        scene.press("shift").completed();
    }
    assert_eq!(enabled(desktop), before);
}
