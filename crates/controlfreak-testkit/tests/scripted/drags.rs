//! Drags within a window and between two.

use controlfreak_core::backend::{Integrity, Key, Modifier, WindowRole};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_testkit::eventually;
use controlfreak_testkit::scripted::{Call, Event, Pressed, Window, World};
use controlfreak_testkit::with;
use serde_json::{Value, json};

use crate::rig::{APP, LEFT_BUTTON, OTHER, Rig, assert_has, assert_mentions, ms};

const START: Point = Point::new(200, 200);
const DROP: Point = Point::new(500, 150);

fn ends() -> Value {
    json!({"start_x": START.x, "start_y": START.y, "end_x": DROP.x, "end_y": DROP.y})
}

fn drag_across(rig: &Rig, more: Value) -> Value {
    rig.act("drag_mouse", with(ends(), more))
}

fn approved(rig: &Rig) -> Value {
    json!({"end_target_ref": rig.id_of("Other"), "duration_ms": 200})
}

fn cover_the_drop(world: &mut World) {
    world.open(Window::new("Intruder", Rect::new(480, 130, 40, 40)));
    world.foreground = Some(APP);
}

#[test]
fn a_drag_presses_at_its_start_travels_and_releases_at_its_end() {
    let rig = Rig::new();
    let began = rig.now();
    let drag =
        json!({"start_x": 200, "start_y": 200, "end_x": 300, "end_y": 290, "duration_ms": 400});
    assert_has!(rig.act("drag_mouse", drag), {"status": "completed", "position": {"local_x": 300, "local_y": 290}});
    assert_eq!(rig.places_of(Event::Down(LEFT_BUTTON)), [(START, APP)]);
    assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(Point::new(300, 290), APP)]);
    let path = rig.places_of(Event::Move);
    assert!(path.len() > 10 && path.is_sorted_by_key(|(point, _)| point.x), "{path:?}");
    assert!((ms(400)..ms(600)).contains(&(rig.now().saturating_sub(began))));
}

#[test]
fn a_drop_on_another_window_needs_its_approval() {
    let rig = Rig::new();
    let result = drag_across(&rig, json!({}));
    rig.assert_refused(&result, "target_invalidated");
    assert_mentions(&result, &["end_target_ref"]);

    rig.end_session();
    assert_has!(drag_across(&rig, approved(&rig)), {"status": "completed"});
    assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(DROP, OTHER)]);
}

#[test]
fn a_drop_goes_through_the_image_of_what_is_dragged_to_whatever_lies_beneath() {
    for (is_covered, status) in [(false, "completed"), (true, "partially_sent")] {
        let rig = Rig::new();
        let arguments = approved(&rig);
        let show_image = move |world: &mut World| {
            if is_covered {
                cover_the_drop(world);
            }
            let mut image = Window::new("Image", Rect::new(DROP.x, DROP.y, 64, 64));
            image.facts.role = WindowRole::Decoration;
            image.facts.process = world.window(APP).facts.process.clone();
            world.open(image);
            world.foreground = Some(APP);
        };
        rig.desktop.before(Call::Send, 4, show_image);
        assert_has!(drag_across(&rig, arguments), {"status": status});
    }
}

const SPOILERS: [fn(&mut World); 4] = [
    cover_the_drop,
    |world| drop(world.close(OTHER)),
    |world| world.window(OTHER).facts.bounds.top += 5,
    |world| world.window(OTHER).facts.process.integrity = Integrity::Level(0x3000),
];

#[test]
fn the_drop_window_is_checked_before_the_press() {
    for spoil in SPOILERS {
        let rig = Rig::new();
        let approval = approved(&rig);
        rig.world(spoil);
        assert_has!(drag_across(&rig, approval), {"status": "not_started"});
        assert_eq!(rig.received(), []);
    }
}

#[test]
fn a_drop_window_that_changes_on_the_way_sends_the_pointer_home() {
    for spoil in SPOILERS {
        let rig = Rig::new();
        rig.desktop.before(Call::Send, 4, spoil);
        assert_has!(drag_across(&rig, approved(&rig)), {"status": "partially_sent"});
        assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(START, APP)]);
    }
}

#[test]
fn a_drag_between_windows_that_is_cancelled_or_disturbed_drops_nothing_on_the_way() {
    let rig = Rig::new();
    let drag = with(ends(), with(approved(&rig), json!({"target_ref": rig.target})));
    let gate = rig.desktop.block_at_nth(Call::Send, 15);
    let pending = rig.client.begin("drag_mouse", drag);
    gate.await_arrival();
    pending.cancel();
    rig.status();
    drop(gate);
    eventually("the button is up", || !rig.places_of(Event::Up(LEFT_BUTTON)).is_empty());
    assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(START, APP)]);

    let rig = Rig::new();
    let shift = Pressed::Key(Key::Modifier(Modifier::Shift));
    rig.desktop.before(Call::Send, 15, move |world| world.user_holds.push(shift));
    assert_has!(drag_across(&rig, approved(&rig)), {
        "error": {"code": "key_held"}, "position": {"local_x": START.x},
    });
    assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(START, APP)]);
}

fn within_the_window() -> Value {
    json!({"start_x": START.x, "start_y": START.y, "end_x": 300, "end_y": 290, "duration_ms": 400})
}

#[test]
fn a_drag_within_a_window_that_is_disturbed_lets_go_where_it_started() {
    let rig = Rig::new();
    let shift = Pressed::Key(Key::Modifier(Modifier::Shift));
    rig.desktop.before(Call::Send, 15, move |world| world.user_holds.push(shift));
    assert_has!(rig.act("drag_mouse", within_the_window()), {"position": {"local_x": START.x}});
    assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(START, APP)]);
}

#[test]
fn a_stopped_drag_moves_no_further_and_says_where_it_let_go() {
    let rig = Rig::new();
    let gate = rig.desktop.block_at_nth(Call::Send, 15);
    let drag = with(within_the_window(), json!({"target_ref": rig.target}));
    let pending = rig.client.begin("drag_mouse", drag);
    gate.await_arrival();
    rig.call("stop_desktop_work", json!({}));
    drop(gate);
    let result = pending.finish();
    let [(released, _)] = rig.places_of(Event::Up(LEFT_BUTTON))[..] else { panic!("{result:?}") };
    assert_ne!(released, START);
    assert_eq!(rig.desktop.count(Call::Send), 15);
    assert_eq!(result["position"]["local_x"], released.x);
    assert!(result["error"].to_string().contains("may have dropped"), "{result:?}");
}

#[test]
fn a_drag_by_the_frame_names_the_tool_for_that_and_never_takes_the_desktop() {
    let rig = Rig::new();
    let result =
        rig.act("drag_mouse", json!({"start_x": 100, "start_y": 25, "end_x": 200, "end_y": 100}));
    assert_has!(result, {"status": "not_started"});
    assert_mentions(&result, &["arrange_window"]);
    assert_eq!(rig.desktop.count(Call::Acquire), 0);
}

#[test]
fn a_button_that_the_user_holds_is_not_pressed_again() {
    let rig = Rig::on(|world| world.user_holds.push(LEFT_BUTTON));
    rig.assert_refused(&drag_across(&rig, approved(&rig)), "key_held");
    rig.assert_refused(&rig.poke(), "key_held");
}
