//! A stop or a cancellation ends input at the next batch, wherever it finds an action.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use controlfreak_core::indicator::{BAR_CLEANUP_TEXT, BAR_TEXT};
use controlfreak_testkit::scripted::{Call, Event, ScriptedDesktop, World};
use controlfreak_testkit::with;
use controlfreak_testkit::{WAIT_LIMIT, eventually};
use serde_json::{Value, json};

use crate::actions::{MUTATIONS, SAMPLES, Sample, mutations};
use crate::rig::{APP, LEFT_BUTTON, Rig, assert_has, assert_mentions, has};

const RACES: usize = 200;

fn tried(desktop: &ScriptedDesktop) -> usize {
    MUTATIONS.iter().map(|&call| desktop.count(call)).sum()
}

fn assert_truthful(rig: &Rig, sample: &Sample, result: &Value) {
    let untouched = mutations(rig) == 0;
    assert_eq!(result["status"] == "not_started", untouched, "{}: {result}", sample.tool);
    rig.desktop.assert_left_clean();
}

fn await_stopped(rig: &Rig) {
    eventually("work has drained", || rig.status()["stop_state"] == "stopped");
    assert_eq!(rig.world(|world| (world.owned, world.glow, world.bar)), (false, None, None));
}

#[test]
fn no_batch_starts_after_a_stop_at_any_step() {
    for sample in &SAMPLES {
        for (call, nth) in sample.rehearse().calls {
            let (rig, arguments) = sample.stage();
            let (client, at_latch) = (rig.client.clone(), Arc::new(AtomicUsize::new(0)));
            let noted = at_latch.clone();
            rig.desktop.at_nth(call, nth, move |desktop| {
                client.call("stop_desktop_work", json!({}));
                noted.store(tried(desktop), Ordering::SeqCst);
                None
            });
            let result = rig.call(sample.tool, arguments);
            let at_latch = at_latch.load(Ordering::SeqCst);
            assert_eq!(mutations(&rig), at_latch, "{} at {call:?} {nth}: {result}", sample.tool);
            assert_truthful(&rig, sample, &result);
            await_stopped(&rig);
        }
    }
}

#[test]
fn a_stop_from_another_thread_wins_every_race() {
    for sample in &SAMPLES {
        let calls = sample.rehearse().calls;
        let last = calls.iter().rposition(|(call, _)| MUTATIONS.contains(call)).unwrap();
        for &(call, nth) in calls[..=last].iter().cycle().take(RACES) {
            let (rig, arguments) = sample.stage();
            let (fire, fired) = mpsc::channel();
            rig.desktop.at_nth(call, nth, move |_| {
                fire.send(()).unwrap();
                thread::yield_now();
                None
            });
            let pending = rig.client.begin(sample.tool, arguments);
            fired.recv_timeout(WAIT_LIMIT).unwrap();
            rig.world(World::press_escape);
            rig.call("stop_desktop_work", json!({}));
            let at_latch = mutations(&rig);
            let result = pending.finish();
            // One batch may have passed its last check, and be on its way.
            assert!(mutations(&rig) <= at_latch + 1, "{}: {result}", sample.tool);
            assert_truthful(&rig, sample, &result);
        }
    }
}

#[test]
fn escape_stops_a_drag_tells_the_client_and_cannot_be_undone() {
    let rig = Rig::new();
    rig.desktop.before(Call::Send, 3, |world| {
        assert_eq!(world.bar, Some(BAR_TEXT));
        world.press_escape();
    });
    rig.desktop.before(Call::Release, 1, |world| {
        assert_eq!(
            (world.owned, world.glow.is_some(), world.bar),
            (true, true, Some(BAR_CLEANUP_TEXT))
        );
    });
    let drag =
        json!({"start_x": 200, "start_y": 200, "end_x": 300, "end_y": 300, "duration_ms": 500});
    assert_has!(rig.act("drag_mouse", drag), {
        "status": "partially_sent",
        "input": {"cleanup": "succeeded"},
        "error": {"code": "desktop_work_stopped"},
    });
    assert_eq!(rig.places_of(Event::Up(LEFT_BUTTON)).len(), 1);
    assert_has!(rig.client.wire.wait_for_notification("notifications/controlfreak/session_stopped"), {
        "event": "user_stopped_session", "reason": "user_stop", "retry_action": false,
    });
    await_stopped(&rig);

    rig.end_session();
    let begun = rig.call("begin_control_session", json!({"target_ref": rig.target}));
    assert_has!(begun, {"error": {"code": "desktop_work_stopped"}});
    assert_mentions(&rig.poke(), &["desktop_work_stopped", "user"]);
    rig.call("stop_desktop_work", json!({}));
    assert_has!(rig.status(), {"stop_state": "stopped", "stop_reason": "user_stop"});
}

