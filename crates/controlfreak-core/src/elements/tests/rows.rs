//! However a page builds its rows, a button in one is stale once the row shows another item.

use super::{App, ROOT, reason};
use crate::backend::Role;

const FILES: [&str; 3] = ["a.txt", "b.txt", "c.txt"];

/// Adds the nodes `nameN` and `deleteN` of row `N`.
type Build = fn(&App, usize);

fn name(app: &App, parent: &str, row: usize) {
    app.add(parent, &format!("name{row}"), Role::Text, FILES[row]);
}

fn delete(app: &App, parent: &str, row: usize) {
    app.add(parent, &format!("delete{row}"), Role::Button, "Delete");
}

fn group(app: &App, parent: &str, id: String) -> String {
    app.add(parent, &id, Role::Group, "");
    id
}

const LAYOUTS: [(&str, Build); 6] = [
    ("a group for each row", |app, row| {
        let own = group(app, ROOT, format!("row{row}"));
        name(app, &own, row);
        delete(app, &own, row);
    }),
    ("cards with a bar of actions", |app, row| {
        let card = group(app, ROOT, format!("card{row}"));
        name(app, &card, row);
        let actions = group(app, &card, format!("actions{row}"));
        app.add(&actions, &format!("edit{row}"), Role::Button, "Edit");
        delete(app, &actions, row);
    }),
    ("a flat grid", |app, row| {
        name(app, ROOT, row);
        delete(app, ROOT, row);
    }),
    ("a flat grid with the button first", |app, row| {
        delete(app, ROOT, row);
        name(app, ROOT, row);
    }),
    ("a group for each column", |app, row| {
        if row == 0 {
            group(app, ROOT, "names".into());
            group(app, ROOT, "buttons".into());
        }
        name(app, "names", row);
        delete(app, "buttons", row);
    }),
    ("one button with a name of its own", |app, row| {
        let own = group(app, ROOT, format!("row{row}"));
        name(app, &own, row);
        app.add(&own, &format!("delete{row}"), Role::Button, ["Keep", "Delete", "Keep"][row]);
    }),
];

/// The rows, and the reference of the button beside "b.txt".
fn rows(build: Build) -> (App, String) {
    let app = App::new();
    (0..FILES.len()).for_each(|row| build(&app, row));
    app.add(ROOT, "status", Role::StatusBar, "Ready");
    let outline = app.outline();
    let buttons: Vec<_> = outline.lines().filter(|line| line.contains("\"Delete\"")).collect();
    let reference = buttons[buttons.len() / 2].rsplit(' ').next().unwrap().to_owned();
    (app, reference)
}

#[test]
fn a_new_name_beside_a_button_makes_it_stale() {
    for (layout, build) in LAYOUTS {
        let (app, button) = rows(build);
        app.change("name1", |it| it.node.name = "thesis.txt".into());
        assert_eq!(reason(app.aim(&button)), "content_changed", "{layout}");
    }
}

#[test]
fn a_change_elsewhere_or_the_same_name_in_a_new_node_does_not() {
    for (layout, build) in LAYOUTS {
        let (app, button) = rows(build);
        app.change("status", |it| it.node.name = "Busy".into());
        assert!(app.aim(&button).is_ok(), "{layout}");

        let redraw = |old: &str, new: &str, text: &str| {
            app.add("nowhere", new, Role::Text, text);
            let world = &mut *app.world.0.lock();
            world.nodes.remove(old);
            let places = world.children.values_mut().flatten();
            places.filter(|id| *id == old).for_each(|id| *id = new.into());
        };
        redraw("name1", "same", "b.txt");
        assert!(app.aim(&button).is_ok(), "{layout}");
        redraw("same", "other", "thesis.txt");
        assert_eq!(reason(app.aim(&button)), "content_changed", "{layout}");
    }
}

#[test]
fn a_keypad_outlives_a_change_of_its_display() {
    let app = App::new();
    app.add(ROOT, "display", Role::Text, "0");
    for (row, keys) in [["7", "8"], ["4", "5"]].into_iter().enumerate() {
        let row = group(&app, ROOT, format!("row{row}"));
        for key in keys {
            app.add(&row, key, Role::Button, key);
        }
    }
    assert!(app.outline().contains("button \"7\" [e3]"));
    app.change("display", |it| it.node.name = "7".into());
    assert!(app.aim("e3").is_ok());
}
