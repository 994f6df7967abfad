//! How the server ends.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use controlfreak_testkit::poll;
use serde_json::{Value, json};

use crate::{EXECUTABLE, command};

fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A line that needs no handshake before it.
fn status_request(id: u32) -> String {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({"name": "get_server_status", "_meta": meta});
    format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}))
}

fn last_event(child: &mut Child) -> Value {
    let mut events = String::new();
    child.stderr.take().unwrap().read_to_string(&mut events).unwrap();
    serde_json::from_str(events.lines().last().unwrap()).unwrap()
}

#[test]
fn closing_its_input_ends_it_even_before_a_handshake() {
    let mut server = spawn(&mut command(&[]));
    assert!(server.wait().unwrap().success());
    assert_eq!(
        last_event(&mut server),
        json!({"event": "server_stopped", "reason": "input_closed"})
    );
}

#[test]
fn closing_its_output_ends_it() {
    let mut server = spawn(&mut command(&[]));
    let mut input = server.stdin.take().unwrap();
    drop(server.stdout.take());
    // Another test's child may hold the pipe for a moment, between its fork and its exec.
    let status = poll(|| {
        let _ = input.write_all(status_request(1).as_bytes());
        server.try_wait().unwrap()
    });
    assert!(status.unwrap().success());
    assert_eq!(last_event(&mut server)["reason"], "output_closed");
}

#[test]
fn closing_its_input_ends_it_though_its_replies_lie_unread() {
    let mut server = spawn(&mut command(&[]));
    // Each is refused with some 130 bytes, so most of the refusals do not fit into the pipe.
    server.stdin.take().unwrap().write_all("?\n".repeat(4000).as_bytes()).unwrap();
    assert!(poll(|| server.try_wait().unwrap()).unwrap().success());
    assert_eq!(last_event(&mut server)["reason"], "output_unread");
}

#[test]
fn the_death_of_its_parent_ends_it_though_its_input_stays_open() {
    let mut parent =
        spawn(Command::new("sh").args(["-c", r#""$0"; exit"#, EXECUTABLE]).env_clear());
    let mut input = parent.stdin.take().unwrap();
    input.write_all(status_request(1).as_bytes()).unwrap();
    BufReader::new(parent.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();

    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_eq!(last_event(&mut parent)["reason"], "parent_exited");
}

#[test]
fn a_full_stderr_pipe_holds_up_neither_calls_nor_the_exit() {
    let mut server = spawn(&mut command(&[]));
    let mut input = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    // Each call leaves over 100 bytes, and a pipe holds 64 KiB.
    let requests: String = (0..100).map(status_request).collect();
    for _ in 0..13 {
        input.write_all(requests.as_bytes()).unwrap();
        let answers = answers.by_ref().take(100).map(Result::unwrap);
        assert_eq!(answers.filter(|answer| answer.contains("instance_id")).count(), 100);
    }
    drop(input);
    assert!(poll(|| server.try_wait().unwrap()).unwrap().success());
}
