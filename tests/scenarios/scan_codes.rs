//! Typing for windows that read keys and not characters, as a remote desktop's does.

use crate::keyboard::chords;
use crate::prelude::*;

scenarios!(both:
    scan_codes_are_the_keys_that_a_person_would_press,
    scan_codes_are_refused_whole_for_a_character_without_a_key,
    scan_codes_are_refused_until_caps_lock_is_off,
);

fn type_keys(scene: &Scene, text: &str) -> Reply {
    scene.act("type_text", json!({"text": text, "scan_codes": true}))
}

fn scan_codes_are_the_keys_that_a_person_would_press(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let result = type_keys(&scene, "Bing 7\n").completed();
    assert_eq!(result["effect_verification"], "unverified");
    assert_eq!(chords(&scene, 7), ["shift+b", "i", "n", "g", "space", "7", "enter"]);

    let ascii: String = (' '..='~').collect();
    scene
        .act("type_text", json!({"text": ascii, "scan_codes": true, "interval_ms": 0}))
        .completed();
    scene.app.assert_text(Pane::Main, &format!("Bing 7\n{ascii}"));
    scene.app.assert_nothing_held();
}

fn scan_codes_are_refused_whole_for_a_character_without_a_key(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    for text in ["go\n語", "go\n😀", "go\n±"] {
        let refusal = type_keys(&scene, text).refused("invalid_arguments");
        assert_eq!(refusal["error"]["details"]["utf16_offset"], 3);
    }
    scene.act("press_keys", json!({"keys": ["ctrl", "語"]})).refused("invalid_arguments");
    scene.app.assert_input(Pane::Main, &[]);
    assert_eq!(
        scene.status()["session"]["last_cleanup_reason"],
        Value::Null,
        "it took the desktop"
    );
}

fn scan_codes_are_refused_until_caps_lock_is_off(desktop: &Desktop) {
    desktop.prevent_reuse();
    let scene = Scene::new(desktop);
    let toggle = || scene.act("press_keys", json!({"keys": ["caps_lock"]})).completed();
    toggle();
    let refusal = type_keys(&scene, "Bing").refused("key_held");
    assert_eq!(refusal["error"]["details"]["reason"], "caps_lock");
    toggle();
    type_keys(&scene, "Bing").completed();
    scene.app.assert_text(Pane::Main, "Bing");
}

#[cfg(target_os = "linux")]
mod german {
    use x11rb::connection::Connection;
    use x11rb::protocol::Event as X;
    use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

    use super::*;
    use crate::layouts::with_layout;

    scenarios!(simulated(Setup::STANDARD): scan_codes_follow_the_layout_and_use_no_dead_key);
    // Wine's layouts give no character for Windows' AltGr, and no real scan code to an umlaut.
    scenarios!(x11(Setup::STANDARD): scan_codes_type_altgr_characters, scan_codes_hold_the_altgr_key_that_keyboards_have);

    fn scan_codes_follow_the_layout_and_use_no_dead_key(desktop: &Desktop) {
        let scene = with_layout(desktop, "de");
        for text in ["´a", "`a", "ê"] {
            type_keys(&scene, text).refused("invalid_arguments");
        }
        type_keys(&scene, "yz Z/;-").completed();
        scene.app.assert_text(Pane::Main, "yz Z/;-");
    }

    /// A virtual machine's window forwards keycodes, and drops XKB's notional AltGr key, 92.
    fn scan_codes_hold_the_altgr_key_that_keyboards_have(desktop: &Desktop) {
        desktop.prevent_reuse();
        let (scene, connection) = (with_layout(desktop, "de"), desktop.console().connection());
        let window = scene.app.pane(Pane::Main).handle.try_into().expect("a window");
        let keys = ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS);
        connection.change_window_attributes(window, &keys).expect("X").check().expect("X");

        type_keys(&scene, "@z").completed();
        let mut keycodes = Vec::new();
        eventually("three keys have gone down", || {
            while let Some(event) = connection.poll_for_event().expect("X") {
                keycodes.extend(if let X::KeyPress(key) = event { Some(key.detail) } else { None });
            }
            keycodes.len() >= 3
        });
        assert_eq!(keycodes, [108, 24, 29]);
    }

    fn scan_codes_type_altgr_characters(desktop: &Desktop) {
        let scene = with_layout(desktop, "de");
        type_keys(&scene, "{a}\\@€| äÖß<").completed();
        scene.app.assert_text(Pane::Main, "{a}\\@€| äÖß<");
        scene.app.assert_nothing_held();
    }
}
