//! What the server and the supervisor tell each other: one line of JSON each way.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};

use serde::{Deserialize, Serialize};

/// From the server to the supervisor.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) size: (u32, u32),
    pub(super) program: Vec<OsString>,
}

/// From the supervisor to the server.
pub(super) type Response = Result<Environment, String>;

/// The variables that lead a program to the desktop.
pub(super) type Environment = Vec<(String, OsString)>;

/// The first line from a program, without the line break.
pub(super) fn read_line(pipe: impl io::Read) -> io::Result<String> {
    BufReader::new(pipe).lines().next().unwrap_or_else(|| Err(io::Error::other("it ended at once")))
}
