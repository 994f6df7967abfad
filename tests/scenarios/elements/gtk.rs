//! GTK's own showcase, and other GTK windows.

use crate::prelude::*;

scenarios!(linux(Setup::STANDARD): the_widget_factory_is_outlined_and_operated, a_box_in_a_table_is_ticked);
scenarios!(linux(Setup::STANDARD):
    windows_that_look_alike_keep_their_own_trees,
    a_menu_that_grabs_inside_its_window_can_be_used,
    a_text_area_hears_that_its_edit_has_ended,
    a_gtk_4_text_area_hears_that_its_edit_has_ended,
);
scenarios!(linux(Setup::STANDARD): a_combo_rows_title_is_not_its_value);

fn twins(desktop: &Desktop) -> Program {
    let mut python = desktop.python(include_str!("twins.py"));
    let mut twins = Program::start(desktop, &mut python, "Twin");
    eventually(
        "both are maximized",
        || matches!(&listed(&mut twins)[..], [front, back] if front["bounds"] == back["bounds"]),
    );
    twins.outline_with("Front menu");
    twins
}

fn listed(twins: &mut Program) -> Vec<Value> {
    let mut windows = twins.list().at::<Vec<Value>>("/windows");
    windows.retain(|window| window["title"] == "Twin");
    windows
}

fn windows_that_look_alike_keep_their_own_trees(desktop: &Desktop) {
    let mut twins = twins(desktop);
    eventually("each window has its own button", || {
        let windows = listed(&mut twins);
        let read = |window: &Value| twins.read(json!({"window_id": window["id"]})).body.to_string();
        let has = |(window, name)| read(window).contains(&format!("button \\\"{name} menu"));
        let is_in_place = |it: &Value| it["bounds"] == windows[0]["bounds"];
        windows.len() == 2
            && windows.iter().all(is_in_place)
            && windows.iter().zip(["Front", "Back"]).all(has)
    });
}

fn a_menu_that_grabs_inside_its_window_can_be_used(desktop: &Desktop) {
    let mut twins = twins(desktop);
    // Changes of focus tell who holds a grab, and the server may have started after the last.
    for window in listed(&mut twins).iter().rev() {
        let focus = json!({"window_id": window["id"], "new_session": true});
        twins.server.call("focus_window", focus).completed();
    }
    twins.server.call("end_control_session", json!({})).ok();
    twins.operate("button \"Front menu\"", "invoke", None);
    let item = twins.element("button \"Rename\"");
    twins.act("click_mouse", json!({"element_ref": item})).completed();
    twins.outline_with("Front closed by click");

    twins.operate("button \"Front menu\"", "invoke", None);
    twins.outline_with("Rename");
    twins.act("press_keys", json!({"keys": ["esc"]})).completed();
    twins.outline_with("Front closed by key");
}

fn a_text_area_hears_that_its_edit_has_ended(desktop: &Desktop) {
    let mut twins = twins(desktop);
    twins.operate("textbox", "set_value", Some("one\ntwo"));
    twins.outline_with("Kept one\\ntwo").find("textbox value=\"one\\ntwo\" focused");
}

fn a_gtk_4_text_area_hears_that_its_edit_has_ended(desktop: &Desktop) {
    let mut python = desktop.python(include_str!("text_area.py"));
    python.env("GSK_RENDERER", "cairo");
    let mut notes = Program::start(desktop, &mut python, "Notes");
    notes.operate("textbox", "set_value", Some("one\ntwo"));
    notes.outline_with("Kept one\\ntwo").find("textbox value=\"one\\ntwo\" focused");
}

fn a_combo_rows_title_is_not_its_value(desktop: &Desktop) {
    let file = desktop.folder().join("combo_rows.ui");
    std::fs::write(&file, include_str!("combo_rows.ui")).expect("the file");
    let mut command = desktop.command("gtk4-builder-tool");
    command.env("GSK_RENDERER", "cairo").arg("preview").arg(file);
    let mut rows = Program::start(desktop, &mut command, "Combo rows");
    let outline = rows.outline_with("combobox \"Angle units\" value=\"Degrees\"");
    outline.find("combobox \"Word size\" collapsed");
    assert!(!outline.0.contains("listitem"), "the value is listed as an option in {}", outline.0);
}

fn the_widget_factory_is_outlined_and_operated(desktop: &Desktop) {
    let mut command = desktop.command("gtk3-widget-factory");
    let mut factory = Program::start(desktop, &mut command, "widget-factory");
    let outline = factory.outline_with("Andrea");
    assert!(outline.0.len() < 5000, "{} bytes", outline.0.len());
    let count = |role| outline.0.lines().filter(|line| line.trim_start().starts_with(role)).count();
    let roles =
        ["checkbox ", "radio ", "combobox ", "textbox ", "slider ", "tab ", "header ", "cell "];
    assert_eq!(roles.map(count), [11, 11, 7, 8, 8, 12, 4, 12], "{}", outline.0);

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
    let tabs = |outline: &Outline| -> Vec<String> {
        let lines = outline.0.lines().filter(|line| line.trim_start().starts_with("tab "));
        lines.filter_map(|line| Some(line.rsplit_once('[')?.1.into())).collect()
    };
    assert_eq!(tabs(&factory.outline_with("Andrea")), tabs(&outline));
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
    let table = json!({"element_ref": outline.find("table")});
    assert_eq!(list.content(table.clone())["text"], "Task\tDone\nShop\t[ ]");
    let ticked = json!({"expect": {"element_ref": done, "checked": true, "timeout_ms": 20000}});
    let reply = list.on(&done, "toggle", ticked).completed();
    assert_eq!(reply["effect_verification"], "verified", "{reply:?}");
    assert_eq!(list.content(table)["text"], "Task\tDone\nShop\t[x]");
    list.on(&outline.find("button \"Submit\""), "invoke", json!({})).completed();
    assert_eq!(list.output(), "Shop|TRUE|");
}
