//! Several actions in one call.

use controlfreak_testkit::scripted::{Call, Fault};
use serde_json::{Value, json};

use crate::rig::{APP, OTHER, Rig, assert_has, ms};

fn typing(text: &str) -> Value {
    json!({"action": "type_text", "text": text})
}

fn statuses(result: &Value) -> Vec<&str> {
    result["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["status"].as_str().unwrap())
        .collect()
}

#[test]
fn a_form_is_filled_from_the_background_and_observed_once() {
    let rig = Rig::on(|world| world.raise(OTHER));
    let steps = json!([
        {"action": "click", "element_ref": rig.element("Name")},
        typing("Ada"),
        {"action": "act_on_element", "element_ref": rig.element("Agree"), "element_action": "toggle"},
        {"action": "click_text", "query": "Ask"},
        {"action": "wait_for_window", "title_contains": "Question"},
        {"action": "click_text", "query": "Confirm"},
        {"action": "click_text", "query": "Quit"},
    ]);
    rig.desktop.before(Call::Send, 4, |world| {
        assert_eq!(world.window(APP).widget("Name").value.as_deref(), Some("Ada"));
        assert_eq!(world.window(APP).widget("Agree").checked, Some(true));
    });
    let options = json!({"steps": steps, "activate": true, "allow_popups": true, "expect": {"window_closes": true}});
    let result = rig.observe("run_actions", options);
    assert_has!(result, {"status": "completed", "effect_verification": "verified", "target_closed": true});
    assert_eq!(statuses(&result), ["completed"; 7]);
    let sum: u64 = result["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["sent_events"].as_u64().unwrap())
        .sum();
    assert_eq!(result["input"]["sent_events"], sum);
}

#[test]
fn a_malformed_step_is_found_before_any_runs() {
    let bad_steps = [
        json!({"action": "press_keys", "keys": ["nonsense"]}),
        json!({"action": "click", "x": 5000, "y": 0}),
        json!({"action": "click", "x": 250, "y": 250, "target_ref": "another"}),
        json!({"action": "launch"}),
    ];
    for bad in bad_steps {
        let rig = Rig::new();
        let result =
            rig.act("run_actions", json!({"steps": [typing("a"), typing("b"), typing("c"), bad]}));
        rig.assert_refused(&result, "invalid_arguments");
    }
}

#[test]
fn the_first_failure_skips_the_rest() {
    let failures = [
        json!({"action": "click_text", "query": "Missing"}),
        json!({"action": "click", "x": 450, "y": 100}),
        json!({"action": "wait_for_text", "query": "Never", "timeout_ms": 100}),
        json!({"action": "wait_for_window", "title_contains": "Never", "timeout_ms": 100}),
    ];
    for failure in failures {
        let rig = Rig::new();
        let result = rig.act("run_actions", json!({"steps": [typing("a"), failure, typing("b")]}));
        assert_has!(result, {"status": "partially_sent"});
        assert_eq!(
            (statuses(&result), rig.typed(APP)),
            (vec!["completed", "failed", "skipped"], "a".into())
        );
        assert_eq!(result["steps"][1]["error"]["code"], result["error"]["code"]);

        let rig = Rig::new();
        let result =
            rig.act("run_actions", json!({"steps": [{"action": "wait", "wait_ms": 5}, failure]}));
        assert_has!(result, {"status": "not_started"});
    }
}

#[test]
fn an_uncertain_step_makes_the_whole_call_unknown() {
    let rig = Rig::new();
    rig.desktop.fail_nth(Call::Send, 2, Fault::Unknown(1));
    let result = rig.act("run_actions", json!({"steps": [typing("a"), typing("b"), typing("c")]}));
    assert_has!(result, {"status": "unknown", "input": {"sent_events": 2}});
    assert_eq!(statuses(&result), ["completed", "failed", "skipped"]);
}

#[test]
fn keys_wait_for_what_the_click_before_them_sets_off() {
    let rig = Rig::new();
    rig.desktop.before(Call::Send, 1, |world| world.after(ms(40), |world| world.raise(OTHER)));
    let steps = json!([{"action": "click", "x": 250, "y": 250}, typing("secret")]);
    assert_has!(rig.act("run_actions", json!({"steps": steps})), {"status": "partially_sent"});
    assert_eq!(rig.typed(APP) + &rig.typed(OTHER), "");
}

#[test]
fn steps_after_the_target_has_closed_reach_nobody() {
    let rig = Rig::new();
    let result = rig.act(
        "run_actions",
        json!({"steps": [{"action": "click_text", "query": "Quit"}, typing("x")]}),
    );
    assert_has!(result, {"status": "partially_sent", "target_closed": true});
    assert_eq!(rig.typed(OTHER), "");
}

#[test]
fn a_long_list_of_steps_and_its_expectation_end_within_50_seconds() {
    let rig = Rig::new();
    let began = rig.now();
    rig.world(|world| world.after(ms(44_000), crate::settling::animate));
    let mut steps = vec![typing("a")];
    steps.resize(6, json!({"action": "wait", "wait_ms": 8_800}));
    let expect = json!({"window_appears": "Never", "timeout_ms": 10_000});
    let result = rig.observe(
        "run_actions",
        json!({"steps": steps, "expect": expect, "observation": {"settle_ms": 10_000}}),
    );
    assert_eq!(statuses(&result), ["completed"; 6]);
    assert!((began + ms(44_000)..=began + ms(50_000)).contains(&rig.now()), "{result}");
}

#[test]
fn each_step_is_reported_to_a_client_that_asks() {
    let rig = Rig::new();
    let arguments = json!({"target_ref": rig.target, "steps": [typing("a"), typing("b")]});
    let call =
        json!({"name": "run_actions", "arguments": arguments, "_meta": {"progressToken": "t"}});
    rig.client.wire.request("tools/call", call).wait().completed();
    assert_has!(Value::from(rig.client.wire.notifications()), [
        {"method": "notifications/progress", "params": {"progressToken": "t", "progress": 1.0, "total": 2.0}},
        {"method": "notifications/progress", "params": {"progressToken": "t", "progress": 2.0, "total": 2.0}},
    ]);
}

#[test]
fn text_stands_for_a_moment_before_enter_submits_it() {
    let enter = json!({"action": "press_keys", "keys": ["enter"]});
    for steps in [json!([typing("note\n")]), json!([typing("note"), enter])] {
        let rig = Rig::new();
        rig.desktop.before(Call::Send, 1, |world| {
            world.after(ms(200), |world| assert_eq!(world.window(APP).typed(), "note"));
        });
        let began = rig.now();
        assert_has!(rig.act("run_actions", json!({"steps": steps})), {"status": "completed"});
        assert!(rig.now() >= began + ms(250), "{steps}");
    }
}
