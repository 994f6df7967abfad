//! Messages that are too long, too deep, too many or not messages at all.

use std::process::Command;

use controlfreak_testkit::{Client, ClientOptions, poll};
use serde_json::{Value, json};

use crate::{EXECUTABLE, server};

/// Sends a call with its `id` last, as the TypeScript SDK does, and returns the error for it.
fn refusal(server: &Client, arguments: &str) -> Value {
    let earlier = server.notifications().len();
    let params = format!(r#"{{"name":"type_text","arguments":{arguments}}}"#);
    server.send_line(&format!(
        r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":"mine"}}"#
    ));
    let answer = poll(|| server.notifications().get(earlier).cloned()).unwrap();
    server.call("get_server_status", json!({})).ok();
    answer
}

#[track_caller]
fn assert_refused(answer: &Value, words: &str) {
    assert_eq!(answer["id"], "mine");
    assert!(answer["error"]["message"].as_str().unwrap().contains(words), "{answer}");
}

/// A server that the system kills if its heap and stacks outgrow `megabytes`.
fn capped(megabytes: u32) -> Client {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit -d {megabytes}000 && exec "$0""#), EXECUTABLE]);
    Client::start(shell.env_clear(), ClientOptions::default()).unwrap()
}

#[test]
fn a_long_message_is_refused_without_being_kept() {
    let server = capped(40);
    let text = |length| format!(r#"{{"text":"{}"}}"#, "x".repeat(length));
    assert_refused(&refusal(&server, &text(1 << 20)), "1048576 bytes");

    server.send_line(&"x".repeat(64 << 20));
    server.call("get_server_status", json!({})).ok();
    assert_eq!(server.notifications()[1]["error"]["code"], -32600);
}

#[test]
fn a_deep_message_is_refused_but_brackets_in_text_are_text() {
    let server = capped(40);
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert_refused(&refusal(&server, &deep), "at most 32");

    let brackets = json!({"target_ref": "w", "text": "\"[{".repeat(100)});
    server.call("type_text", brackets).refused(crate::NO_DESKTOP);
}

#[test]
fn a_message_of_countless_small_values_is_refused_also_when_they_are_quoted() {
    let server = capped(40);
    let swarm = format!("[{}0]", "[[[0]]],".repeat(120_000));
    assert_refused(&refusal(&server, &swarm), "at most 4096");

    let quoted = json!(format!(r#"{{"text":{swarm}}}"#)).to_string();
    assert_refused(&refusal(&server, &quoted), "must be an object");
    for name in ["steps", "observation"] {
        let arguments = json!({"target_ref": "w", name: swarm});
        server.call("run_actions", arguments).refused("invalid_arguments");
    }
    let commas = json!({"target_ref": "w", "text": ",".repeat(20_000)});
    server.call("type_text", commas).refused(crate::NO_DESKTOP);
}

#[test]
fn half_a_surrogate_pair_is_answered() {
    assert_refused(&refusal(&server(&[]), r#"{"text":"\ud83d"}"#), "not valid JSON");
}

#[test]
fn a_byte_order_mark_a_carriage_return_and_a_stray_response_do_no_harm() {
    let server = Client::spawn(&mut crate::command(&[])).unwrap();
    server.send_line(r#"{"jsonrpc":"2.0","id":"stray","result":{}}"#);
    server.send_line("\r");
    server.send_line("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":\"mine\",\"method\":\"ping\"}\r");
    let answer = poll(|| server.notifications().pop()).unwrap();
    assert_eq!(answer, json!({"jsonrpc": "2.0", "id": "mine", "result": {}}));
}

#[test]
fn calls_past_the_limit_are_refused_while_status_and_stop_still_run() {
    // The observers' stacks take 32 of these.
    let server = capped(100);
    // Unread replies hold observations back, so that they pile up.
    let deaf = server.stop_reading();
    let _listings: Vec<_> = (0..24).map(|_| server.request("tools/list", json!({}))).collect();
    let calls: Vec<_> = (0..400).map(|_| server.begin("list_windows", json!({}))).collect();
    let stop = server.begin("stop_desktop_work", json!({}));
    let status = server.begin("get_server_status", json!({}));
    // A write that is longer than the pipe returns only once the lines before it have been read.
    server.send_line(&" ".repeat(1 << 19));
    drop(deaf);

    let codes: Vec<String> = calls.into_iter().map(|call| call.wait().at("/error/code")).collect();
    assert!(codes[..256].iter().all(|code| code == crate::NO_DESKTOP), "{codes:?}");
    assert!(codes.iter().any(|code| code == "server_busy"), "{codes:?}");
    stop.wait().ok();
    assert_eq!(status.wait().ok()["stop_reason"], "client_stop");
}

#[test]
fn a_flood_from_a_client_that_reads_is_answered_in_full() {
    let server = capped(100);
    let calls: Vec<_> = (0..3000).map(|_| server.request("ping", json!({}))).collect();
    for call in calls {
        call.wait().ok();
    }
}

#[test]
fn a_flood_from_a_client_that_reads_nothing_ends_the_server_cleanly() {
    let server = capped(100);
    let deaf = server.stop_reading();
    // The writes fail once the server has gone.
    let _calls: Vec<_> = (0..20_000).map(|_| server.begin("list_windows", json!({}))).collect();
    assert!(server.wait_for_exit().success());
    drop(deaf);
}
