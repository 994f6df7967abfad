//! Waiting for conditions that no event announces.

use std::thread;
use std::time::{Duration, Instant};

/// How long anything may take. It is generous, so that a busy machine fails no test.
pub const WAIT_LIMIT: Duration = Duration::from_secs(45);

/// Asks `probe` until it has an answer, or [`WAIT_LIMIT`] runs out.
pub fn poll<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match probe() {
            None if started.elapsed() < WAIT_LIMIT => {
                thread::sleep(Duration::from_millis(4) + started.elapsed() / 16);
            }
            answer => return answer,
        }
    }
}

/// Waits until `condition` holds, and panics with `what` if it never does.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    assert!(poll(|| condition().then_some(())).is_some(), "gave up waiting until {what}");
}
