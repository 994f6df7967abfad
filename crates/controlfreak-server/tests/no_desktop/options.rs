//! The command line and the environment.

use std::process::Command;

use controlfreak_testkit::{Client, ClientOptions};
use serde_json::{Value, json};

use crate::{command, server};

fn names(server: &Client) -> Vec<&str> {
    server.tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

/// The message with which the server refuses to start.
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    let event: Value = serde_json::from_slice(&output.stderr).unwrap();
    assert_eq!(event["event"], "startup_refused");
    event["error"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn the_observe_profile_neither_lists_nor_runs_what_changes_things() {
    let server = server(&["--profile", "observe"]);
    assert!(names(&server).contains(&"capture_display"));
    assert!(server.tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    let reply = server.call("type_text", json!({"target_ref": "w", "text": "a"}));
    assert_eq!(reply["message"], "The user started this server without `type_text`.");
}

#[test]
fn named_tools_are_the_only_ones() {
    let server = server(&["--tools", "Type_Text, list_windows", "--tools=list_windows"]);
    assert_eq!(names(&server), ["list_windows", "type_text"]);
    assert_eq!(server.call("capture_display", json!({}))["code"], -32602);
}

#[test]
fn a_list_of_tools_never_grants_more_than_was_meant() {
    for arguments in [&["--tools", "list_window"][..], &["--tools", ""]] {
        assert!(refusal(&mut command(arguments)).contains("list_windows"));
    }
    let beyond = ["--profile", "observe", "--tools", "type_text"];
    assert!(refusal(&mut command(&beyond)).contains("\"type_text\""));
}

#[test]
fn structured_results_can_be_forced_either_way() {
    for (choice, name, expected) in [("on", "codex-mcp-client", true), ("off", "any", false)] {
        let client_options = ClientOptions { name, ..ClientOptions::default() };
        let server =
            Client::start(&mut command(&["--structured-results", choice]), client_options).unwrap();
        for (tool, expected) in [("capture_display", expected), ("list_windows", true)] {
            let reply = server.call(tool, json!({}));
            let published = server.tools.iter().find(|other| other["name"] == tool).unwrap();
            assert_eq!(reply.message["result"].get("structuredContent").is_some(), expected);
            assert_eq!(published.get("outputSchema").is_some(), expected);
        }
    }
}

#[test]
fn a_hold_that_is_no_number_is_named_and_a_blank_one_is_unset() {
    for variable in ["CONTROLFREAK_GLOW_HOLD_MS", "CONTROLFREAK_GLOW_MAX_HOLD_MS"] {
        assert!(refusal(command(&[]).env(variable, "8s")).contains(variable));
        for value in ["", " 8000 "] {
            assert!(command(&[]).env(variable, value).output().unwrap().status.success());
        }
    }
}

#[test]
fn capabilities_say_why_nothing_is_available() {
    let output = command(&["--print-capabilities"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["server_elevated"], &report["elevated_operation_allowed"]], [false; 2]);
    let first = &report["capabilities"][0];
    assert!(first["state"] == "unavailable" && first["reason"].is_string(), "{report}");
}
