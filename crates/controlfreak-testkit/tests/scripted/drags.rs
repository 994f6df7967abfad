//! Drags within a window and between two.

use controlfreak_core::backend::{DRAG_RETURN_TIME, Integrity, Key, Modifier, WindowRole};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_testkit::eventually;
use controlfreak_testkit::scripted::{Call, Event, Pressed, Window, World};
use controlfreak_testkit::with;
use serde_json::{Value, json};

use crate::rig::{APP, APP_BOUNDS, LEFT_BUTTON, OTHER, Rig, assert_has, assert_mentions, ms};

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
fn even_the_fastest_drag_rests_on_each_of_its_last_pixels() {
    let rig = Rig::new();
    let at_once = with(approved(&rig), json!({"duration_ms": 0}));
    assert_has!(drag_across(&rig, at_once), {"status": "completed"});
    let mut moves = rig.received();
    moves.retain(|it| it.event == Event::Move && it.pointer.x >= DROP.x - 3);
    moves.dedup_by_key(|it| it.pointer);
    let places: Vec<_> = moves.iter().map(|it| DROP.x - it.pointer.x).collect();
    assert_eq!(places, [3, 2, 1, 0]);
    assert!(moves.is_sorted_by(|one, next| one.at + ms(20) <= next.at), "{moves:?}");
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
fn a_stopped_drag_makes_one_move_back_and_lets_go_of_its_modifiers_first() {
    let rig = Rig::new();
    let gate = rig.desktop.block_at_nth(Call::Send, 15);
    let drag = with(within_the_window(), json!({"target_ref": rig.target, "modifiers": ["ctrl"]}));
    let pending = rig.client.begin("drag_mouse", drag);
    gate.await_arrival();
    assert_eq!(rig.world(|world| world.crash_return), Some(START));
    rig.call("stop_desktop_work", json!({}));
    drop(gate);
    assert_has!(pending.finish(), {"status": "partially_sent", "position": {"local_x": START.x}});

    let mut cleanup = rig.received();
    cleanup.retain(|it| it.batch.is_none());
    let ctrl = Pressed::Key(Key::Modifier(Modifier::Ctrl));
    let events: Vec<_> = cleanup.iter().map(|it| (it.event, it.pointer)).collect();
    assert_eq!(
        events,
        [Event::Move, Event::Up(ctrl), Event::Up(LEFT_BUTTON)].map(|it| (it, START))
    );
    assert!(cleanup[2].at >= cleanup[0].at + DRAG_RETURN_TIME);
    assert_eq!(rig.desktop.count(Call::Send), 15);
    assert_eq!(rig.world(|world| world.crash_return), None);
}

#[test]
fn a_drag_whose_start_has_changed_lets_go_where_that_now_is_or_on_the_title_bar() {
    let on_title_bar = |x| Point::new(x, APP_BOUNDS.top + 12);
    let changes: [(fn(&mut World), _); 3] = [
        (|world| world.window(APP).facts.bounds.top += 30, Point::new(START.x, START.y + 30)),
        (|world| world.window(APP).facts.bounds.height += 30, on_title_bar(180)),
        (
            |world| _ = world.open(Window::new("Cover", Rect::new(150, 0, 100, 250))),
            on_title_bar(100),
        ),
    ];
    for (change, place) in changes {
        let rig = Rig::new();
        rig.desktop.before(Call::Send, 15, change);
        assert_has!(rig.act("drag_mouse", within_the_window()), {"status": "partially_sent"});
        assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)), [(place, APP)]);
    }
}

#[test]
fn a_drag_with_nowhere_to_go_back_to_stays_and_says_so() {
    let changes: [fn(&mut World); 2] =
        [|world| drop(world.close(APP)), |world| _ = world.open(Window::new("Cover", APP_BOUNDS))];
    for change in changes {
        let rig = Rig::new();
        rig.desktop.before(Call::Send, 15, change);
        let result = rig.act("drag_mouse", within_the_window());
        assert_mentions(&result, &["may have dropped"]);
        assert_eq!(result["position"]["local_x"], rig.world(|world| world.pointer.x));
        assert_eq!(rig.desktop.count(Call::ReturnPointer), 0);
    }
}

#[test]
fn a_finished_drag_leaves_the_guardian_no_move_to_make() {
    let rig = Rig::new();
    let steps = json!([with(within_the_window(), json!({"action": "drag"})), {"action": "press_keys", "keys": ["f5"]}]);
    rig.desktop.before(Call::FindKeys, 1, |world| assert_eq!(world.crash_return, None));
    assert_has!(rig.act("run_actions", json!({"steps": steps})), {"status": "completed"});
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
