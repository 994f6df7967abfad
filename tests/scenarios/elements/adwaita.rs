//! GTK 4.18 with libadwaita, of which GNOME's own applications are made.

use crate::prelude::*;

scenarios!(linux(Setup::STANDARD):
    a_click_allows_for_the_padding_that_gtk_leaves_out,
    a_dialog_within_its_window_blocks_what_is_behind_it,
    what_a_toast_or_a_sheet_covers_is_not_clicked,
    a_menu_buttons_items_are_chosen_by_path,
    a_control_in_a_popover_is_clicked,
    a_combo_rows_option_is_selected,
    a_page_that_was_left_takes_no_input,
    a_page_of_preferences_is_listed_as_it_shows,
    each_call_of_a_button_is_a_press,
    a_tooltip_is_not_taken_for_its_button,
);
scenarios!(gnome(Setup::STANDARD): a_tooltip_is_not_taken_for_a_menu);
scenarios!(linux(Setup::SCALED): padding_is_allowed_for_when_scaled);

fn album(desktop: &Desktop) -> Program {
    let mut python = desktop.debian_13_command("/usr/bin/python3");
    let mut album =
        Program::start(desktop, python.args(["-c", include_str!("adwaita.py")]), "Album");
    album.outline_with("Photo 3");
    album
}

fn a_click_allows_for_the_padding_that_gtk_leaves_out(desktop: &Desktop) {
    let mut album = album(desktop);
    for name in ["Lower", "Middle", "Upper"] {
        album.act("click_mouse", json!({"element_name": name})).completed();
        album.outline_with(&format!("Pressed {name}"));
    }
    // The last of these is in a row that the pane cuts off.
    for number in [4, 0, 8, 10] {
        album.act("click_mouse", json!({"element_name": format!("Photo {number}")})).completed();
        album.outline_with(&format!("At {number}."));
    }
    let read = album.read(json!({}));
    assert!(!Outline::of(&read).0.contains("Undo"), "a shut revealer shows in {read:?}");
    assert!(read.body.to_string().contains("virtual_list"), "{read:?}");
}

fn padding_is_allowed_for_when_scaled(desktop: &Desktop) {
    a_click_allows_for_the_padding_that_gtk_leaves_out(desktop);
}

fn a_dialog_within_its_window_blocks_what_is_behind_it(desktop: &Desktop) {
    let mut album = album(desktop);
    let behind = album.element("button \"Upper\"");
    album.operate("button \"Delete\"", "invoke", None);
    assert!(!album.outline_with("button \"Keep\"").0.contains("Upper"));
    let invoked = album.on(&behind, "invoke", json!({})).refused("invalid_arguments");
    assert_eq!(invoked["error"]["details"]["reason"], "element_disabled");
    let clicked = album.act("click_mouse", json!({"element_ref": behind}));
    assert_eq!(clicked["status"], "not_started", "{clicked:?}");

    album.act("click_mouse", json!({"element_name": "Keep"})).completed();
    album.outline_with("Answered Keep");
    album.operate("button \"Upper\"", "invoke", None);
    album.outline_with("Pressed Upper");
}

fn what_a_toast_or_a_sheet_covers_is_not_clicked(desktop: &Desktop) {
    let mut album = album(desktop);
    let click = |album: &Program, name| album.act("click_mouse", json!({"element_name": name}));
    click(&album, "Fit").completed();
    album.outline_with("Pressed Fit 1");
    for (opener, cover, covered) in [("Export", "Revert", "Fit"), ("Share", "Send", "Upper")] {
        click(&album, opener).completed();
        album.outline_with(cover);
        let refused = click(&album, covered);
        assert_eq!(refused["error"]["details"]["reason"], "element_covered", "{refused:?}");
    }
    album.outline_with("Pressed Fit 1");
    click(&album, "Send").completed();
    album.outline_with("Pressed Send 1");
}

fn a_menu_buttons_items_are_chosen_by_path(desktop: &Desktop) {
    let mut album = album(desktop);
    for path in
        [&["Print"][..], &["Print"], &["Sort", "By Date"], &["Reload"], &["Sort", "By Name"]]
    {
        album
            .act("choose_menu_item", json!({"path": ([&["Main Menu"], path].concat())}))
            .completed();
        album.outline_with(&format!("Chose {}", path[path.len() - 1]));
    }

    album.operate("button \"Main Menu\"", "expand", None);
    let while_open = json!({"path": ["Main Menu", "Reload"], "allow_popups": true});
    album.act("choose_menu_item", while_open).completed();
    album.outline_with("Chose Reload");

    album.operate("button \"Main Menu\"", "expand", None);
    let left_behind = album.element("menuitem \"Print\"");
    album.operate("menuitem \"Sort\"", "expand", None);
    let invoked = album.on(&left_behind, "invoke", json!({})).refused("invalid_arguments");
    assert_eq!(invoked["error"]["details"]["reason"], "element_not_visible");
}

