//! Dialogs that block more than the display server knows of.

use crate::prelude::*;

scenarios!([x11, checked_gnome, xwayland](Setup::STANDARD):
    input_behind_a_modal_dialog_of_qt_is_not_completed,
    input_behind_a_modal_dialog_of_gtk_is_not_completed,
    input_to_a_modeless_dialog_beside_a_modal_one_is_not_completed,
    input_behind_a_modeless_dialog_works,
);

const QT: &str = include_str!("qt_dialogs.py");
const GTK: &str = include_str!("gtk_dialogs.py");

/// The application, with its dialog open and its windows apart.
fn with_dialog(desktop: &Desktop, script: &str, kind: &str) -> Program {
    let mut python = desktop.python(script);
    python.arg(kind);
    let mut program =
        Program::start(desktop, python.env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"), "Owner");
    for (title, x) in [("Sibling", 100), ("Owner", 700)] {
        let place = json!({"display_id": "primary", "x": x, "y": 100});
        act_on(&mut program, title, "arrange_window", place).completed();
    }
    let ask = json!({"element_name": "Ask", "allow_popups": true, "expect": {"window_appears": "Question"}});
    act_on(&mut program, "Owner", "click_mouse", ask).completed();
    program
}

#[track_caller]
fn act_on(program: &mut Program, title: &'static str, tool: &str, arguments: Value) -> Reply {
    program.title = title;
    program.list();
    program.act(tool, with(json!({"activate": true, "new_session": true}), arguments))
}

fn received(mut program: Program) -> String {
    act_on(&mut program, "Question", "click_mouse", json!({"element_name": "Done"})).completed();
    program.output()
}

fn input_behind_a_modal_dialog_of_qt_is_not_completed(desktop: &Desktop) {
    assert_blocked(with_dialog(desktop, QT, "modal"));
}

fn input_behind_a_modal_dialog_of_gtk_is_not_completed(desktop: &Desktop) {
    assert_blocked(with_dialog(desktop, GTK, "modal"));
}

fn input_to_a_modeless_dialog_beside_a_modal_one_is_not_completed(desktop: &Desktop) {
    assert_blocked(with_dialog(desktop, GTK, "owned"));
}

fn assert_blocked(mut program: Program) {
    for title in ["Owner", "Sibling"] {
        program.title = title;
        let button = program.element("button \"Count\"");
        for (tool, arguments) in [
            ("click_mouse", json!({"element_ref": button})),
            ("type_text", json!({"text": "a b"})),
            ("press_keys", json!({"keys": ["c"]})),
            ("act_on_element", json!({"element_ref": button, "action": "invoke"})),
        ] {
            let result = act_on(&mut program, title, tool, arguments);
            let names_dialog = result["error"]["details"]["window"]["title"] == "Question";
            assert!(names_dialog || result["status"] == "not_started", "{title}: {result:?}");
        }
    }
    assert_eq!(received(program), "");
}

fn input_behind_a_modeless_dialog_works(desktop: &Desktop) {
    let mut program = with_dialog(desktop, QT, "modeless");
    // F9 does nothing, so two visible reactions must have shown that the dialog does not block it.
    for key in ["a", "b", "f9"] {
        act_on(&mut program, "Sibling", "press_keys", json!({"keys": [key]})).completed();
    }
    act_on(&mut program, "Owner", "click_mouse", json!({"element_name": "Count"})).completed();
    // One click shows the same.
    act_on(&mut program, "Owner", "press_keys", json!({"keys": ["f9"]})).completed();
    assert_eq!(received(program), "a ab Owner");
}
