//! Ending a private desktop's processes in an order that lets programs save their work.

use std::time::{Duration, Instant};

use controlfreak_core::time::{RealClock, try_wait_until};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, getpgid, kill_process, test_kill_process};

use super::descendants;
use super::startup::Services;

/// How long a process has between `SIGTERM` and `SIGKILL`.
const TIME_TO_QUIT: Duration = Duration::from_secs(10);
/// How long to try to kill a process. One that runs as root, or waits for a disk, may not die.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// Ends every descendant of this process. Each kind outlives those that may need it to save.
pub(super) fn shut_down(Services { x_server, bus, window_manager }: Services) {
    let is_service = |id| [x_server, bus, window_manager].contains(&Some(id));
    // Such as the settings store, the file-system daemons and the accessibility bus.
    let was_started_by_bus = |id| bus.is_some_and(|bus| getpgid(Some(id)) == Ok(bus));
    end(|id| !is_service(id) && !was_started_by_bus(id));
    end(|id| !is_service(id));
    end(|_| true);
}

/// Asks the selected descendants to quit, and kills those that have not in time.
fn end(is_selected: impl Fn(Pid) -> bool) {
    let list = || {
        descendants::reap();
        descendants::list().into_iter().filter(|&id| is_selected(id)).collect::<Vec<_>>()
    };
    // Only once: a process that starts after this may be the one that does the saving.
    let running = list();
    signal(&running, Signal::TERM);
    // A stopped process cannot act on `SIGTERM`.
    signal(&running, Signal::CONT);

    let kill_at = Instant::now() + TIME_TO_QUIT;
    let give_up_at = kill_at + KILL_TIMEOUT;
    let mut left = running;
    while !left.is_empty() && Instant::now() < give_up_at {
        if Instant::now() < kill_at {
            wait_for_exit(&left, kill_at);
        } else {
            signal(&left, Signal::KILL);
            wait_for_exit(&left, give_up_at);
        }
        left = list();
    }
}

fn signal(processes: &[Pid], signal: Signal) {
    for &id in processes {
        // It fails if the process has just ended, or belongs to another user.
        kill_process(id, signal).ok();
    }
}

fn wait_for_exit(processes: &[Pid], deadline: Instant) {
    drop(try_wait_until(&RealClock, deadline.saturating_duration_since(Instant::now()), || {
        descendants::reap();
        Ok(processes.iter().all(|&id| test_kill_process(id) == Err(Errno::SRCH)))
    }));
}
