//! A Qt editor: its menus, its preferences and its file dialog.

use std::fs;

use controlfreak_testkit::{Desktop, Outline, Program, assert_saved};
use serde_json::json;

pub(super) fn edit_and_set_preferences(desktop: &Desktop) {
    let [poem, copy] = ["poem.txt", "poem-2.txt"].map(|name| desktop.folder().join(name));
    fs::write(&poem, "is far.\n").expect("a file");
    let mut featherpad = desktop.command("featherpad");
    featherpad.env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1").arg(&poem);
    let mut editor = Program::start(desktop, &mut featherpad, "poem");

    // Nothing has started the accessibility bus yet.
    Outline::of(&editor.read(json!({}))).find("textbox value=\"is far.");
    let typed = editor.act("type_text", json!({"text": "東京 "})).completed();
    assert_eq!(typed["effect_verification"], "verified");
    editor.operate("menuitem \"File\" collapsed", "select", Some("Save As"));
    editor.operate("textbox \"File name:\"", "set_value", copy.to_str());
    // The toolbar has one too.
    let Outline(all) = editor.outline_with("button \"Cancel\"");
    let dialog = Outline(all.split_once("\ndialog").expect("the dialog").1.into());
    editor.on(&dialog.find("button \"Save\""), "invoke", json!({})).completed();
    assert_saved(&copy, "東京 is far.\n");

    editor.operate("menuitem \"Options\"", "select", Some("Preferences"));
    // It is scrolled out of sight, where a click would reach something else.
    let far = editor.element("checkbox \"Native file dialog");
    let refused = editor.on(&far, "toggle", json!({})).refused("invalid_arguments");
    assert_eq!(refused["error"]["details"]["reason"], "element_not_visible");
    editor.operate("combobox value=\"North\" options=", "select", Some("West"));
    editor.operate("tab \"Text\"", "select", None);
    editor.operate("checkbox \"Auto-bracket\" unchecked", "toggle", None);
    let tab_size = "spinbutton \"Text Editor\" value=\"4 spaces\" range=2..10";
    editor.operate(tab_size, "set_value", Some("8"));
    editor.operate("button \"Close\"", "invoke", None);
    editor.operate("menuitem \"File\"", "select", Some("Quit"));
    editor.output();

    let settings = fs::read_to_string(desktop.folder().join(".config/featherpad/fp.conf"));
    let settings = settings.expect("its settings");
    for line in ["tabPosition=2", "autoBracket=true", "textTabSize=8"] {
        assert!(settings.lines().any(|it| it == line), "no {line} in\n{settings}");
    }
}
