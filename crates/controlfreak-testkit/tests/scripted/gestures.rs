//! The pauses between clicks and between notches.

use std::time::Duration;

use controlfreak_core::backend::{Axis, DoubleClick};
use controlfreak_testkit::scripted::{Call, Event, Pressed, Window, World};
use controlfreak_testkit::with;
use serde_json::{Value, json};

use crate::rig::{APP_BOUNDS, Rig, assert_has, ms};

fn spot(more: Value) -> Value {
    with(json!({"x": 200, "y": 200, "observation": {"mode": "none"}}), more)
}

/// The time from the last press of a click to the press of the action after it.
fn pause(system: DoubleClick, first: Value, tool: &str, second: Value) -> Duration {
    let rig = Rig::on(|world| world.double_click = system);
    assert_has!(rig.act("click_mouse", spot(first)), {"status": "completed"});
    assert_has!(rig.act(tool, second), {"status": "completed"});
    let mut presses = rig.received();
    presses.retain(|it| matches!(it.event, Event::Down(Pressed::Button(_))));
    let [.., first, second] = presses[..] else { panic!("{presses:?}") };
    second.at.saturating_sub(first.at)
}

#[test]
fn a_click_waits_only_if_it_would_continue_the_one_before() {
    let (unset, generous) = (DoubleClick::default(), DoubleClick { time: ms(900), distance: 30 });
    for (system, first, second, expected) in [
        (unset, json!({}), json!({}), 520),
        (unset, json!({}), json!({"x": 210, "y": 190}), 520),
        (unset, json!({}), json!({"x": 211}), 0),
        (unset, json!({}), json!({"button": "right"}), 0),
        (unset, json!({"click_count": 2}), json!({}), 820),
        (generous, json!({}), json!({"x": 230}), 920),
        (generous, json!({}), json!({"x": 231}), 0),
    ] {
        let pause = pause(system, first, "click_mouse", spot(second.clone()));
        assert_eq!(pause, ms(expected), "{system:?} {second}");
    }
    let drag = json!({"start_x": 200, "start_y": 200, "end_x": 300, "end_y": 290});
    assert_eq!(pause(unset, json!({}), "drag_mouse", drag), ms(520));
}

#[test]
fn a_refused_click_does_not_hide_the_one_before() {
    let rig = Rig::new();
    rig.act("click_mouse", spot(json!({})));
    let clicked = rig.now();
    rig.world(|world| world.user_holds.push(crate::rig::LEFT_BUTTON));
    assert_has!(rig.act("click_mouse", spot(json!({"x": 300}))), {"status": "not_started"});
    rig.world(|world| world.user_holds.clear());
    assert_has!(rig.act("click_mouse", spot(json!({}))), {"status": "completed"});
    assert!(rig.now() >= clicked + ms(500));
}

fn notch_times(rig: &Rig) -> Vec<Duration> {
    let notches = rig.received().into_iter();
    notches.filter(|it| it.event == Event::Wheel(Axis::Vertical, -120)).map(|it| it.at).collect()
}

#[test]
fn only_a_browser_gets_its_notches_apart() {
    for (has_browsers, interval) in [(false, 0), (true, 20)] {
        let rig = Rig::on(|world| world.has_browsers = has_browsers);
        let scrolled = rig.act("scroll_mouse", spot(json!({"delta_y": -600})));
        assert_has!(scrolled, {"status": "completed"});
        let times = notch_times(&rig);
        let pauses: Vec<_> = times.array_windows().map(|[a, b]| b.saturating_sub(*a)).collect();
        assert_eq!(pauses, [ms(interval); 4]);
    }
}

#[test]
fn a_window_that_appears_in_mid_scroll_gets_no_notch() {
    let rig = Rig::on(|world| world.has_browsers = true);
    let cover = |world: &mut World| _ = world.open(Window::new("Cover", APP_BOUNDS));
    rig.desktop.before(Call::Ping, 3, cover);
    let scrolled = rig.act("scroll_mouse", spot(json!({"delta_y": -600})));
    assert_has!(scrolled, {"status": "partially_sent", "error": {"code": "target_invalidated"}});
    assert_eq!(notch_times(&rig).len(), 2);
}
