//! An editor's menus, whose items come from OCR where the system does not describe them.

use std::fs;

use crate::prelude::*;

scenarios!(both:
    a_menu_opens_a_dialog_that_can_be_answered,
    a_context_menu_is_chosen_from,
    a_click_beside_an_open_menu_opens_the_next_one,
    one_call_goes_through_menus_and_a_dialog_by_name,
);
scenarios!([x11, checked_gnome, xwayland](Setup::STANDARD):
    a_submenu_that_opens_by_hovering_is_chosen_from,
    a_click_that_would_only_close_a_popup_is_refused,
    a_click_on_qts_menu_bar_opens_the_next_menu_or_is_refused,
    the_open_menu_of_an_applications_other_window_gets_no_input,
);

/// In GTK the dialog runs inside the handler of the action that opened it.
fn a_menu_opens_a_dialog_that_can_be_answered(desktop: &Desktop) {
    let mut editor = Program::editor(desktop, None);
    let popups = json!({"allow_popups": true});
    if desktop.platform == Platform::Windows {
        editor.outline_with("File");
        let file = Outline::of(&editor.read(json!({"name": "file"}))).find("");
        editor.act("click_mouse", with(json!({"element_ref": file}), popups.clone())).completed();
        editor.outline_with("Save");
        let found = editor.read(json!({"name": "save as"}));
        assert_eq!(
            found["source"],
            if desktop.platform.is_wine() { "mixed" } else { "accessibility" }
        );
        let save_as = json!({"element_ref": Outline::of(&found).find("")});
        editor.act("click_mouse", with(save_as, popups.clone())).completed();
    } else {
        let file = editor.element("menu \"File\"");
        editor.on(&file, "expand", popups.clone()).completed();
        let save_as = editor.element("menuitem \"Save As");
        editor.on(&save_as, "invoke", popups.clone()).completed();
    }
    let cancel = editor.element("button \"Cancel\"");
    editor.on(&cancel, "invoke", popups).completed();
    let is_closed = || !Outline::of(&editor.read(json!({}))).0.contains("Cancel");
    eventually("the dialog has closed", is_closed);
}

fn a_context_menu_is_chosen_from(desktop: &Desktop) {
    let file = desktop.folder().join("context.txt");
    fs::write(&file, "All of this goes").expect("a file");
    let mut editor = Program::editor(desktop, Some(&file));
    let text = editor.element("textbox value=\"All of this");
    editor.run(&json!([
        {"action": "click", "element_ref": text, "button": "right"},
        {"action": "wait_for_text", "query": "Select All", "timeout_ms": 20000},
        {"action": "click_text", "query": "Select All"},
        {"action": "type_text", "text": "Replaced"},
        {"action": "press_keys", "keys": ["ctrl+s"]},
    ]));
    assert_saved(&file, "Replaced");
}

fn a_click_beside_an_open_menu_opens_the_next_one(desktop: &Desktop) {
    let file = desktop.folder().join("next.txt");
    fs::write(&file, "All of this goes").expect("a file");
    let mut editor = Program::editor(desktop, Some(&file));
    editor.outline_with("File");
    editor.run(&json!([
        {"action": "press_keys", "keys": ["ctrl+a"]},
        {"action": "type_text", "text": "Replaced"},
        {"action": "click_text", "query": "Edit"},
        {"action": "wait_for_text", "query": "Select All", "timeout_ms": 20000},
        {"action": "click_text", "query": "File"},
        {"action": "wait_for_text", "query": "Save As", "timeout_ms": 20000},
        {"action": "click_text", "query": "Save"},
    ]));
    assert_saved(&file, "Replaced");
}

fn one_call_goes_through_menus_and_a_dialog_by_name(desktop: &Desktop) {
    let file = desktop.folder().join("by-name.txt");
    fs::write(&file, "All of this goes").expect("a file");
    let editor = Program::editor(desktop, Some(&file));
    let missed = editor.act("choose_menu_item", json!({"path": ["Edit", "Select None"]}));
    assert_eq!(missed["error"]["code"], "element_not_found", "{missed:?}");
    assert!(
        missed["error"]["details"].to_string().to_lowercase().contains("select all"),
        "{missed:?}"
    );

    // No menu is left open, or has the keyboard.
    editor.act("press_keys", json!({"keys": ["ctrl+a"]})).completed();
    editor.run(&json!([
        {"action": "type_text", "text": "Replaced"},
        {"action": "choose_menu_item", "path": ["File", "Save As"], "expect": {"window_appears": "Save As", "timeout_ms": 20000}},
        {"action": "click", "element_name": "cancel", "expect": {"window_closes": true, "timeout_ms": 20000}},
        {"action": "choose_menu_item", "path": ["File", "Save"]},
    ]));
    assert_saved(&file, "Replaced");
}