fn a_control_in_a_popover_is_clicked(desktop: &Desktop) {
    let mut album = album(desktop);
    album.operate("button \"Tags\"", "expand", None);
    let outline = album.outline_with("button \"Holiday\"").0;
    assert_eq!(outline.matches("Holiday").count(), 1, "{outline}");
    album.act("click_mouse", json!({"element_name": "Holiday"})).completed();
    album.outline_with("Pressed Holiday 1");
}

fn a_combo_rows_option_is_selected(desktop: &Desktop) {
    let mut album = album(desktop);
    album.operate("tab \"Settings\"", "select", None);
    for size in [2, 21, 0] {
        album.operate("combobox \"Size\"", "select", Some(&format!("{size} cm")));
        album
            .outline_with(&format!("Size {size}."))
            .find(&format!("combobox \"Size\" value=\"{size} cm\""));
    }
    let row = album.element("combobox \"Size\"");
    let missing = album.on(&row, "select", json!({"value": "1 m", "allow_popups": true}));
    assert_eq!(missing["error"]["details"]["option_count"], 24, "{missing:?}");
    album.outline_with("combobox \"Size\" value=\"0 cm\" collapsed");
}

fn a_page_that_was_left_takes_no_input(desktop: &Desktop) {
    let mut album = album(desktop);
    let (page, button) = (album.element("group \"Photos\""), album.element("button \"Upper\""));
    album.operate("tab \"Files\"", "select", None);
    // Only OCR reads the rows of a `GtkTreeView`.
    let outline = album.outline_with("Harbour at dawn");
    assert!(!outline.0.contains("group \"Photos\""), "{}", outline.0);
    Outline::of(&album.read(json!({"within": outline.find("list")})))
        .find("text \"Harbour at dawn");
    for refused in [
        album.act("click_mouse", json!({"element_ref": page})),
        album.act("click_mouse", json!({"element_ref": button})),
        album.on(&button, "invoke", json!({})),
    ] {
        assert_eq!(refused["status"], "not_started", "{refused:?}");
    }
    album.outline_with("Nothing yet");
}

fn a_page_of_preferences_is_listed_as_it_shows(desktop: &Desktop) {
    let mut album = album(desktop);
    album.operate("tab \"Settings\"", "select", None);
    let outline = album.outline_with("Number of copies");
    outline.find("checkbox \"Option 19\" unchecked offscreen");
    let refused = album.on(&outline.find("button \"Choose\" disabled"), "invoke", json!({}));
    assert_eq!(refused["error"]["details"]["reason"], "element_disabled", "{refused:?}");
    // A button fills the middle of this row.
    album
        .act("click_mouse", json!({"element_ref": outline.find("listitem \"Frame\"")}))
        .completed();
    album.operate("checkbox \"Option 0\" unchecked", "toggle", None);
    album.outline_with("Switched");
    album.operate("button \"Remove\"", "invoke", None);
    album.outline_with("Pressed Remove 1");
}

fn each_call_of_a_button_is_a_press(desktop: &Desktop) {
    let mut album = album(desktop);
    let button = album.element("button \"Upper\"");
    let step =
        json!({"action": "act_on_element", "element_ref": button, "element_action": "invoke"});
    album.run(&json!([step, step, step]));
    Outline::of(&album.read(json!({}))).find("text \"Pressed Upper 3\"");
}

fn album_with_tooltip(desktop: &Desktop) -> Program {
    let mut album = album(desktop);
    album.act("move_mouse", json!({"element_name": "Main Menu", "duration_ms": 200})).completed();
    let outline = album.outline_with("text \"Main Menu\"").0;
    assert_eq!(outline.matches("text \"Main Menu\"").count(), 1, "{outline}");
    album
}

fn a_tooltip_is_not_taken_for_its_button(desktop: &Desktop) {
    let mut album = album_with_tooltip(desktop);
    let click = json!({"element_name": "Main Menu", "allow_popups": true, "new_session": true});
    album.act("click_mouse", click).completed();
    album.outline_with("menuitem \"Print\"");
}

fn a_tooltip_is_not_taken_for_a_menu(desktop: &Desktop) {
    let mut album = album_with_tooltip(desktop);
    album.act("choose_menu_item", json!({"path": ["Main Menu", "Print"]})).completed();
    album.outline_with("Chose Print");
}
