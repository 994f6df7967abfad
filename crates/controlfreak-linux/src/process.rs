//! What `/proc` says about processes.

use std::fs;

use controlfreak_core::Result;
use controlfreak_core::backend::{Integrity, Process};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _, QueryClientIdsReply};

use crate::x11::{Link, Pending, Query};

/// The fields in use of `/proc/PID/stat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Status {
    pub(crate) parent: u32,
    /// In clock ticks since boot.
    pub(crate) started: u64,
}

impl Status {
    pub(crate) fn of(id: u32) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&fs::read(format!("/proc/{id}/stat")).ok()?))
    }

    fn parse(line: &str) -> Option<Self> {
        // The name before it may hold anything, parentheses too.
        let mut fields = line.rsplit_once(") ")?.1.split(' ');
        Some(Self { parent: fields.nth(1)?.parse().ok()?, started: fields.nth(17)?.parse().ok()? })
    }
}

pub(crate) fn children_of(parent: u32) -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(move |&id| Status::of(id).is_some_and(|status| status.parent == parent))
}

/// What the threads of some processes are doing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Activity {
    pub(crate) is_running: bool,
    /// By a signal or a debugger.
    pub(crate) is_stopped: bool,
    /// How often they have left a processor. It stays the same for as long as all of them sleep.
    switches: u64,
}

impl Activity {
    pub(crate) fn of(processes: &[u32]) -> Self {
        let threads = processes
            .iter()
            .flat_map(|id| fs::read_dir(format!("/proc/{id}/task")))
            .flatten()
            .flatten();
        let mut activity = Self::default();
        for status in threads.flat_map(|thread| fs::read(thread.path().join("status"))) {
            for (name, value) in
                String::from_utf8_lossy(&status).lines().filter_map(|line| line.split_once(":\t"))
            {
                if name == "State" {
                    activity.is_running |= value.starts_with(['R', 'D']);
                    activity.is_stopped |= value.starts_with(['T', 't']);
                } else if name.ends_with("ctxt_switches") {
                    activity.switches += value.parse().unwrap_or(0);
                }
            }
        }
        activity
    }
}

/// The process behind a window. The server has its id from the kernel, so unlike `_NET_WM_PID` it
/// is not the application's own claim.
pub(crate) struct ProcessId<'a>(Pending<'a, QueryClientIdsReply>);

impl<'a> ProcessId<'a> {
    pub(crate) fn ask(link: &'a Link, resource: u32) -> Self {
        let spec = ClientIdSpec { client: resource, mask: ClientIdMask::LOCAL_CLIENT_PID };
        Self(link.res_query_client_ids(&[spec]))
    }

    /// `None` for a client on another machine.
    pub(crate) fn read(self) -> Result<Option<u32>> {
        let reply = self.0.answer_if_any()?;
        Ok(reply.and_then(|reply| reply.ids.first()?.value.first().copied()).filter(|&id| id != 0))
    }
}

/// Looks up the processes that the X server names.
#[derive(Clone, Copy)]
pub(crate) struct Processes {
    /// False in a container or on another machine, where the server's ids are not those of `/proc`.
    visible: bool,
}

impl Processes {
    /// `own_window` is any window that `link` made.
    pub(crate) fn new(link: &Link, own_window: u32) -> Result<Self> {
        Ok(Self { visible: ProcessId::ask(link, own_window).read()? == Some(std::process::id()) })
    }

    pub(crate) fn describe(self, id: Option<u32>) -> Process {
        let local_id = id.filter(|_| self.visible);
        let started = local_id.and_then(Status::of).map(|status| status.started);
        let name = started.and(local_id).and_then(executable_name);
        Process { id, started, name, integrity: Integrity::NotApplicable }
    }
}

fn executable_name(id: u32) -> Option<String> {
    let path = fs::read_link(format!("/proc/{id}/exe")).ok()?;
    let name = path.file_name()?.to_string_lossy();
    // An upgrade replaces the file of a running program.
    Some(name.strip_suffix(" (deleted)").unwrap_or(&name).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pose_as_the_fields_after_it() {
        let line = "7 (a) R 9 (b) S 1 7 7 0 -1 4194560 10 0 0 0 1 2 0 0 20 0 1 0 4242 1000 50";
        assert_eq!(Status::parse(line), Some(Status { parent: 1, started: 4242 }));
    }
}
