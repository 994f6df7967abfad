//! Other clients that take all of a device's input, as screen lockers do.

use x11rb::protocol::xproto::{
    Allow, ConnectionExt as _, EventMask, GrabMode, GrabStatus, ModMask,
};
use x11rb::{CURRENT_TIME, NONE};

use super::root;
use crate::keyboard::{assert_types, chords};
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    text_is_refused_while_another_client_has_the_keyboard,
    a_click_is_refused_while_another_client_has_the_pointer,
    escape_stops_the_server_while_another_client_has_the_keyboard,
    our_own_escape_stops_nothing_though_a_frozen_keyboard_holds_it_back,
    escape_stops_the_server_while_the_keyboard_is_frozen,
);

const MODE: GrabMode = GrabMode::ASYNC;

fn grab_keyboard(desktop: &Desktop) {
    desktop.prevent_reuse();
    let grab = desktop.console().connection().grab_keyboard(
        false,
        root(desktop),
        CURRENT_TIME,
        MODE,
        MODE,
    );
    assert_eq!(grab.expect("a request").reply().expect("a reply").status, GrabStatus::SUCCESS);
}

fn text_is_refused_while_another_client_has_the_keyboard(desktop: &Desktop) {
    let mut scene = Scene::new(desktop);
    grab_keyboard(desktop);
    assert_eq!(scene.act("type_text", json!({"text": "secret"}))["status"], "not_started");

    let ungrab = desktop.console().connection().ungrab_keyboard(CURRENT_TIME);
    ungrab.expect("a request").check().expect("no grab");
    scene.start_over(Pane::Main);
    assert_types(&scene, "free");
}

fn a_click_is_refused_while_another_client_has_the_pointer(desktop: &Desktop) {
    desktop.prevent_reuse();
    let (mut scene, connection) = (Scene::new(desktop), desktop.console().connection());
    let clicks = EventMask::BUTTON_PRESS;
    let grab =
        connection.grab_pointer(false, root(desktop), clicks, MODE, MODE, NONE, NONE, CURRENT_TIME);
    assert_eq!(grab.expect("a request").reply().expect("a reply").status, GrabStatus::SUCCESS);
    assert_eq!(scene.click()["status"], "not_started");

    connection.ungrab_pointer(CURRENT_TIME).expect("a request").check().expect("no grab");
    scene.start_over(Pane::Main);
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}

fn escape_stops_the_server_while_another_client_has_the_keyboard(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.open_session();
    grab_keyboard(desktop);
    desktop.console().tap(Keysym::Escape);
    scene.wait_for_status("/stop_state", "stopped");
}

/// Has the keyboard freeze when the left Win key goes down, as window managers do.
fn freeze_on_win(desktop: &Desktop) {
    const LEFT_WIN: u8 = 133;
    desktop.prevent_reuse();
    let (connection, none) = (desktop.console().connection(), ModMask::default());
    let grab = connection.grab_key(false, root(desktop), none, LEFT_WIN, MODE, GrabMode::SYNC);
    grab.expect("a request").check().expect("a grab");
}

fn our_own_escape_stops_nothing_though_a_frozen_keyboard_holds_it_back(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    freeze_on_win(desktop);
    scene.press("win+escape").completed();
    let thaw = desktop.console().connection().allow_events(Allow::REPLAY_KEYBOARD, CURRENT_TIME);
    thaw.expect("a request").check().expect("a thaw");
    scene.press("f5").completed();
    assert_eq!(chords(&scene, 2), ["win+escape", "f5"]);

    // The user's is still heard, and kept from the application.
    desktop.console().tap(Keysym::Escape);
    scene.wait_for_status("/stop_state", "stopped");
    assert_eq!(chords(&scene, 2).len(), 2);
}

fn escape_stops_the_server_while_the_keyboard_is_frozen(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.open_session();
    freeze_on_win(desktop);
    desktop.console().tap(Keysym::Super_L);
    desktop.console().tap(Keysym::Escape);
    scene.wait_for_status("/stop_state", "stopped");
}
