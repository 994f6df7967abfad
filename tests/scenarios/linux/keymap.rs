//! Borrowed keycodes, groups and locks.

use x11rb::protocol::xkb::{ConnectionExt as _, Group, ID};
use x11rb::protocol::xproto::{ConnectionExt as _, ModMask};

use super::{Running, TRANSCRIBER, assert_xterm_gets, run};
use crate::keyboard::{assert_types, chords};
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    the_keymap_is_as_it_was_after_more_characters_than_spare_keys,
    a_killed_server_leaves_the_keymap_and_caps_lock_as_they_were,
    text_and_chords_arrive_in_a_second_group_which_stays_active,
    a_chord_may_have_a_key_that_the_layout_lacks,
    xterm_gets_every_character_though_it_answers_no_ping,
    an_input_method_composes_nothing_and_is_active_again_afterwards,
);

/// Both cases of letters that a US keyboard lacks, and far more ideographs than there are spare keys.
fn foreign_text() -> String {
    "Éé éÉ Жж ẞß İı 😀 ".chars().chain(('一'..).take(150)).collect()
}

/// The first four symbols of every key.
fn keymap(desktop: &Desktop) -> Vec<Vec<u32>> {
    let request = desktop.console().connection().get_keyboard_mapping(8, 248);
    let keymap = request.expect("a request").reply().expect("the keymap");
    keymap.keysyms.chunks(keymap.keysyms_per_keycode.into()).map(|key| key[..4].to_vec()).collect()
}

fn the_keymap_is_as_it_was_after_more_characters_than_spare_keys(desktop: &Desktop) {
    let (scene, before) = (Scene::new(desktop), keymap(desktop));
    scene.app.tell(Command::Slow(2));
    assert_types(&scene, &foreign_text());
    assert_eq!(keymap(desktop), before);
}

fn a_killed_server_leaves_the_keymap_and_caps_lock_as_they_were(desktop: &Desktop) {
    desktop.prevent_reuse();
    let (scene, before) = (Scene::new(desktop), keymap(desktop));
    desktop.console().tap(Keysym::Caps_Lock);
    let _unanswered =
        scene.begin("type_text", json!({"text": "é日".repeat(1000), "interval_ms": 20}));
    scene.app.wait_until("text arrives", |state| state.panes[&Pane::Main].text.starts_with("é日é"));
    assert!(keymap(desktop) != before && !scene.app.state().caps_lock);

    scene.server.kill();
    eventually("the keymap is back", || keymap(desktop) == before);
    scene.app.wait_until("Caps Lock is on again", |state| state.caps_lock);
}

fn text_and_chords_arrive_in_a_second_group_which_stays_active(desktop: &Desktop) {
    run(desktop, &["setxkbmap", "us,ru"]);
    let (connection, keyboard) = (desktop.console().connection(), ID::USE_CORE_KBD.into());
    let none = ModMask::default();
    connection.xkb_use_extension(1, 0).expect("a request").reply().expect("XKB");
    let switch =
        connection.xkb_latch_lock_state(keyboard, none, none, true, Group::M2, none, false, 0);
    switch.expect("a request").check().expect("the second group");

    let scene = Scene::new(desktop);
    scene.act("press_keys", json!({"keys": ["ctrl", "s"]})).completed();
    // The key that has S in the first group, which is how toolkits match shortcuts.
    assert_eq!(chords(&scene, 1), ["ctrl+ы"]);
    assert_types(&scene, "Hello, Мир! №1 [x]");
    let state = connection.xkb_get_state(keyboard).expect("a request").reply().expect("the state");
    assert_eq!(state.locked_group, Group::M2);
}

fn a_chord_may_have_a_key_that_the_layout_lacks(desktop: &Desktop) {
    let (scene, before) = (Scene::new(desktop), keymap(desktop));
    assert!(!before.concat().contains(&Keysym::F13.raw()));
    scene.act("press_keys", json!({"keys": ["ctrl", "f13"]})).completed();
    assert_eq!(chords(&scene, 1), ["ctrl+f13"]);
    assert_eq!(keymap(desktop), before);
}

fn xterm_gets_every_character_though_it_answers_no_ping(desktop: &Desktop) {
    let _xterm = Running::start(desktop, &["xterm", "-u8", "-e", "sh", "-c", TRANSCRIBER, "typed"]);
    assert_xterm_gets(&desktop.server(&[]), &desktop.folder().join("typed"), &foreign_text());
}

fn an_input_method_composes_nothing_and_is_active_again_afterwards(desktop: &Desktop) {
    let output = |command_line: &[&str]| {
        let output = desktop.linux_command(command_line[0]).args(&command_line[1..]).output();
        String::from_utf8_lossy(&output.expect("a program").stdout).trim().to_owned()
    };
    let _ibus = Running::start(
        desktop,
        &["ibus-daemon", "--xim", "--panel=disable", "--emoji-extension=disable"],
    );
    eventually("Pinyin is active", || {
        output(&["ibus", "engine", "libpinyin"]);
        output(&["ibus", "engine"]) == "libpinyin"
            && output(&["xprop", "-root", "XIM_SERVERS"]).contains("ibus")
    });
    let _xterm = Running::start(
        desktop,
        &["env", "XMODIFIERS=@im=ibus", "xterm", "-e", "sh", "-c", TRANSCRIBER, "typed"],
    );
    assert_xterm_gets(&desktop.server(&[]), &desktop.folder().join("typed"), "nihao, é 日本.");
    assert_eq!(output(&["ibus", "engine"]), "libpinyin");
}
