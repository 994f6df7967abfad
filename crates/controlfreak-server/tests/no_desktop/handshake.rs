//! What works before, and without, a desktop.

use controlfreak_testkit::Client;
use serde_json::{Value, json};

use crate::{NO_DESKTOP, command, server};

#[test]
fn status_works_and_other_tools_say_what_is_missing() {
    let server = server(&[]);
    let failure = server.call("list_windows", json!({})).refused(NO_DESKTOP);
    assert!(failure.at::<String>("/error/message").contains("DISPLAY"), "{failure:?}");

    let status = server.call("get_server_status", json!({})).ok();
    assert_eq!(status["status"], "degraded");
    assert_eq!([&status["operations_started"], &status["operations_failed"]], [2, 1]);
    let recent = &status["recent_operations"][0];
    assert_eq!([&recent["tool"], &recent["error_code"]], ["list_windows", NO_DESKTOP]);
}

#[test]
fn status_remembers_the_last_32_calls() {
    let server = server(&[]);
    for _ in 0..40 {
        server.call("get_server_status", json!({})).ok();
    }
    let recent: Vec<Value> = server.call("get_server_status", json!({})).at("/recent_operations");
    assert!(recent.iter().map(|record| &record["operation_id"]).eq(&(9..=40).collect::<Vec<_>>()));
}

#[test]
fn the_handshake_teaches_the_loop_and_advertises_the_stop() {
    let greeting = &server(&[]).greeting;
    assert!(greeting["instructions"].as_str().unwrap().contains("never replay"));
    assert!(greeting["capabilities"]["experimental"]["controlfreak/user-stop"].is_object());
}

#[test]
fn without_a_handshake_each_request_introduces_its_client() {
    let server = Client::spawn(&mut command(&[])).unwrap();
    let from = |name: &str| {
        json!({"_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": {"name": name, "version": "1"},
        }})
    };
    let discovery = server.request("server/discover", from("any")).wait().ok();
    assert_eq!(discovery.at::<Vec<String>>("/supportedVersions").len(), 5);
    assert!(discovery["instructions"].is_string());

    for (client, has_schema) in [("any", true), ("OpenCode", false)] {
        let listing = server.request("tools/list", from(client)).wait().ok();
        assert!(listing["ttlMs"].is_number() && listing["resultType"] == "complete");
        let tools: Vec<Value> = listing.at("/tools");
        let capture = tools.iter().find(|tool| tool["name"] == "capture_display").unwrap();
        assert_eq!(capture.get("outputSchema").is_some(), has_schema);
    }
}

#[test]
fn nothing_that_a_client_sends_clears_a_stop() {
    let server = server(&[]);
    server.call("stop_desktop_work", json!({})).ok();
    server.call("end_control_session", json!({})).ok();
    let client = json!({"name": "again", "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    server.request("initialize", hello).wait();
    server
        .call("begin_control_session", json!({"target_ref": "w"}))
        .refused("desktop_work_stopped");
    let typing = json!({"target_ref": "w", "text": "a"});
    server.call("type_text", typing).refused("desktop_work_stopped");
}
