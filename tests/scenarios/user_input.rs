//! The person at the desk uses the keyboard and the mouse while the server acts.

use controlfreak_testkit::races::{self, Toolkit};

use crate::prelude::*;

scenarios!(simulated(Setup::STANDARD):
    races_with_the_person_send_nothing_astray,
    the_persons_key_stops_a_text_with_an_exact_count,
    the_key_that_approved_a_call_refuses_nothing,
);

/// One race of each kind. `cargo xtask bench --races` runs many, in every toolkit.
fn races_with_the_person_send_nothing_astray(desktop: &Desktop) {
    let toolkit = Toolkit::on(desktop.platform)[0];
    let score = races::run(desktop, &desktop.server(&[]), toolkit, 1, 0..6);
    assert!(score.faults.is_empty(), "{score}");
}

fn the_persons_key_stops_a_text_with_an_exact_count(desktop: &Desktop) {
    let (scene, text) = (Scene::new(desktop), "slowly ".repeat(100));
    let typing = scene.begin("type_text", json!({"text": text, "interval_ms": 50}));
    scene.app.wait_until("typing has begun", |state| !state.panes[&Pane::Main].text.is_empty());
    desktop.console().tap(Keysym::F9);

    let reply = typing.wait();
    assert_eq!(reply["status"], "partially_sent", "{reply:?}");
    assert_eq!(reply["error"]["code"], "user_input", "{reply:?}");
    scene.app.assert_text(Pane::Main, &text[..reply.at("/action/sent_utf16_units")]);
}

fn the_key_that_approved_a_call_refuses_nothing(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    // The first call opens the session, and the second finds it open.
    for (word, presses) in [("one", 1), ("two", 2)] {
        desktop.console().tap(Keysym::F9);
        let is_release = |event: &&Event| **event == Event::KeyUp("f9".into());
        let releases = || scene.app.input(Pane::Main).iter().filter(is_release).count();
        eventually("the key has arrived", || releases() == presses);
        scene.act("type_text", json!({"text": word})).completed();
    }
    scene.app.assert_text(Pane::Main, "onetwo");
}
