use std::time::Duration;

use proptest::proptest;

use super::{App, ROOT};
use crate::ErrorCode;
use crate::backend::{Role, State};
use crate::elements::{Limit, ReadOptions};

fn with_long_list() -> App {
    let app = App::new();
    app.add(ROOT, "list", Role::List, "Files");
    for row in 0..5000 {
        app.add("list", &row.to_string(), Role::ListItem, &format!("Row {row}"));
    }
    app.add(ROOT, "open", Role::Button, "Open");
    app
}

#[test]
fn layout_labels_and_hidden_parts_are_pruned() {
    let app = App::new();
    app.add(ROOT, "box", Role::Layout, "");
    app.add("box", "label", Role::Text, "Name:");
    app.add("box", "name", Role::TextBox, "Name");
    app.add("box", "tools", Role::Toolbar, "");
    app.add("box", "page", Role::Layout, "");
    app.add("page", "unseen", Role::Button, "Unseen");
    app.set("page", State::Hidden);
    app.add("box", "go", Role::Button, "");
    app.add("go", "caption", Role::Text, "Go");
    assert_eq!(app.outline(), "window \"App\" [e1]\n textbox \"Name\" [e2]\n button \"Go\" [e3]");
}

#[test]
fn a_password_stays_secret_even_if_the_backend_tells_it() {
    let app = App::new();
    app.add(ROOT, "secret", Role::Password, "PIN");
    app.add("secret", "inner", Role::Text, "hunter2");
    app.change("secret", |it| it.node.value = Some("hunter2".into()));
    app.set("secret", State::Focused);
    assert_eq!(app.outline(), "window \"App\" [e1]\n password \"PIN\" focused [e2]");
    assert_eq!(app.locate("e2").unwrap().value, None);
    assert!(app.elements.focused(&super::window(), &|| false).unwrap().node.value.is_none());
    for options in [
        ReadOptions { name: Some("hunter".into()), ..ReadOptions::default() },
        ReadOptions { within: Some("e2".into()), ..ReadOptions::default() },
    ] {
        assert!(!app.read(&options).unwrap().outline.contains("hunter"));
    }
}

#[test]
fn a_long_list_does_not_crowd_out_what_follows_it() {
    let read = with_long_list().read(&ReadOptions::default()).unwrap();
    let lines: Vec<_> = read.outline.lines().collect();
    assert_eq!(lines.len(), 250);
    assert_eq!(lines[1], " list \"Files\" [e2] +4753 more");
    assert!(lines[249].starts_with(" button \"Open\""));
    assert_eq!(read.limits_reached, [Limit::LongList, Limit::MaxElements]);
}

#[test]
fn a_name_is_searched_for_to_the_end_of_a_long_list() {
    let options = ReadOptions { name: Some(" ROW 4999".into()), ..ReadOptions::default() };
    let read = with_long_list().read(&options).unwrap();
    assert_eq!((read.outline.as_str(), read.truncated), ("listitem \"Row 4999\" [e1]", false));
}

#[test]
fn a_slow_application_gives_what_there_was_time_for_and_no_removals() {
    let app = with_long_list();
    let since = Some(app.read(&ReadOptions::default()).unwrap().snapshot_id);
    app.world.0.lock().delay = Duration::from_secs(6);
    let read = app.read(&ReadOptions::default()).unwrap();
    assert_eq!((read.outline.lines().count(), read.limits_reached), (3, vec![Limit::Time]));
    assert_eq!(app.read(&ReadOptions { since, ..ReadOptions::default() }).unwrap().outline, "");
}

#[test]
fn a_vanished_subtree_and_a_cycle_are_skipped() {
    let app = App::new();
    app.add(ROOT, "gone", Role::Group, "Gone");
    app.add(ROOT, "loop", Role::Group, "Loop");
    app.world.0.lock().children.remove("gone");
    app.world.0.lock().children.insert("loop".into(), vec![ROOT.into()]);
    let read = app.read(&ReadOptions::default()).unwrap();
    assert_eq!((read.outline.lines().count(), read.limits_reached), (3, vec![Limit::TreeChanged]));
}

#[test]
fn since_gives_only_the_difference_and_only_for_the_same_question() {
    let app = App::new();
    for id in ["same", "ticked", "removed"] {
        app.add(ROOT, id, Role::CheckBox, id);
    }
    let since = Some(app.read(&ReadOptions::default()).unwrap().snapshot_id);
    app.set("ticked", State::Checked);
    app.world.0.lock().nodes.remove("removed");
    app.add(ROOT, "new", Role::Text, "Saved");
    let options = ReadOptions { since, ..ReadOptions::default() };
    assert_eq!(
        app.read(&options).unwrap().outline,
        "~ checkbox \"ticked\" checked [e3]\n+ text \"Saved\" [e5]\n- checkbox \"removed\" [e4]"
    );
    let filtered = ReadOptions { role: Some(Role::Text), ..options };
    assert_eq!(app.read(&filtered).unwrap_err().code, ErrorCode::InvalidArguments);
}

#[test]
fn a_role_is_read_as_people_write_it() {
    assert_eq!("Check Box".parse(), Ok(Role::CheckBox));
    assert_eq!("edit".parse(), Ok(Role::TextBox));
    assert!("knob".parse::<Role>().unwrap_err().message.contains("slider"));
}

#[test]
fn text_is_absent_only_from_a_tree_that_was_read_whole() {
    let app = App::new();
    assert_eq!(app.visible_texts(), (Vec::new(), false));
    app.add(ROOT, "notes", Role::TextBox, "Notes");
    app.change("notes", |it| it.node.value = Some("Buy milk".into()));
    app.add(ROOT, "bar", Role::Group, "");
    app.add("bar", "status", Role::Text, "Saved");
    assert_eq!(app.visible_texts(), (vec!["Buy milk".into(), "Saved".into()], true));
    app.set("status", State::Offscreen);
    assert_eq!(app.visible_texts(), (vec!["Buy milk".into()], true));
    app.world.0.lock().children.remove("bar");
    assert_eq!(app.visible_texts(), (vec!["Buy milk".into()], false));
}

proptest! {
    #[test]
    fn text_cannot_pose_as_an_element(name in "x[\"\\\\\n\r\u{85}\u{2028}\u{202e}a \\[e1\\]]{0,250}") {
        let app = App::new();
        app.add(ROOT, "text", Role::Text, &name);
        let outline = app.outline();
        assert_eq!(outline.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{202e}']).count(), 2);
        assert_eq!(outline.replace("\\\\", "").replace("\\\"", "").matches('"').count(), 4);
    }
}
