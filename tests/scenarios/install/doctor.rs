//! `controlfreak doctor`.

use std::process::Stdio;

use super::user::{Ran, User};
use crate::prelude::*;

scenarios!(both:
    the_self_test_passes_and_tells_nothing_of_the_desktop,
    a_server_sends_no_input_to_the_self_tests_window,
    doctor_gives_each_remedy,
);
#[cfg(target_os = "linux")]
scenarios!(simulated(Setup::COMPOSITED): the_self_test_passes_under_the_full_glow);

fn doctor(user: &User<'_>, arguments: &[&str]) -> std::process::Command {
    let mut command = user.controlfreak(&["doctor"]);
    // Continuous integration on Windows runs elevated.
    command.args(arguments).args(cfg!(windows).then_some("--allow-elevated"));
    command.env("CONTROLFREAK_OCR_MODELS", user.desktop.path(&paths::ocr_models()));
    command
}

#[track_caller]
fn assert_self_test_passes(desktop: &Desktop) -> String {
    let said =
        Ran::of(&mut doctor(&User::new(desktop), &["--self-test", "--json"])).with(0, "").said;
    let mut values = serde_json::Deserializer::from_str(&said).into_iter::<Value>();
    let report = values.next().expect("a report").expect("JSON");
    for test in ["focus", "capture", "click", "type", "read text", "read elements", "glow"] {
        let mut findings = report["findings"].as_array().expect("findings").iter();
        let finding = findings.find(|finding| finding["check"] == format!("Test: {test}"));
        assert_eq!(finding.expect(test)["status"], "ok");
    }
    said
}

fn the_self_test_passes_and_tells_nothing_of_the_desktop(desktop: &Desktop) {
    let bystander = desktop.fixture();
    let said = assert_self_test_passes(desktop);
    assert!(!said.contains(&Pane::Main.spec().title));
    bystander.assert_input(Pane::Main, &[]);
}

fn a_server_sends_no_input_to_the_self_tests_window(desktop: &Desktop) {
    let mut command = User::new(desktop).controlfreak(&["doctor", "--test-window"]);
    let mut child = command.stdin(Stdio::piped()).spawn().expect("the window's process");
    let server = desktop.server(&[]);
    let wanted = json!({"title_contains": "ControlFreak self-test", "timeout_ms": 30_000});
    let window = server.call("wait_for_window", wanted).ok()["window"]["id"].clone();
    let typing = json!({"target_ref": window, "activate": true, "text": "a"});
    server.call("type_text", typing).refused("application_not_allowed");
    // This closes its stdin, which ends it.
    child.wait().expect("its end");
}

#[cfg(target_os = "linux")]
fn the_self_test_passes_under_the_full_glow(desktop: &Desktop) {
    assert_self_test_passes(desktop);
}

fn doctor_gives_each_remedy(desktop: &Desktop) {
    let user = User::new(desktop);
    user.run(&["setup", "--clients", "pi"]).with(0, "");
    let gone = json!({ "command": desktop.path(&user.file("gone/controlfreak")) });
    user.write(
        "claude/.claude.json",
        &json!({ "mcpServers": { "controlfreak": gone } }).to_string(),
    );
    let ran =
        Ran::of(doctor(&user, &[]).env("CONTROLFREAK_OCR_MODELS", desktop.path(&user.file(""))))
            .with(1, "1920x1080 at (0, 0), 100%, primary")
            .with(1, "mcp.json starts this executable")
            .with(1, "has no entry. Run `controlfreak setup --clients codex`")
            .with(1, "does not exist. Run `controlfreak setup --clients claude-code`");
    // Real Windows has an OCR engine of its own.
    assert!(cfg!(windows) || ran.said.contains("controlfreak setup --ocr"), "{ran:#?}");
    if desktop.platform == Platform::X11 {
        let mut command = doctor(&user, &["--self-test"]);
        Ran::of(command.env_remove("DISPLAY")).with(1, "FAILED   Desktop").with(1, "DISPLAY");
    }
}
