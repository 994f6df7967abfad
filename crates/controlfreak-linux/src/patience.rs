//! Waiting for something that sends no event.

use std::thread;
use std::time::{Duration, Instant};

use controlfreak_core::Result;

const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Asks `is_done` at once and then at growing intervals. Says whether it was so within `timeout`.
pub(crate) fn poll_until(
    timeout: Duration,
    mut is_done: impl FnMut() -> Result<bool>,
) -> Result<bool> {
    let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
    while !is_done()? {
        let Some(rest) = timeout.checked_sub(start.elapsed()) else { return Ok(false) };
        thread::sleep(pause.min(rest));
        pause = LONGEST_PAUSE.min(pause * 2);
    }
    Ok(true)
}
