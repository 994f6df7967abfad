//! A long search for crashes under Wine when many captures resume at once on a frozen display.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use controlfreak_testkit::{
    Client, ClientOptions, Desktop, Platform, Process, Setup, WAIT_LIMIT, build,
};
use serde_json::json;

use crate::provision;

/// More than the server runs at once.
const CAPTURES: usize = 20;
/// Lets the server's threads reach the frozen display. Those that are late only weaken the round.
const FREEZE: Duration = Duration::from_millis(100);

#[derive(Args)]
pub(crate) struct Options {
    /// How many servers to try.
    #[arg(long, default_value_t = 500)]
    rounds: u32,
    /// A Windows build of the server. The default is the debug build.
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub(crate) fn run(Options { rounds, binary }: &Options) -> Result<()> {
    provision::desktop()?;
    provision::windows()?;
    let binary = match binary {
        Some(path) => path.canonicalize()?,
        None => build::server(Platform::Windows)?,
    };
    let desktop = Desktop::start(Platform::Windows, Setup::STANDARD)?;
    let display = desktop.processes().into_iter().find(|it| it.command_line[0] == "Xvfb");
    let display = display.context("the display server is not running")?;

    let mut failures = 0;
    for number in 1..=*rounds {
        if let Err(error) = round(&desktop, &display, &binary) {
            println!("round {number}: {error:#}");
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} of {rounds} rounds failed");
    println!("{rounds} rounds without a crash or a hang");
    Ok(())
}

/// Each round has a new server, since Wine's risky work is in a thread's first calls.
fn round(desktop: &Desktop, display: &Process, binary: &Path) -> Result<()> {
    let server = Client::spawn(&mut desktop.serve(binary))?;
    server.shake_hands(ClientOptions::default())?;
    server.begin("list_displays", json!({})).wait_for(WAIT_LIMIT)?;

    display.signal("STOP");
    let region = json!({"display_id": "primary", "x": 200, "y": 200, "width": 16, "height": 16});
    let captures = [(); CAPTURES].map(|()| server.begin("capture_region", region.clone()));
    thread::sleep(FREEZE);
    display.signal("CONT");

    for capture in captures {
        let reply = capture.wait_for(WAIT_LIMIT)?;
        ensure!(!reply.is_error, "a capture failed: {reply:?}");
    }
    let status = server.close();
    ensure!(status.success(), "the server ended with {status}: {}", server.stderr());
    Ok(())
}
