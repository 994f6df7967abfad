//! What one step makes sure of before the next, and reports.

use serde_json::json;

use crate::rig::{APP, Rig, assert_has};

#[test]
fn later_steps_run_only_if_the_expectation_came_true() {
    let cases = [("Ask", "completed", "verified"), ("Idle", "partially_sent", "contradicted")];
    for (button, status, verification) in cases {
        let rig = Rig::new();
        let steps = json!([
            {"action": "click_text", "query": button, "expect": {"window_appears": "Question"}},
            {"action": "type_text", "text": "y"},
        ]);
        let result = rig.act("run_actions", json!({"steps": steps, "allow_popups": true}));
        assert_has!(result, {"status": status, "steps": [{"effect_verification": verification}, {}]});
        assert_eq!(result["steps"][1]["status"] == "skipped", verification == "contradicted");
        assert_eq!(rig.typed(APP), "");
    }
}

#[test]
fn a_bad_expectation_in_a_late_step_keeps_every_step_from_running() {
    let rig = Rig::new();
    let steps = json!([
        {"action": "type_text", "text": "a"},
        {"action": "press_keys", "keys": ["enter"], "expect": {"checked": true}},
    ]);
    rig.assert_refused(&rig.act("run_actions", json!({"steps": steps})), "invalid_arguments");
}

#[test]
fn a_closed_dialog_is_one_removed_line() {
    let rig = Rig::new();
    rig.act("click_text", json!({"query": "Ask"}));
    let arguments =
        json!({"query": "Confirm", "allow_popups": true, "observation": {"mode": "changes"}});
    let result = rig.observe("click_text", arguments);
    let changes = result["observation"]["changes"].as_str().unwrap();
    let removed: Vec<_> = changes.lines().filter(|line| line.starts_with('-')).collect();
    assert!(matches!(removed[..], [line] if line.contains("Question")), "{changes}");
}
