use super::{App, ROOT, window};
use crate::backend::{Role, State, States, Verb};
use crate::elements::{ElementAction, Entered, Limit, ReadOptions, Readback};
use crate::geometry::Rect;

fn app_with_field(value: &str) -> App {
    let app = App::new();
    app.add(ROOT, "it", Role::TextBox, "It");
    hold(&app, "it", value, &[State::Focused]);
    app
}

fn hold(app: &App, id: &str, value: &str, states: &[State]) {
    app.change(id, |it| it.node.value = Some(value.into()));
    app.change(id, |it| it.node.states = states.iter().map(|&it| (it, true)).collect::<States>());
}

fn typed(app: &App, text: &str) -> Option<Entered> {
    Entered::typed(&app.elements.focused(&window(), &|| false).unwrap(), text)
}

fn verdict(app: &App, entered: &Entered) -> &'static str {
    match app.elements.read_back(entered, &window(), &|_| false, &|| false) {
        Readback::Verified(_) => "verified",
        Readback::Contradicted(_) => "contradicted",
        Readback::Unverified => "unverified",
        Readback::Busy => "busy",
    }
}

#[test]
fn enter_and_tab_explain_only_what_a_command_can_do() {
    const LINE: &[State] = &[State::Focused];
    const LINES: &[State] = &[State::Focused, State::Multiline];
    for (text, after, states, expected) in [
        ("a\nb", "a\r\nb", LINES, "verified"),
        ("a  b", "a\u{a0} b", LINES, "verified"),
        ("hello", "", LINE, "contradicted"),
        ("hello\n", "", LINE, "unverified"),
        ("hello\n", "hel", LINE, "contradicted"),
        ("one\ntwo", "two", LINES, "unverified"),
        ("one\ntwo", "one", LINES, "contradicted"),
        ("one\ntwo\nthree", "one\ntw", LINES, "contradicted"),
        ("if x:\ny", "if x:\n    y", LINES, "contradicted"),
        ("if x:\n", "if x:\n    ", LINES, "contradicted"),
        ("a\tb", "a    b", LINES, "contradicted"),
        ("1+1\n", "1+1\n2\n> ", LINES, "unverified"),
        ("Doc\t", "Documents/", LINE, "unverified"),
        ("Ada\tLovelace", "Ada", &[], "unverified"),
        ("12,50\tcash", "1250", &[], "contradicted"),
        ("hi 👍", "hi \u{fffc}", LINES, "unverified"),
        ("red, green, bl", "bl", LINE, "unverified"),
        ("red, green", "red", LINE, "contradicted"),
        ("4711", "4", &[], "unverified"),
        ("4711", "4", LINE, "contradicted"),
        ("4711", "1", &[], "contradicted"),
        ("4711", "", &[State::Offscreen], "unverified"),
    ] {
        let app = app_with_field("");
        let entered = typed(&app, text).unwrap();
        hold(&app, "it", after, states);
        assert_eq!(verdict(&app, &entered), expected, "{text:?} {after:?}");
    }
}

#[test]
fn the_rest_of_a_text_belongs_only_in_the_next_box() {
    for (top, expected) in [(0, "unverified"), (200, "contradicted")] {
        let app = app_with_field("");
        let entered = typed(&app, "4711").unwrap();
        hold(&app, "it", "47", &[]);
        app.add(ROOT, "next", Role::TextBox, "");
        hold(&app, "next", "11", &[State::Focused]);
        app.change("next", |it| it.bounds = Some(Rect::new(110, top, 100, 100)));
        assert_eq!(verdict(&app, &entered), expected);
    }
}

#[test]
fn a_field_that_only_catches_keys_is_not_read() {
    for (width, height, is_read) in
        [(9, 17, false), (1, 1, false), (28, 20, true), (400, 900, true)]
    {
        let app = app_with_field("");
        app.change("it", |it| it.bounds = Some(Rect::new(0, 0, width, height)));
        assert_eq!(typed(&app, "x").is_some(), is_read, "{width}");
    }
}

