//! Waiting for pixels, windows and text.

use std::ops::RangeInclusive;
use std::time::Duration;

use controlfreak_core::backend::Role;
use controlfreak_core::geometry::Rect;
use controlfreak_testkit::scripted::{Call, Widget, Window, World};
use serde_json::{Value, json};

use crate::rig::{APP, OTHER, Rig, assert_has, ms};
use crate::settling::{animate, blink, progress, repaint};

pub(crate) fn show_saved(world: &mut World) {
    world.window(APP).widgets.push(Widget::new(Role::Text, "Saved", Rect::new(200, 60, 30, 10)));
}

/// Runs a wait during which `change` happens after a second, with and without repaint events.
#[track_caller]
fn assert_waits(
    change: fn(&mut World),
    tool: &str,
    arguments: &Value,
    pattern: &Value,
    within: RangeInclusive<u64>,
) {
    for announces in [true, false] {
        let rig = Rig::on(|world| world.announces_repaints = announces);
        rig.world(|world| world.after(ms(1000), change));
        let result = rig.call(tool, arguments.clone());
        assert_has!(result, (pattern), "events: {announces}");
        let limit = within.end() + if announces { 0 } else { 220 };
        let elapsed = result["elapsed_ms"].as_u64().unwrap();
        assert!((*within.start()..=limit).contains(&elapsed), "{elapsed} ms, events: {announces}");
    }
}

#[test]
fn a_visual_wait_ends_when_the_change_has_been_stable() {
    const WAIT: &str = "wait_for_visual_change";
    let changed = json!({"changed": true, "timed_out": false});
    assert_waits(repaint, WAIT, &json!({}), &changed, 1250..=1280);
    assert_waits(repaint, WAIT, &json!({"stable_ms": 0}), &changed, 1000..=1030);
    assert_waits(show_saved, WAIT, &json!({}), &changed, 1250..=1280);
    assert_waits(progress, WAIT, &json!({}), &changed, 2000..=2080);
    assert_waits(
        animate,
        WAIT,
        &json!({"timeout_ms": 1500}),
        &json!({"timed_out": true}),
        1500..=1500,
    );
}

#[test]
fn a_visual_wait_ignores_what_is_too_small_or_elsewhere() {
    const WAIT: &str = "wait_for_visual_change";
    let nothing = json!({"changed": false, "timed_out": true, "error": null});
    assert_waits(blink, WAIT, &json!({"timeout_ms": 1500}), &nothing, 1500..=1500);
    assert_waits(show_saved, WAIT, &json!({"difference_threshold": 0.05}), &nothing, 5000..=5000);
    assert_waits(repaint, WAIT, &json!({"display_id": "left"}), &nothing, 5000..=5000);
}

#[test]
fn a_still_screen_is_not_sampled_where_repaints_are_announced() {
    let rig = Rig::new();
    rig.call("wait_for_visual_change", json!({"timeout_ms": 30_000}));
    assert!(rig.desktop.count(Call::Sample) + rig.desktop.count(Call::Capture) < 70);
}

#[test]
fn the_indicator_coming_on_is_no_change_since_a_baseline() {
    let rig = Rig::on(|world| world.spoiled.push(Rect::new(0, 0, 640, 40)));
    let since = json!({"baseline_id": rig.call("capture_visual_baseline", json!({}))["baseline_id"], "timeout_ms": 400});
    rig.poke();
    assert_has!(rig.call("wait_for_change_since", since.clone()), {"changed": false});
    rig.world(repaint);
    assert_has!(rig.call("wait_for_change_since", since), {"changed": true, "timed_out": false});
}

#[test]
fn sixteen_baselines_are_kept_for_five_minutes() {
    let rig = Rig::new();
    let ids: Vec<_> = (0..17)
        .map(|_| rig.call("capture_visual_baseline", json!({}))["baseline_id"].take())
        .collect();
    let is_kept = |id: &Value| {
        rig.call("wait_for_change_since", json!({"baseline_id": id, "timeout_ms": 0}))["error"]
            .is_null()
    };
    assert_eq!([&ids[0], &ids[1], &ids[16]].map(is_kept), [false, true, true]);
    rig.desktop.advance(Duration::from_secs(301));
    assert!(!is_kept(&ids[16]));
}

#[test]
fn a_window_wait_needs_every_condition() {
    let open = |world: &mut World| {
        world.open(Window::new("Save As", Rect::new(0, 0, 90, 90)));
    };
    let wait = |change, arguments, pattern, within| {
        assert_waits(change, "wait_for_window", &arguments, &pattern, within);
    };
    wait(
        open,
        json!({"title_contains": "save"}),
        json!({"matched": true, "window": {"title": "Save As"}}),
        1000..=1030,
    );
    wait(
        open,
        json!({"title_contains": "save", "is_foreground": false}),
        json!({"matched": false, "timed_out": true}),
        5000..=5000,
    );
    wait(
        |world| world.raise(OTHER),
        json!({"title_contains": "Other", "is_foreground": true}),
        json!({"matched": true}),
        1000..=1030,
    );
}

#[test]
fn a_text_wait_sees_text_come_and_go() {
    let satisfied = json!({"satisfied": true, "timed_out": false});
    assert_waits(show_saved, "wait_for_text", &json!({"query": "saved"}), &satisfied, 1000..=1200);
    let gone = json!({"query": "Secret", "condition": "disappears"});
    assert_waits(|world| drop(world.close(OTHER)), "wait_for_text", &gone, &satisfied, 1000..=1200);
    assert_waits(
        repaint,
        "wait_for_text",
        &gone,
        &json!({"satisfied": false, "timed_out": true, "count": 1}),
        5000..=5000,
    );
}

#[test]
fn a_lock_screen_ends_a_wait_instead_of_satisfying_it() {
    for (tool, arguments) in [
        ("wait_for_visual_change", json!({})),
        ("wait_for_text", json!({"query": "Secret", "condition": "disappears"})),
    ] {
        let rig = Rig::new();
        rig.world(|world| {
            world.after(ms(500), |world| {
                world.seat.unlocked = Some(false);
                world.close(OTHER);
            });
        });
        assert_has!(rig.call(tool, arguments), {"error": {"code": "control_environment_unavailable"}}, "{tool}");
    }
}

#[test]
fn the_shell_ends_a_window_wait_only_if_it_is_named() {
    let rig = Rig::on(|world| drop(world.close(OTHER)));
    let wait = |filter| rig.call("wait_for_window", filter);
    assert_has!(wait(json!({"is_foreground": false})), {"matched": false});
    let named = json!({"is_foreground": false, "title_contains": "Shell"});
    assert_has!(wait(named), {"window": {"kind": "shell"}});
}

#[test]
fn baselines_take_at_most_256_megabytes() {
    // Each takes 100 MB.
    let rig = Rig::on(|world| world.pixels_per_unit = 9);
    let ids =
        [(); 3].map(|()| rig.call("capture_visual_baseline", json!({}))["baseline_id"].take());
    let since = |id| rig.call("wait_for_change_since", json!({"baseline_id": id, "timeout_ms": 0}));
    assert_has!(since(&ids[0]), {"error": {"code": "invalid_arguments"}});
    assert_has!(since(&ids[1]), {"changed": false});
}