#[test]
fn looking_survives_a_stop() {
    let rig = Rig::new();
    rig.call("stop_desktop_work", json!({}));
    for tool in [
        "list_displays",
        "list_windows",
        "list_virtual_desktops",
        "capture_display",
        "end_control_session",
    ] {
        assert_has!(rig.call(tool, json!({})), {"error": null}, "{tool}");
    }
    rig.assert_refused(&rig.poke(), "desktop_work_stopped");
    assert_eq!(rig.desktop.count(Call::Acquire), 0);
}

#[test]
fn a_stop_drains_behind_a_blocked_call_and_refuses_what_was_queued() {
    let rig = Rig::new();
    let gate = rig.desktop.block_at(Call::Send);
    let keys = json!({"target_ref": rig.target, "keys": ["a"], "observation": {"mode": "none"}});
    let running = rig.client.begin("press_keys", keys.clone());
    gate.await_arrival();
    let queued = rig.client.begin("press_keys", keys);
    assert_has!(rig.call("stop_desktop_work", json!({})), {"status": "draining"});
    assert_has!(rig.status(), {"stop_state": "draining", "session": {"owns_arbitration": true}});
    assert_has!(rig.call("list_windows", json!({})), {"count": 3});

    drop(gate);
    assert_has!(running.finish(), {"input": {"input_outcome": "input_sent"}});
    assert_has!(queued.finish(), {"status": "not_started", "error": {"code": "desktop_work_stopped"}});
    await_stopped(&rig);
}

#[test]
fn cancelling_ends_that_request_alone_and_a_queued_one_never_starts() {
    let rig = Rig::new();
    let gate = rig.desktop.block_at(Call::Send);
    let typing = |text: &str| json!({"target_ref": rig.target, "text": text, "observation": {"mode": "none"}});
    let running = rig.client.begin("type_text", typing(&"A".repeat(80)));
    gate.await_arrival();
    let queued = rig.client.begin("type_text", typing("never"));
    running.cancel();
    queued.cancel();
    rig.status();

    drop(gate);
    assert_has!(rig.act("type_text", json!({"text": "next"})), {"status": "completed"});
    assert_eq!(rig.typed(APP), "AAAAAAAAnext");
    assert_has!(rig.status(), {"stop_state": "ready"});
}

#[test]
fn a_client_that_goes_away_in_mid_drag_leaves_nothing_behind() {
    let rig = Rig::new();
    let client = rig.client.clone();
    rig.desktop.at_nth(Call::Send, 3, move |desktop| {
        client.wire.hang_up();
        eventually("the bar shows the cleanup", || {
            desktop.with(|world| world.bar) != Some(BAR_TEXT)
        });
        None
    });
    let drag =
        json!({"start_x": 200, "start_y": 200, "end_x": 300, "end_y": 300, "duration_ms": 500});
    rig.client.begin("drag_mouse", with(drag, json!({"target_ref": rig.target})));
    eventually("the desktop is free", || {
        rig.desktop.count(Call::Release) == 1 && !rig.world(|world| world.owned)
    });
    assert_eq!(rig.desktop.count(Call::Send), 3);
}

#[test]
fn a_cancelled_look_or_wait_gives_up_when_its_call_returns() {
    for (tool, call) in [
        ("capture_display", Call::Capture),
        ("list_windows", Call::ListWindows),
        ("read_text_in_region", Call::Recognize),
        ("wait_for_visual_change", Call::Sample),
    ] {
        let rig = Rig::new();
        let gate = rig.desktop.block_at(call);
        let pending = rig.client.begin(tool, json!({}));
        gate.await_arrival();
        pending.cancel();
        rig.status();
        drop(gate);
        let cancelled = json!({"tool": tool, "error_code": "request_cancelled"});
        eventually(&format!("{tool} is cancelled"), || {
            rig.status()["recent_operations"]
                .as_array()
                .unwrap()
                .iter()
                .any(|it| has(it, &cancelled))
        });
    }
}
