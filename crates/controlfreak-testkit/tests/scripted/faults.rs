//! Whichever step of an action fails, its result is true and nothing stays held.

use std::collections::BTreeSet;

use controlfreak_core::backend::{Integrity, Key, Modifier};
use controlfreak_core::geometry::Point;
use controlfreak_core::indicator::BAR_CLEANUP_FAILED_TEXT;
use controlfreak_testkit::scripted::{Call, Event, Fault, Pressed, World};
use serde_json::{Value, json};

use crate::actions::{MUTATIONS, Rehearsal, SAMPLES, mutations};
use crate::rig::{OTHER, Rig, assert_has};

const CTRL: Pressed = Pressed::Key(Key::Modifier(Modifier::Ctrl));

fn faults_for(call: Call) -> &'static [Fault] {
    use Fault::{Error, Partial, Unknown};
    match call {
        Call::Send => &[
            Error,
            Partial(1),
            Partial(2),
            Partial(3),
            Partial(99),
            Unknown(0),
            Unknown(2),
            Unknown(99),
        ],
        Call::Perform => &[Error, Unknown(0), Unknown(1)],
        _ => &[Error],
    }
}

/// Holds `result` against what the desktop really received.
fn judge(
    rig: &Rig,
    result: &Value,
    whole: &Rehearsal,
    call: Call,
    fault: Fault,
) -> Result<(), &'static str> {
    let ensure = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    let (sent, cleanup): (Vec<_>, Vec<_>) =
        rig.received().into_iter().partition(|r| r.batch.is_some());
    let failed_mutations = usize::from(MUTATIONS.contains(&call));
    let untouched = sent.is_empty() && mutations(rig) == failed_mutations;
    let reported = usize::try_from(result["input"]["sent_events"].as_u64().unwrap()).unwrap();
    let arrived =
        sent.len() + rig.desktop.count(Call::Perform) - usize::from(call == Call::Perform);
    let is_uncertain = matches!(fault, Fault::Unknown(_));

    ensure(rig.world(|world| world.faults()).is_empty(), "something is held, or was unguarded")?;
    ensure(reported == arrived || is_uncertain && reported <= arrived, "sent_events is wrong")?;
    ensure(cleanup.is_empty() == (result["input"]["cleanup"] == "not_needed"), "cleanup is wrong")?;
    match result["status"].as_str().unwrap() {
        "unknown" => ensure(
            is_uncertain
                || call != Call::Send && !untouched
                || failed_mutations == 1 && call != Call::Send,
            "the outcome was known",
        ),
        _ if is_uncertain => Err("an uncertain delivery is not reported as unknown"),
        "not_started" => ensure(untouched, "something was sent"),
        "partially_sent" => ensure(!untouched, "nothing was sent"),
        _ => ensure(
            sent.len() == whole.events && mutations(rig) >= whole.mutations,
            "not all was sent",
        ),
    }
}

#[test]
fn every_step_of_every_action_can_fail_truthfully() {
    let (mut statuses, mut lies) = (BTreeSet::new(), Vec::new());
    for sample in &SAMPLES {
        let whole = sample.rehearse();
        for &(call, nth) in &whole.calls {
            for &fault in faults_for(call) {
                let (rig, arguments) = sample.stage();
                rig.desktop.fail_nth(call, nth, fault);
                let result = rig.call(sample.tool, arguments);
                statuses.insert(result["status"].as_str().unwrap().to_owned());
                if let Err(lie) = judge(&rig, &result, &whole, call, fault) {
                    lies.push(format!(
                        "{} with {fault:?} at {call:?} {nth}: {lie}\n{result}",
                        sample.tool
                    ));
                }
            }
        }
    }
    assert!(lies.is_empty(), "{}", lies.join("\n"));
    let all = ["completed", "completed_unverified", "not_started", "partially_sent", "unknown"];
    assert_eq!(Vec::from_iter(statuses), all);
}

#[test]
fn a_check_that_cannot_be_made_refuses_the_input() {
    use Call::{
        Acquire, CatchUp, Conditions, Displays, Foreground, Grab, Held, InspectWindow,
        SetCrashCleanup, ShowBar, ShowGlow, WindowAt,
    };
    for check in [
        Acquire,
        CatchUp,
        Conditions,
        Displays,
        SetCrashCleanup,
        Foreground,
        Grab,
        Held,
        InspectWindow,
        ShowBar,
        ShowGlow,
        WindowAt,
    ] {
        let rig = Rig::new();
        rig.desktop.fail(check, Fault::Error);
        rig.world(|world| world.pointer = Point::new(250, 250));
        assert_has!(rig.poke(), {"status": "not_started"}, "{check:?}");
        assert_eq!(rig.received(), []);

        rig.desktop.mend();
        rig.end_session();
        let again = rig.click(250, 250, json!({"target_ref": rig.id_of("App")}));
        assert_has!(again, {"status": "completed"}, "after {check:?}");
    }
}

