//! The protocol and the command line, through the real executable, with no desktop at all.
//! Only Linux can be without one.
#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a test's helpers may panic as the test may")]

mod arguments;
mod handshake;
mod killed_setup;
mod lifecycle;
mod limits;
mod options;

use std::process::Command;

use controlfreak_testkit::{Client, ClientOptions};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_controlfreak");

/// What a valid call gets here, and so the proof that its arguments were accepted.
const NO_DESKTOP: &str = "control_environment_unavailable";

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(EXECUTABLE);
    command.args(arguments).env_clear();
    command
}

/// A server, and a client that holds every result to its published schema.
fn server(arguments: &[&str]) -> Client {
    Client::start(&mut command(arguments), ClientOptions::default()).unwrap()
}
