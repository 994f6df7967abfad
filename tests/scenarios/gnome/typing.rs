//! Text fields, which take text from the input method, and the keymap that other windows need.

use crate::prelude::*;

scenarios!(gnome(Setup::STANDARD):
    text_fields_get_any_script_in_order_with_tabs,
    keys_keep_their_shift_while_a_completion_list_opens_and_closes,
    a_killed_server_gives_the_user_their_keys_back,
);

fn text_fields_get_any_script_in_order_with_tabs(desktop: &Desktop) {
    let fields = ["--form", "--field=One", "--field=Two", "--field=Three"];
    let mut form = Program::dialog(desktop, "", "Fields", &fields);
    let texts = ["héllo 日本語 😀 שלום ".repeat(9), "Pin 1234".into(), "Ωμέγα Привет".into()];
    form.act("type_text", json!({"text": texts.join("\t")})).completed();
    form.act("press_keys", json!({"keys": ["alt", "o"], "observation": {"mode": "none"}}))
        .completed();
    assert_eq!(form.output().trim_end(), texts.join("|") + "|");
}

/// Mutter keeps keys back for an open popup, but not the changes of modifiers between them.
fn keys_keep_their_shift_while_a_completion_list_opens_and_closes(desktop: &Desktop) {
    let text = "sum(Alpha+Beta*2]and more(Gamma:Delta]then a(b]c(d]efgh(ij]Or else".repeat(3) + ".";
    for interval_ms in [0, 10] {
        let mut python = desktop.python(include_str!("completions.py"));
        let mut form = Program::start(desktop, &mut python, "Completions");
        form.act("type_text", json!({"text": text, "interval_ms": interval_ms})).completed();
        assert_eq!(form.output(), text);
    }
}

fn a_killed_server_gives_the_user_their_keys_back(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let _unanswered =
        scene.begin("type_text", json!({"text": "ж".repeat(10_000), "interval_ms": 20}));
    scene.app.wait_until("text arrives", |state| !state.panes[&Pane::Main].text.is_empty());
    scene.server.kill();

    // The desktop is free once the extension has undone everything.
    let next = desktop.server(&[]);
    let listed = || next.call("list_windows", json!({})).ok()["windows"][0]["id"].clone();
    eventually("the desktop is free", || {
        !next.call("begin_control_session", json!({"target_ref": listed()})).is_error
    });
    // This is the key that was lent.
    desktop.console().tap(Keysym::_1);
    scene
        .app
        .wait_until("the digit arrives", |state| state.panes[&Pane::Main].text.ends_with("ж1"));
}
