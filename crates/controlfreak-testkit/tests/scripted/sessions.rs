//! Who owns the desktop, for how long, and what the person at the desk sees of it.

use std::time::Duration;

use controlfreak_core::backend::GlowLevel;
use controlfreak_core::engine::Settings;
use controlfreak_core::indicator::BAR_TEXT;
use controlfreak_testkit::eventually;
use controlfreak_testkit::scripted::{Call, Fault, ScriptedDesktop};
use controlfreak_testkit::with;
use serde_json::{Value, json};

use crate::client::Client;
use crate::rig::{OTHER, Rig, assert_has, ms};

fn hold_after(rig: &Rig, gaps_ms: &[u64]) -> Value {
    rig.poke();
    for &gap in gaps_ms {
        rig.desktop.advance(ms(gap));
        assert_has!(rig.poke(), {"status": "completed"});
    }
    rig.status()["session"]["hold_ms"].take()
}

fn begin(rig: &Rig, more: Value) -> Value {
    rig.call("begin_control_session", with(json!({"target_ref": rig.target}), more))
}

#[test]
fn looking_and_bad_arguments_leave_the_desktop_alone() {
    let rig = Rig::new();
    for tool in
        ["capture_display", "read_text_in_region", "capture_visual_baseline", "list_displays"]
    {
        assert_has!(rig.call(tool, json!({})), {"error": null});
    }
    let bad_calls = [
        ("press_keys", json!({"keys": ["nonsense"]})),
        ("click_mouse", json!({"x": 250})),
        ("arrange_window", json!({"x": 5000, "y": 0})),
        ("press_keys", json!({"keys": ["a"], "expect": {"text_appears": "x".repeat(2000)}})),
        ("click_mouse", json!({"x": 640, "y": 0})),
        ("click_mouse", json!({"x": 250, "y": 250, "display_id": "missing"})),
        (
            "click_mouse",
            json!({"x": 250, "y": 250, "observation": {"region": {"x": 600, "y": 0, "width": 99, "height": 9}}}),
        ),
    ];
    for (tool, arguments) in bad_calls {
        rig.assert_refused(&rig.act(tool, arguments.clone()), "invalid_arguments");
        assert_eq!(rig.desktop.count(Call::Acquire), 0, "{arguments}");
    }
    assert_has!(rig.status(), {"session": {"state": "dormant"}});
    assert_has!(rig.end_session(), {"status": "not_owned"});
}

#[test]
fn a_session_stays_armed_between_actions_until_it_is_ended() {
    let rig = Rig::new();
    assert_has!(begin(&rig, json!({})), {"status": "armed", "session": {"hold_ms": 45_000}});
    let shown = || rig.world(|world| (world.owned, world.glow, world.bar));
    assert_eq!(shown(), (true, Some(GlowLevel::Armed), Some(BAR_TEXT)));
    rig.poke();
    assert_eq!(shown(), (true, Some(GlowLevel::Armed), Some(BAR_TEXT)));
    assert_has!(rig.end_session(), {"status": "closed", "session": {"state": "dormant"}});
    assert_eq!(shown(), (false, None, None));
}

#[test]
fn the_hold_grows_with_the_pace_of_the_work() {
    assert_eq!(hold_after(&Rig::new(), &[]), 8_000);
    assert_eq!(hold_after(&Rig::new(), &[7_000]), 20_000);
    assert_eq!(hold_after(&Rig::new(), &[1_000, 1_000]), 45_000);
    assert_eq!(hold_after(&Rig::new(), &[7_000, 15_000, 40_000]), 60_000);
    assert_eq!(hold_after(&Rig::new(), &[7_000, 19_000, 44_000, 44_000, 44_000]), 120_000);
}

#[test]
fn the_users_settings_override_and_bound_the_hold() {
    let rig =
        |hold, max_hold| Rig::with(Settings { hold, max_hold, ..Settings::default() }, |_| {});
    assert_eq!(hold_after(&rig(Some(ms(3_000)), ms(9_000)), &[10, 10]), 3_000);
    assert_eq!(hold_after(&rig(Some(ms(30_000)), ms(9_000)), &[]), 9_000);
    let begun = begin(&rig(None, ms(9_000)), json!({"expected_seconds": 600}));
    assert_has!(begun, {"session": {"hold_ms": 9_000}});
}