#[cfg(target_os = "linux")]
pub(crate) fn qt_window(desktop: &Desktop, arguments: &[&str]) -> Program {
    let mut python = desktop.python(include_str!("qt_menus.py"));
    python.args(arguments);
    Program::start(desktop, &mut python, "Qt menus")
}

#[cfg(target_os = "linux")]
pub(crate) fn open_qt_menu(program: &Program) {
    program.run(&json!([
        {"action": "wait_for_text", "query": "Open the menu here", "timeout_ms": 20000},
        {"action": "click_text", "query": "Open the menu here", "button": "right"},
        {"action": "wait_for_text", "query": "Refresh", "timeout_ms": 20000},
    ]));
}

#[cfg(target_os = "linux")]
fn a_click_that_would_only_close_a_popup_is_refused(desktop: &Desktop) {
    let mut python = desktop.python(include_str!("popovers.py"));
    let mut program = Program::start(desktop, &mut python, "Popovers");
    let click = |name| json!({"action": "click", "element_name": name});
    for opener in ["More", "Left"] {
        program.run(&json!([click(opener)]));
        for (tool, save) in [("click_mouse", "element_name"), ("click_text", "query")] {
            let refusal = program.act(tool, json!({save: "Save", "allow_popups": true}));
            assert_eq!(refusal["error"]["details"]["reason"], "behind_popup", "{refusal:?}");
        }
        program.run(&json!([{"action": "press_keys", "keys": ["escape"]}]));
    }
    program.run(&json!([click("Right"), click("Plain")]));
    assert_eq!(program.output(), "Right");
}

#[cfg(target_os = "linux")]
fn a_click_on_qts_menu_bar_opens_the_next_menu_or_is_refused(desktop: &Desktop) {
    for has_tree in [false, true] {
        let mut python = desktop.python(include_str!("qt_menu_bar.py"));
        python.envs(has_tree.then_some(("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1")));
        let mut program = Program::start(desktop, &mut python, "Menu bar");
        let shows = |text| json!({"action": "wait_for_text", "query": text, "timeout_ms": 20000});
        let click = |text| json!({"action": "click_text", "query": text});
        program.run(&json!([shows("Corner"), click("File"), shows("Quit from File")]));
        let refusal = program.act("click_text", json!({"query": "Corner", "allow_popups": true}));
        assert_eq!(refusal["error"]["details"]["reason"], "behind_popup", "{refusal:?}");
        program.run(&json!([click("Edit"), shows("Quit from Edit"), click("Quit from Edit")]));
        assert_eq!(program.output(), "Quit from Edit");
    }
}

#[cfg(target_os = "linux")]
fn a_submenu_that_opens_by_hovering_is_chosen_from(desktop: &Desktop) {
    let mut program = qt_window(desktop, &[]);
    open_qt_menu(&program);
    program.run(&json!([{"action": "choose_menu_item", "path": ["Colour", "Teal"]}]));
    assert_eq!(program.output(), "Teal");
}

#[cfg(target_os = "linux")]
fn the_open_menu_of_an_applications_other_window_gets_no_input(desktop: &Desktop) {
    let [first, second] = ["first", "second"].map(|name| desktop.folder().join(name));
    let mut editor = Program::editor(desktop, Some(&first));
    let mut again = desktop.command("mousepad");
    assert!(again.arg("--opening-mode=window").arg(&second).status().expect("Mousepad").success());
    let front = json!({"title_contains": "second", "is_foreground": true, "timeout_ms": 30000});
    assert_eq!(editor.server.call("wait_for_window", front)["matched"], true);
    editor.title = "second";
    editor.operate("menu \"File\"", "expand", None);

    editor.title = "first";
    editor.list();
    let anew = json!({"activate": true, "new_session": true});
    for (tool, arguments) in [
        ("type_text", json!({"text": "n"})),
        ("click_mouse", json!({"element_name": "Edit", "element_role": "menu"})),
    ] {
        let reply = editor.act(tool, with(anew.clone(), arguments));
        assert_eq!(reply["input"]["sent_events"], 0, "{reply:?}");
        let code = reply.at::<String>("/error/code");
        assert!(["activation_refused", "key_held"].contains(&&*code), "{reply:?}");
    }
}
