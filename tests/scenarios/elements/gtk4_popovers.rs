//! What takes a click while a popover of GTK 4.18 is open.

use crate::prelude::*;

scenarios!(linux(Setup::STANDARD):
    only_its_opener_takes_a_click_outside_a_popover,
    a_list_that_opens_in_a_popover_blocks_the_rest_of_that,
    a_popover_is_not_given_the_text_beneath_it,
);

fn search(desktop: &Desktop) -> Program {
    let mut python = desktop.debian_13_command("/usr/bin/python3");
    python.args(["-c", include_str!("gtk4_popovers.py")]);
    Program::start(desktop, &mut python, "Search")
}

fn click(program: &mut Program, start: &str) -> Reply {
    let element = program.element(start);
    program.act("click_mouse", json!({"element_ref": element, "allow_popups": true}))
}

#[track_caller]
fn assert_is_behind_popup(reply: &Reply) {
    assert_eq!(reply["status"], "not_started", "{reply:?}");
    assert_eq!(reply["error"]["details"]["reason"], "behind_popup", "{reply:?}");
}

fn only_its_opener_takes_a_click_outside_a_popover(desktop: &Desktop) {
    let mut search = search(desktop);
    click(&mut search, "button \"Options\"").completed();
    search.outline_with("Ignore case");
    for other in ["button \"Done\"", "button \"Below\""] {
        assert_is_behind_popup(&click(&mut search, other));
    }
    let unit = search.element("combobox value=\"Metre\"");
    assert_is_behind_popup(&search.on(&unit, "select", json!({"value": "Foot"})));
    click(&mut search, "button \"Options\" expanded").completed();
    search.outline_with("button \"Options\" collapsed");

    click(&mut search, "combobox value=\"Metre\"").completed();
    search.outline_with("Foot");
    assert_is_behind_popup(&click(&mut search, "combobox value=\"Two\""));
    search.outline_with("Nothing yet");
}

fn a_list_that_opens_in_a_popover_blocks_the_rest_of_that(desktop: &Desktop) {
    let mut search = search(desktop);
    click(&mut search, "button \"Options\"").completed();
    click(&mut search, "checkbox \"Ignore case\" unchecked").completed();
    search.outline_with("Ticked");
    click(&mut search, "combobox value=\"Forward\"").completed();
    search.outline_with("Backward");
    assert_is_behind_popup(&click(&mut search, "checkbox \"Ignore case\" checked"));
}

fn a_popover_is_not_given_the_text_beneath_it(desktop: &Desktop) {
    let mut search = search(desktop);
    click(&mut search, "button \"Options\"").completed();
    let outline = search.outline_with("Everywhere").0;
    assert_eq!(outline.lines().filter(|it| it.contains("beneath")).count(), 1, "{outline}");
    search.act("click_mouse", json!({"element_name": "Ignore case"})).completed();
    search.outline_with("Ticked");
}
