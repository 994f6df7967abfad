//! Processes on Linux, those under Wine included.

use std::fs;
use std::process::Command;

/// The program that Wine may run in.
const SANDBOX: &str = "bwrap";

/// A running process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    /// Linux's id for it.
    pub id: u32,
    /// Its program and arguments.
    pub command_line: Vec<String>,
}

impl Process {
    /// Every process that has `variable`, as `NAME=value`, in its environment.
    pub(crate) fn all_with(variable: &str) -> Vec<Self> {
        let ids = fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids = ids.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        ids.filter(|id| strings(*id, "environ").iter().any(|found| found == variable))
            .map(|id| Self { id, command_line: strings(id, "cmdline") })
            // The sandbox that Wine may run in is no part of what is tested.
            .filter(|process| process.command_line.first().is_some_and(|name| name != SANDBOX))
            .collect()
    }

    /// Kills what the process `id` runs, if that is the sandbox around Wine, which would leave it.
    pub(crate) fn kill_sandboxed_by(id: u32) {
        if strings(id, "cmdline").first().is_some_and(|name| name == SANDBOX) {
            let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children"));
            let kill = format!("kill -KILL {}", children.unwrap_or_default());
            _ = Command::new("sh").args(["-c", &kill]).output();
        }
    }

    /// The id of the process that started it.
    pub(crate) fn parent(&self) -> Option<u32> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id)).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
    }

    /// Whether one of its arguments is `argument`.
    pub fn has_argument(&self, argument: &str) -> bool {
        self.command_line.iter().skip(1).any(|found| found == argument)
    }

    /// Sends it a signal, such as `KILL`, `STOP` or `CONT`.
    #[track_caller]
    pub fn signal(&self, name: &str) {
        let status = Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.id)).status();
        assert!(status.is_ok_and(|status| status.success()), "cannot signal {self:?}");
    }
}

fn strings(id: u32, file: &str) -> Vec<String> {
    let bytes = fs::read(format!("/proc/{id}/{file}")).unwrap_or_default();
    let strings = bytes.split(|byte| *byte == 0).filter(|string| !string.is_empty());
    strings.map(|string| String::from_utf8_lossy(string).into()).collect()
}
