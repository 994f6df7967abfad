//! The pointer, where Mutter or XWayland treat its events in their own way.

use std::fs;

use super::crashes::play_servers;
use crate::prelude::*;

scenarios!(gnome(Setup::STANDARD):
    a_click_has_its_modifiers_while_a_text_field_has_the_keyboard,
    an_item_whose_drag_ends_early_is_not_dropped,
    no_click_passes_through_an_x11_window_that_has_just_opened,
    only_a_drop_that_is_taken_is_completed,
    an_x11_item_that_a_wayland_window_does_not_take_is_not_left_hanging,
);
scenarios!(gnome(Setup::STANDARD.with_xwayland()): qt_gets_every_notch_through_xwayland);

fn a_click_has_its_modifiers_while_a_text_field_has_the_keyboard(desktop: &Desktop) {
    let file = desktop.folder().join("selected.txt");
    fs::write(&file, "All of this goes").expect("a file");
    let mut editor = Program::editor(desktop, Some(&file));
    let text = editor.element("textbox value=\"All of this");
    editor.run(&json!([
        {"action": "press_keys", "keys": ["ctrl+home"]},
        {"action": "click", "element_ref": text, "modifiers": ["shift"]},
        {"action": "type_text", "text": "Replaced"},
        {"action": "press_keys", "keys": ["ctrl+s"]},
    ]));
    assert_saved(&file, "Replaced");
}

fn no_click_passes_through_an_x11_window_that_has_just_opened(desktop: &Desktop) {
    play_servers(desktop, include_str!("new_windows.py"));
}

fn drag_source(desktop: &Desktop, platform: &str, arguments: &[&str]) -> Program {
    let mut python = desktop.python(include_str!("qt_drag.py"));
    python.args(arguments).env("QT_QPA_PLATFORM", platform);
    Program::start(desktop, &mut python, "Drag")
}

fn an_x11_item_that_a_wayland_window_does_not_take_is_not_left_hanging(desktop: &Desktop) {
    let app = desktop.fixture();
    let mut window = drag_source(desktop, "xcb", &[]);
    window.act("arrange_window", json!({"display_id": "primary", "x": 1300, "y": 100})).completed();
    let listed = window.list().at::<Vec<Value>>("/windows");
    let title = Pane::Main.spec().title;
    let other = listed.iter().find(|it| it["title"] == title).expect("the fixture");
    let (start, end) = (bounds(&listed[0]).centre(), app.on_screen(Pane::Main, SPOT));
    let drag = json!({
        "start_x": start.x, "start_y": start.y, "end_x": end.x, "end_y": end.y,
        "end_target_ref": other["id"], "duration_ms": 1000,
    });
    let result = window.act("drag_mouse", drag);
    assert_eq!(result["status"], "partially_sent", "{result:?}");
    assert_eq!(window.output(), "ended");
}

fn only_a_drop_that_is_taken_is_completed(desktop: &Desktop) {
    for (wish, status, output) in
        [("decline", "unknown", "ended"), ("take", "completed", "drop\nended")]
    {
        let mut window = drag_source(desktop, "wayland", &[wish]);
        let Point { x, y } = bounds(&window.list()["windows"][0]).centre();
        let drag =
            json!({"start_x": x, "start_y": y, "end_x": x + 150, "end_y": y, "duration_ms": 1000});
        let result = window.act("drag_mouse", drag);
        assert_eq!(result["status"], status, "{result:?}");
        assert_eq!(window.output(), output);
    }
}

fn an_item_whose_drag_ends_early_is_not_dropped(desktop: &Desktop) {
    let mut window = drag_source(desktop, "wayland", &[]);
    let Point { x, y } = bounds(&window.list()["windows"][0]).centre();
    let drag = json!({
        "target_ref": window.target, "modifiers": ["ctrl"], "duration_ms": 10_000,
        "start_x": x, "start_y": y, "end_x": x + 150, "end_y": y,
    });
    let dragging = window.server.begin("drag_mouse", drag);
    eventually("the item is being dragged", || {
        window.server.call("list_windows", json!({})).to_string().contains("Drag over it")
    });
    dragging.cancel();
    assert_eq!(window.output(), "ended");
}

fn qt_gets_every_notch_through_xwayland(desktop: &Desktop) {
    let mut python = desktop.python(include_str!("qt_wheel.py"));
    let mut window = Program::start(desktop, &mut python, "Wheel");
    let middle = bounds(&window.list()["windows"][0]).centre();
    for (aside, delta_y, key) in [(0, -120, "a"), (0, 240, "a"), (20, -360, "q")] {
        window.run(&json!([
            {"action": "scroll", "x": middle.x + aside, "y": middle.y, "delta_y": delta_y},
            {"action": "press_keys", "keys": [key]},
        ]));
    }
    assert_eq!(window.output(), "-120\n240\n-360");
}