#[test]
fn a_failed_observation_leaves_the_input_complete() {
    let rig = Rig::new();
    rig.desktop.at_nth(Call::Send, 1, |desktop| {
        for call in [Call::Capture, Call::Sample, Call::CaptureWindow] {
            desktop.fail(call, Fault::Error);
        }
        None
    });
    assert_has!(rig.observe("press_keys", json!({"keys": ["a"]})), {
        "status": "completed_unverified",
        "observation_status": "failed",
        "input": {"input_outcome": "input_sent", "sent_events": 2},
        "warning": {"code": "platform_operation_failed"},
    });
}

#[test]
fn cleanup_releases_only_what_went_down() {
    let rig = Rig::new();
    rig.desktop.fail(Call::Send, Fault::Partial(1));
    assert_has!(rig.act("press_keys", json!({"keys": ["ctrl", "shift", "s"]})), {
        "status": "partially_sent",
        "input": {"sent_events": 1, "cleanup": "succeeded"},
    });
    let events: Vec<_> = rig.received().iter().map(|received| received.event).collect();
    assert_eq!(events, [Event::Down(CTRL), Event::Up(CTRL)]);
}

#[test]
fn uncertain_cleanup_keeps_the_desktop_and_closes_admission() {
    let rig = Rig::new();
    rig.desktop.fail(Call::Send, Fault::Partial(1));
    rig.desktop.fail(Call::Release, Fault::Error);
    let result = rig.act("press_keys", json!({"keys": ["ctrl", "s"]}));
    assert_has!(result, {"input": {"cleanup": "unknown"}});

    rig.end_session();
    rig.desktop.advance(std::time::Duration::from_mins(3));
    assert_has!(rig.poke(), {"status": "not_started", "error": {"code": "desktop_work_stopped"}});
    assert_has!(rig.status(), {"stop_state": "cleanup_failed", "session": {"owns_arbitration": true}});
    let shown = rig.world(|world| (world.owned, world.glow.is_some(), world.bar));
    assert_eq!(shown, (true, true, Some(BAR_CLEANUP_FAILED_TEXT)));
    assert_eq!(rig.world(World::run_guardian), [CTRL]);
}

#[test]
fn a_handler_that_blocks_holds_up_no_other_tool() {
    let rig = Rig::new();
    let invoke =
        json!({"target_ref": rig.target, "element_ref": rig.element("Idle"), "action": "invoke"});
    let gate = rig.desktop.block_at(Call::Perform);
    rig.desktop.fail(Call::Perform, Fault::Unknown(1));
    let pending = rig.client.begin("act_on_element", invoke);
    gate.await_arrival();
    for tool in ["capture_display", "list_windows", "get_server_status", "stop_desktop_work"] {
        assert_has!(rig.call(tool, json!({})), {"error": null}, "{tool}");
    }
    drop(gate);
    assert_has!(pending.finish(), {"status": "unknown"});
}

#[test]
fn a_bug_costs_one_call_and_leaves_the_keyboard_as_it_was() {
    let cases = [(Call::AwaitRead, "unknown"), (Call::Capture, "completed_unverified")];
    for (call, status) in cases {
        let rig = Rig::new();
        rig.desktop.before(call, 1, |_| panic!("a scripted bug"));
        assert_has!(rig.observe("type_text", json!({"text": "a"})), {"status": status});
        assert_eq!(rig.desktop.count(Call::Restore), 1);
        assert_has!(rig.poke(), {"status": "completed"});
    }
}

#[test]
fn a_bug_in_cleanup_stops_all_work_and_keeps_the_desktop() {
    let rig = Rig::new();
    rig.desktop.fail(Call::Send, Fault::Partial(1));
    rig.desktop.at_nth(Call::Release, 1, |_| panic!("a scripted bug"));
    let result = rig.act("press_keys", json!({"keys": ["ctrl", "s"]}));
    assert_has!(result, {"status": "unknown", "input": {"cleanup": "unknown"}});
    assert_has!(rig.status(), {"stop_state": "cleanup_failed", "session": {"active_mutations": 0}});
    assert_eq!(rig.world(|world| (world.owned, world.bar)), (true, Some(BAR_CLEANUP_FAILED_TEXT)));
    assert!(rig.world(World::run_guardian).contains(&CTRL));
}

#[test]
fn a_release_is_not_confirmed_while_a_more_trusted_window_is_in_front() {
    let rig = Rig::new();
    rig.desktop.fail(Call::Send, Fault::Partial(1));
    rig.desktop.before(Call::Release, 1, |world| {
        world.window(OTHER).facts.process.integrity = Integrity::Level(0x3000);
        world.raise(OTHER);
    });
    assert_has!(rig.act("press_keys", json!({"keys": ["ctrl", "s"]})), {"input": {"cleanup": "unknown"}});
    assert_eq!(rig.world(World::run_guardian), [CTRL]);
}

#[test]
fn the_shell_gets_no_click_while_a_more_trusted_window_is_in_front() {
    let rig = Rig::on(|world| {
        world.window(OTHER).facts.process.integrity = Integrity::Level(0x3000);
        world.raise(OTHER);
    });
    let click = rig.click(360, 340, json!({"target_ref": rig.id_of("Shell")}));
    rig.assert_refused(&click, "higher_integrity_target");
}
