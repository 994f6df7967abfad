//! GTK's own showcase.

use crate::prelude::*;

scenarios!(x11(Setup::STANDARD): the_widget_factory_is_outlined_and_operated, a_box_in_a_table_is_ticked);

fn the_widget_factory_is_outlined_and_operated(desktop: &Desktop) {
    let mut command = desktop.command("gtk3-widget-factory");
    let mut factory = Program::start(desktop, &mut command, "widget-factory");
    let outline = factory.outline_with("Andrea");
    assert!(outline.0.len() < 5000, "{} bytes", outline.0.len());
    let count = |role| outline.0.lines().filter(|line| line.trim_start().starts_with(role)).count();
    let roles =
        ["checkbox ", "radio ", "combobox ", "textbox ", "slider ", "tab ", "header ", "cell "];
    assert_eq!(roles.map(count), [11, 11, 7, 8, 8, 12, 4, 16], "{}", outline.0);

    outline.find("image \"view-refresh-symbolic\"");

    for (start, verb, value, after) in [
        ("spinbutton value", "set_value", Some("7"), "spinbutton value=\"7\""),
        ("slider value=\"50\"", "set_value", Some("20"), "slider value=\"20\" range=1..100"),
        ("combobox value=\"Left\"", "select", Some("Right"), "combobox value=\"Right\""),
        ("tab \"page 2\"", "select", None, "tab \"page 2\" selected"),
        ("cell \"Otto\"", "select", None, "cell \"Otto\" selected"),
    ] {
        let element = outline.find(start);
        factory
            .on(&element, verb, json!({"value": value, "observation": {"mode": "none"}}))
            .completed();
        let now = Outline::of(&factory.read(json!({"within": element})));
        assert_eq!(now.find(after), element);
    }
    for start in ["button \"Get Busy\" hidden", "checkbox \"checkbutton\" unchecked disabled"] {
        factory.on(&outline.find(start), "invoke", json!({})).refused("invalid_arguments");
    }
}

/// Activating a row would submit this dialog.
fn a_box_in_a_table_is_ticked(desktop: &Desktop) {
    let yad = [
        "--list",
        "--print-all",
        "--button=Submit:0",
        "--column=Task",
        "--column=Done:CHK",
        "Shop",
        "FALSE",
    ];
    let mut list = Program::dialog(desktop, "", "Tasks", &yad);
    let outline = list.outline_with("Shop");
    let done = outline.find("cell unchecked");
    let ticked = json!({"expect": {"element_ref": done, "checked": true, "timeout_ms": 20000}});
    let reply = list.on(&done, "toggle", ticked).completed();
    assert_eq!(reply["effect_verification"], "verified", "{reply:?}");
    list.on(&outline.find("button \"Submit\""), "invoke", json!({})).completed();
    assert_eq!(list.output(), "Shop|TRUE|");
}
