//! The person at the desk uses the keyboard and the mouse.

use std::time::Duration;

use controlfreak_core::backend::{Key, Modifier};
use controlfreak_testkit::scripted::{Call, Event, Pressed, World};
use serde_json::{Value, json};

use crate::rig::{APP, LEFT_BUTTON, Rig, assert_has, ms};

const TEXT: &str = "eight by eight by eight.";

/// A server whose session is open, and a person who has done nothing.
fn in_session() -> Rig {
    let rig = Rig::new();
    assert_eq!(time_to_complete(&rig, Rig::poke), Duration::ZERO);
    rig.world(|world| world.received.clear());
    // Any sooner, the next click would wait so as not to make a double click.
    rig.desktop.advance(ms(600));
    rig
}

fn type_text(rig: &Rig) -> Value {
    rig.act("type_text", json!({"text": TEXT}))
}

fn time_to_complete(rig: &Rig, act: impl Fn(&Rig) -> Value) -> Duration {
    let started = rig.now();
    assert_has!(act(rig), {"status": "completed"});
    rig.now().saturating_sub(started)
}

/// Has the person do `deed` now, and ten times a second for the next `tenths`.
fn keep_doing(
    rig: &Rig,
    tenths: u64,
    deed: impl Fn(&mut World, i32) + Copy + Send + Sync + 'static,
) {
    for (tenth, sign) in (0..=tenths).zip([1, -1].into_iter().cycle()) {
        rig.world(|world| world.after(ms(100 * tenth), move |world| deed(world, sign)));
    }
}

#[test]
fn the_key_that_approved_the_call_delays_it_and_refuses_nothing() {
    let rig = Rig::new();
    rig.world(World::user_presses_key);
    rig.desktop.advance(ms(100));
    assert_eq!(time_to_complete(&rig, type_text), ms(200));
    assert_eq!(rig.typed(APP), TEXT);
}

#[test]
fn neither_our_own_input_nor_the_users_of_long_ago_is_waited_for() {
    let rig = in_session();
    rig.end_session();
    assert_eq!(time_to_complete(&rig, type_text), Duration::ZERO);
    rig.world(|world| {
        world.user_presses_key();
        world.user_moves_by(50, 50);
    });
    rig.desktop.advance(ms(300));
    assert_eq!(time_to_complete(&rig, Rig::poke), Duration::ZERO);
}

#[test]
fn a_modifier_that_is_about_to_come_up_is_waited_for() {
    let rig = in_session();
    rig.world(|world| {
        world.user_presses_key();
        world.user_holds.push(Pressed::Key(Key::Modifier(Modifier::Ctrl)));
        world.after(ms(700), |world| world.user_holds.clear());
    });
    assert_eq!(time_to_complete(&rig, type_text), ms(700));
}

#[test]
fn a_person_who_goes_on_typing_gets_no_input_and_keeps_the_foreground() {
    let rig = in_session();
    keep_doing(&rig, 100, |world, _| world.user_presses_key());
    let focus = rig.call("focus_window", json!({"window_id": rig.target}));
    for result in [focus, type_text(&rig), rig.poke()] {
        rig.assert_refused(&result, "user_input");
        assert_has!(result, {"error": {"retryable": true, "details": {"reason": "still_active"}}});
    }
}

#[test]
fn a_moving_pointer_holds_back_clicks_but_not_keys() {
    let rig = in_session();
    keep_doing(&rig, 30, |world, sign| world.user_moves_by(40 * sign, 0));
    rig.assert_refused(&rig.poke(), "user_input");
    assert_eq!(time_to_complete(&rig, type_text), Duration::ZERO);
    assert_eq!(time_to_complete(&rig, Rig::poke), ms(1300));
}

#[test]
fn a_jittering_mouse_delays_and_stops_nothing() {
    let rig = in_session();
    keep_doing(&rig, 30, |world, sign| world.user_moves_by(sign, sign));
    assert_eq!(time_to_complete(&rig, Rig::poke), Duration::ZERO);
    assert_has!(rig.click(100, 280, json!({"duration_ms": 500})), {"status": "completed"});
}

#[test]
fn a_key_stops_a_text_with_an_exact_count_and_the_wheel_does_not() {
    let rig = in_session();
    rig.desktop.before(Call::Send, 1, World::user_turns_wheel);
    rig.desktop.before(Call::Send, 3, World::user_presses_key);
    assert_has!(type_text(&rig), {
        "status": "partially_sent", "action": {"sent_utf16_units": 16},
        "error": {"code": "user_input", "retryable": false, "details": {"reason": "pressed"}},
    });
    assert_eq!(rig.typed(APP), TEXT[..16]);
}

#[test]
fn the_wheel_or_the_pointer_stops_a_click_on_its_way() {
    let deeds: [fn(&mut World); 2] = [World::user_turns_wheel, |world| world.user_moves_by(0, -90)];
    for deed in deeds {
        let rig = in_session();
        rig.world(|world| world.after(ms(105), deed));
        let result = rig.click(100, 280, json!({"duration_ms": 500}));
        assert_has!(result, {"status": "partially_sent", "error": {"code": "user_input"}});
        assert_eq!(rig.places_of(Event::Down(LEFT_BUTTON)), []);
    }
}

#[test]
fn between_steps_a_press_ends_the_run_and_a_move_only_delays_it() {
    let click = json!({"action": "click", "display_id": "primary", "x": 100, "y": 280});
    let steps = json!({"steps": [{"action": "wait", "wait_ms": 200}, click]});
    let run = |rig: &Rig| rig.act("run_actions", steps.clone());

    let rig = in_session();
    rig.world(|world| world.after(ms(100), World::user_presses_key));
    assert_has!(run(&rig), {"error": {"code": "user_input", "details": {"step": 1}}});
    assert_eq!(rig.received(), []);

    let rig = in_session();
    rig.world(|world| world.after(ms(100), |world| world.user_moves_by(40, 0)));
    assert!(time_to_complete(&rig, run) >= ms(400));
}