#[test]
fn a_forgotten_session_closes_by_itself() {
    let rig = Rig::new();
    rig.poke();
    rig.desktop.advance(ms(7_999));
    assert_has!(rig.status(), {"session": {"state": "armed", "time_until_close_ms": 1}});
    rig.desktop.advance(ms(1));
    eventually("the desktop is free", || {
        rig.world(|world| !world.owned && world.glow.is_none() && world.bar.is_none())
    });
    assert_has!(rig.status(), {"session": {"state": "dormant", "approved_target_ref": null}});
}

#[test]
fn an_action_that_outlasts_the_hold_keeps_its_session() {
    let rig = Rig::new();
    assert_has!(rig.act("type_text", json!({"text": "x".repeat(20), "interval_ms": 1000})), {"status": "completed"});
    assert_has!(rig.status(), {"session": {"state": "armed", "time_until_close_ms": 8_000}});
}

#[test]
fn a_session_permits_one_reference() {
    let rig = Rig::new();
    rig.poke();
    rig.world(|world| world.raise(OTHER));
    let other = json!({"target_ref": rig.id_of("Other")});
    let different =
        json!({"code": "target_invalidated", "details": {"reason": "different_target"}});
    assert_has!(rig.click(450, 200, other.clone()), {"status": "not_started", "error": different});
    assert_has!(begin(&rig, other.clone()), {"error": different});
    assert_has!(rig.call("focus_window", json!({"window_id": other["target_ref"]})), {"error": different});
    rig.end_session();
    assert_has!(rig.click(450, 200, other), {"status": "completed"});
}

#[test]
fn approval_of_popups_ends_with_its_session() {
    let rig = Rig::new();
    begin(&rig, json!({"allow_popups": true}));
    rig.act("click_text", json!({"query": "Ask"}));
    assert_has!(rig.act("press_keys", json!({"keys": ["a"]})), {"status": "completed"});
    rig.end_session();
    assert_has!(rig.act("press_keys", json!({"keys": ["a"]})), {"status": "not_started"});
}

#[test]
fn a_second_server_may_look_but_not_act_until_the_first_is_done() {
    let rig = Rig::on(|world| world.owned_elsewhere = true);
    let result = rig.poke();
    rig.assert_refused(&result, "desktop_in_use");
    assert_has!(result, {"error": {"retryable": true}});
    assert_has!(rig.call("capture_display", json!({})), {"error": null});
    assert_eq!(rig.desktop.count(Call::ShowGlow) + rig.desktop.count(Call::ShowBar), 0);
    rig.world(|world| world.owned_elsewhere = false);
    assert_has!(rig.poke(), {"status": "completed"});
}

#[test]
fn a_glow_that_fails_in_mid_text_ends_the_input() {
    let rig = Rig::new();
    rig.desktop.at_nth(Call::Send, 2, |desktop| {
        desktop.fail(Call::ShowGlow, Fault::Error);
        None
    });
    assert_has!(rig.act("type_text", json!({"text": "x".repeat(100)})), {
        "status": "partially_sent", "error": {"code": "indicator_unavailable"}, "action": {"sent_utf16_units": 16},
    });
}

#[test]
fn ending_a_session_does_not_wait_for_a_blocked_action() {
    let rig = Rig::new();
    let gate = rig.desktop.block_at(Call::Send);
    let running = rig.client.begin("press_keys", json!({"target_ref": rig.target, "keys": ["a"]}));
    gate.await_arrival();
    assert_has!(rig.status(), {"session": {"state": "acting", "active_mutations": 1}});
    assert_has!(rig.end_session(), {"status": "closing", "session": {"owns_arbitration": true}});
    drop(gate);
    running.finish();
    eventually("the desktop is free", || !rig.world(|world| world.owned));
}

#[test]
fn without_a_desktop_status_works_and_the_rest_say_so_until_there_is_one() {
    let desktop = ScriptedDesktop::default();
    desktop.fail(Call::Connect, Fault::Error);
    let client = Client::start(&desktop, Settings::default());
    let result = client.call("list_windows", json!({}));
    assert_has!(result, {"error": {"code": "control_environment_unavailable"}});
    assert_has!(client.call("get_server_status", json!({})), {"status": "degraded"});

    desktop.mend();
    desktop.advance(Duration::from_secs(5));
    assert_has!(client.call("list_displays", json!({})), {"displays": [{"id": "main"}, {"id": "left"}]});
    assert_has!(client.call("get_server_status", json!({})), {"status": "ready"});
    client.close();
}