#[test]
fn a_value_that_was_set_must_be_all_that_the_field_holds() {
    for (after, expected) in [
        ("Ada", "verified"),
        ("ADA", "unverified"),
        ("BobAda", "contradicted"),
        ("Ada L", "contradicted"),
    ] {
        let app = app_with_field("Bob");
        app.change("it", |it| it.verbs = vec![Verb::SetValue]);
        app.outline();
        let action = ElementAction::new(Verb::SetValue, Some("Ada".into())).unwrap();
        let mut operation = app.elements.begin("e2", &action).unwrap();
        operation.next_step(&|| false).unwrap();
        hold(&app, "it", after, &[]);
        assert_eq!(verdict(&app, &operation.into_entered().unwrap()), expected, "{after}");
    }
}

#[test]
fn each_entry_in_a_sheet_is_compared_with_its_cell() {
    for (last, cursor, expected) in [
        ("teh", "Z4", Readback::Verified("Z2: Tea, AA2: 3, Z3: teh".into())),
        ("the", "Z4", Readback::Contradicted("Z3: the".into())),
        ("the", "Z5", Readback::Unverified),
    ] {
        let app = App::new();
        app.add(ROOT, "sheet", Role::Table, "");
        app.set("sheet", State::Sheet);
        for cell in ["Z2", "AA2", "Z3", cursor] {
            app.add("sheet", cell, Role::Cell, cell);
        }
        app.set("Z2", State::Focused);
        let sheet = app.world.0.lock().nodes["sheet"].node.clone();
        let entries = app.elements.cell_entries(&sheet, "Tea\t3\nteh\n", &|| false).unwrap();
        for (cell, value) in [("Z2", "Tea"), ("AA2", "3"), ("Z3", last)] {
            hold(&app, cell, value, &[]);
        }
        app.set(cursor, State::Focused);
        assert_eq!(app.elements.read_back_cells(&entries, &|| false), expected);
    }
}

#[test]
fn a_search_says_where_it_could_not_look() {
    let search = ReadOptions { name: Some("needle".into()), ..ReadOptions::default() };
    let app = app_with_field(&"hay ".repeat(30_000));
    assert_eq!(app.read(&search).unwrap().limits_reached, [Limit::LongValue]);
    for (role, state, limits) in [
        (Role::Document, State::InWebPage, &[Limit::Loading][..]),
        (Role::Document, State::Loading, &[Limit::Loading]),
        (Role::Document, State::Paged, &[Limit::LongValue, Limit::Pages]),
        (Role::List, State::Virtualised, &[Limit::VirtualList]),
        (Role::Document, State::Focused, &[]),
    ] {
        let app = app_with_field("hay");
        app.add(ROOT, "part", role, "");
        app.set("part", state);
        assert_eq!(app.read(&search).unwrap().limits_reached, limits, "{state:?}");
    }
}

#[test]
fn a_difference_names_the_fewest_rows_that_have_moved() {
    let app = App::new();
    for (parent, id) in
        [(ROOT, "todo"), ("todo", "a"), ("todo", "b"), ("todo", "c"), (ROOT, "done")]
    {
        app.add(parent, id, if parent == ROOT { Role::List } else { Role::ListItem }, id);
    }
    let after = |todo: &[&str], done: &[&str]| {
        let since = Some(app.read(&ReadOptions::default()).unwrap().snapshot_id);
        for (list, ids) in [("todo", todo), ("done", done)] {
            app.world
                .0
                .lock()
                .children
                .insert(list.into(), ids.iter().map(|&it| it.into()).collect());
        }
        app.read(&ReadOptions { since, ..ReadOptions::default() }).unwrap().outline
    };
    assert_eq!(after(&["a", "b", "c"], &[]), "");
    assert_eq!(after(&["b", "c", "a"], &[]), "~ listitem \"a\" moved_after=e5 [e3]");
    assert_eq!(after(&["b", "a"], &["c"]), "~ listitem \"c\" moved_first_in=e6 [e5]");
}
