//! An application looks a key up when it comes to it, in the keymap of that moment.

use super::tap_shift_on_the_users_keyboard;
use crate::keyboard::chords;
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    a_borrowed_key_is_kept_until_a_stalled_application_has_read_it,
    a_borrowed_key_that_is_taken_back_unread_is_not_claimed,
    text_is_not_claimed_if_the_users_keyboard_changes_its_meaning,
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
