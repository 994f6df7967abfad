//! An application looks a key up when it comes to it, in the keymap of that moment.

use x11rb::protocol::xproto::{ConnectionExt as _, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::{
    Running, TRANSCRIBER, assert_xterm_gets, device, main_window, root, run,
    tap_shift_on_the_users_keyboard,
};
use crate::keyboard::chords;
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    a_borrowed_key_is_kept_until_a_stalled_application_has_read_it,
    a_borrowed_key_that_is_taken_back_unread_is_not_claimed,
    text_is_not_claimed_if_the_users_keyboard_changes_its_meaning,
    text_is_not_claimed_if_a_new_layout_changes_its_meaning,
    text_for_a_stalled_xterm_is_not_claimed_if_the_users_keyboard_changes_its_meaning,
    scan_codes_are_refused_while_the_users_keyboard_has_another_layout,
    scan_codes_are_refused_while_an_unknown_input_method_runs,
);

/// Calls `tool`, and returns once the application has hung after its first key.
fn begin_and_hang<'a>(scene: &'a Scene, tool: &str, arguments: Value) -> Pending<'a> {
    let before = scene.app.input(Pane::Main).len();
    scene.app.tell(Command::On(Trigger::Keys(1), vec![Command::Hang]));
    let pending = scene.begin(tool, arguments);
    let is_press = |event: &Event| matches!(event, Event::KeyDown(..));
    eventually("it hangs", || scene.app.reported(Pane::Main)[before..].iter().any(is_press));
    pending
}

fn a_borrowed_key_is_kept_until_a_stalled_application_has_read_it(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.app.tell(Command::Slow(1500));
    scene.press("f13").completed();
    assert_eq!(chords(&scene, 1), ["f13"]);
}

fn a_borrowed_key_that_is_taken_back_unread_is_not_claimed(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let chord = begin_and_hang(&scene, "press_keys", json!({"keys": ["ctrl", "f13"]}));
    scene.server.call("stop_desktop_work", json!({})).ok();
    assert_eq!(chord.wait()["status"], "unknown");
}

fn text_is_not_claimed_if_the_users_keyboard_changes_its_meaning(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let interrupt = |text: &str| {
        let typing = begin_and_hang(&scene, "type_text", json!({"text": text}));
        tap_shift_on_the_users_keyboard(desktop);
        scene.app.tell(Command::Resume);
        typing.wait()
    };
    interrupt("both keyboards have these").completed();
    scene.app.assert_text(Pane::Main, "both keyboards have these");

    let result = interrupt(&"é".repeat(200));
    assert_eq!(result["status"], "unknown", "{result:?}");
    assert_eq!(result["error"]["details"]["reason"], "keyboard_in_use");
    assert!(result.at::<usize>("/action/sent_utf16_units") < 200, "it typed on");
}

fn text_is_not_claimed_if_a_new_layout_changes_its_meaning(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    for (layout, arguments) in [
        ("de", json!({"text": "yz"})),
        ("us", json!({"text": "yz", "scan_codes": true, "interval_ms": 0})),
        ("us", json!({"text": "éé"})),
    ] {
        let keys = scene.app.input(Pane::Main).len() + 4;
        let typing = begin_and_hang(&scene, "type_text", arguments.clone());
        run(desktop, &["setxkbmap", layout]);
        scene.app.tell(Command::Resume);
        assert_eq!(typing.wait()["status"], "unknown", "{arguments}");
        eventually("it has read them", || scene.app.input(Pane::Main).len() >= keys);
    }
}

/// As Xorg's own settings do, which pass the XTEST keyboard by.
fn make_the_users_keyboard_german(desktop: &Desktop) {
    desktop.prevent_reuse();
    run(desktop, &["setxkbmap", "-device", &device(desktop, "Xvfb keyboard").to_string(), "de"]);
}

fn text_for_a_stalled_xterm_is_not_claimed_if_the_users_keyboard_changes_its_meaning(
    desktop: &Desktop,
) {
    const Y_IN_THE_US: u8 = 29;
    make_the_users_keyboard_german(desktop);
    let _xterm = Running::start(desktop, &["xterm", "-e", "sh", "-c", TRANSCRIBER, "typed"]);
    let server = desktop.server(&[]);
    assert_xterm_gets(&server, &desktop.folder().join("typed"), "yz");
    let target = server.call("list_windows", json!({})).ok().at::<String>("/windows/0/id");
    let xterm = desktop.processes().into_iter().find(|it| it.command_line[0] == "xterm");
    let xterm = xterm.expect("xterm");
    let is_american = || {
        let key = desktop.console().connection().get_keyboard_mapping(Y_IN_THE_US, 1);
        key.expect("a request").reply().expect("a key").keysyms[0] == Keysym::y.raw()
    };

    xterm.signal("STOP");
    tap_shift_on_the_users_keyboard(desktop);
    assert!(!is_american());
    let typing = json!({"target_ref": target, "text": "yz", "observation": {"mode": "none"}});
    let typing = server.begin("type_text", typing);
    eventually("the keys have been sent", is_american);
    tap_shift_on_the_users_keyboard(desktop);
    xterm.signal("CONT");
    let result = typing.wait();
    assert_eq!(result["status"], "unknown", "{result:?}");
    assert_eq!(result["error"]["details"]["reason"], "keyboard_in_use");
}

#[track_caller]
fn assert_scan_codes_are_refused(scene: &Scene, reason: &str) {
    let refusal = scene.act("type_text", json!({"text": "yz", "scan_codes": true}));
    let refusal = refusal.refused("unsupported_platform_operation");
    assert_eq!(refusal["error"]["details"]["reason"], reason);
    scene.act("type_text", json!({"text": "yz"})).completed();
    scene.app.assert_text(Pane::Main, "yz");
}

fn scan_codes_are_refused_while_the_users_keyboard_has_another_layout(desktop: &Desktop) {
    make_the_users_keyboard_german(desktop);
    assert_scan_codes_are_refused(&Scene::new(desktop), "layouts_differ");
}

fn scan_codes_are_refused_while_an_unknown_input_method_runs(desktop: &Desktop) {
    desktop.prevent_reuse();
    let (scene, connection) = (Scene::new(desktop), desktop.console().connection());
    let [list, server, atom] = ["XIM_SERVERS", "@server=other", "ATOM"].map(|name| {
        connection.intern_atom(false, name.as_bytes()).expect("X").reply().expect("X").atom
    });
    connection.set_selection_owner(main_window(&scene), server, 0_u32).expect("X");
    let listed =
        connection.change_property32(PropMode::REPLACE, root(desktop), list, atom, &[server]);
    listed.expect("X").check().expect("X");
    assert_scan_codes_are_refused(&scene, "input_method");
}
