//! Applications' menus, which keep the keyboard and the next click when the focus goes elsewhere.

use crate::elements::menus::{open_qt_menu, qt_window};
use crate::prelude::*;

scenarios!(gnome(Setup::STANDARD):
    another_applications_open_menu_gets_no_input,
    a_menu_that_is_mostly_off_the_screen_is_clicked,
    a_chords_modifier_stays_down_until_a_menu_could_have_opened,
    an_editable_drop_down_of_qt_opens_without_an_earlier_click,
);
scenarios!(gnome(Setup::STANDARD.with_xwayland()): another_x11_clients_open_menu_gets_no_input);

fn another_x11_clients_open_menu_gets_no_input(desktop: &Desktop) {
    another_applications_open_menu_gets_no_input(desktop);
}

fn another_applications_open_menu_gets_no_input(desktop: &Desktop) {
    let (mut scene, shell) = (Scene::new(desktop), desktop.console().gnome());
    let mut editor = Program::editor(desktop, None);
    editor.operate("menu \"File\"", "expand", None);
    editor.server.call("end_control_session", json!({})).ok();

    let text = json!({"text": "n", "activate": true, "new_session": true});
    scene.act("type_text", text.clone()).refused("activation_refused");

    shell.focus(&Pane::Main.spec().title).expect("the focus");
    for (tool, arguments) in [("type_text", json!({"text": "n"})), ("click_mouse", scene.spot())] {
        scene.start_over(Pane::Main);
        assert_eq!(scene.act(tool, arguments)["status"], "not_started", "{tool}");
    }
    let is_open = |scene: &Scene<'_>| scene.windows().iter().any(|it| it["kind"] == "popup");
    assert!(is_open(&scene));

    scene.start_over(Pane::Main);
    desktop.console().tap(Keysym::Escape);
    eventually("the menu has closed", || !is_open(&scene));
    scene.act("type_text", text).completed();
    scene.app.assert_text(Pane::Main, "n");
}

/// Qt 5 does not let the compositor move a menu onto the screen.
fn a_menu_that_is_mostly_off_the_screen_is_clicked(desktop: &Desktop) {
    let mut program = qt_window(desktop, &["long"]);
    program.act("arrange_window", json!({"display_id": "primary", "x": 100, "y": 750})).completed();
    program.list();
    open_qt_menu(&program);
    let windows = program.list().at::<Vec<Value>>("/windows");
    let menu = windows.iter().find(|it| it["kind"] == "popup").expect("the menu");
    assert!(bounds(menu).centre().y > desktop.displays()[0].bottom(), "{menu}");
    program.run(&json!([{"action": "click_text", "query": "Refresh"}]));
    assert_eq!(program.output(), "Refresh");
}

fn a_chords_modifier_stays_down_until_a_menu_could_have_opened(desktop: &Desktop) {
    let mut python = desktop.python(include_str!("slow_keys.py"));
    let mut program = Program::start(desktop, &mut python, "Slow keys");
    program.act("press_keys", json!({"keys": ["alt", "f"]})).completed();
    assert_eq!(program.output(), "held");
}

fn an_editable_drop_down_of_qt_opens_without_an_earlier_click(desktop: &Desktop) {
    let mut python = desktop.python(include_str!("qt_drop_down.py"));
    let mut program =
        Program::start(desktop, python.env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"), "Zoom");
    program.operate("combobox", "select", Some("200 %"));
    // This one is beyond the rows that show.
    program.operate("combobox", "select", Some("3500 %"));
    program.run(&json!([{"action": "click", "element_name": "Done"}]));
    assert_eq!(program.output(), "3500 %");
}
