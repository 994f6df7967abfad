//! The self-test's window, in a second process so that it is driven like any other application.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use controlfreak_core::backend::test_window::Received;

use crate::native::setup::show_test_window;

/// The process that shows the window. It ends when this is dropped, or when we end.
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

    /// Is that process.
    pub(super) fn be() -> ExitCode {
        thread::spawn(|| {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            process::exit(0)
        });
        #[expect(clippy::print_stdout, reason = "the self-test reads these lines")]
        let report = |received| println!("{}", serde_json::json!(received));
        show_test_window(report).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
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
