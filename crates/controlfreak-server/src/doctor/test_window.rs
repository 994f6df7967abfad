//! The self-test's window, in a second process so that it is driven like any other application.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use controlfreak_core::geometry::Point;
use serde::{Deserialize, Serialize};

use crate::native::setup::show_test_window;

pub(super) const TITLE: &str = "ControlFreak self-test";

/// Its channels all differ, so a capture that swaps two is noticed.
pub(super) const BACKGROUND: [u8; 3] = [0xDC, 0xEB, 0xFA];

/// Input that reached the window.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Received {
    /// A press of the primary button, at this point of the virtual desktop.
    Click(Point),
    /// All the text typed so far.
    Text(String),
}

/// The child process: shows the window and prints what it receives, until stdin closes.
pub(super) fn run_child() -> ExitCode {
    thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0)
    });
    #[expect(clippy::print_stdout, reason = "the self-test reads these lines")]
    let report = |received| println!("{}", serde_json::json!(received));
    let on_click = |point| report(Received::Click(point));
    let on_text = |text: &str| report(Received::Text(text.to_owned()));
    show_test_window(TITLE, BACKGROUND, on_click, on_text)
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The parent's handle on the child process, which ends when this is dropped or the parent ends.
pub(super) struct TestWindow {
    process: Child,
    received: Receiver<Received>,
}

impl TestWindow {
    pub(super) fn open() -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["doctor", "--test-window"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (sender, received) = mpsc::channel();
        thread::spawn(move || {
            let mut reports =
                output.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
            reports.try_for_each(|report| sender.send(report))
        });
        Ok(Self { process, received })
    }

    pub(super) fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Whether `expected` arrives within `timeout`.
    pub(super) fn receives(&self, expected: &Received, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        let next =
            || self.received.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        std::iter::from_fn(|| next().ok()).any(|received| received == *expected)
    }
}

impl Drop for TestWindow {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
