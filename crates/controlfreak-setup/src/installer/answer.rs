//! Handing a step's result to the script and to the log.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::Path;

/// What the script is to do and say next.
#[derive(Debug, Default)]
pub struct Answer {
    /// Zero, or the installer's exit code.
    pub code: u8,
    pub(super) message: String,
    pub(super) plan: Option<String>,
}

impl Answer {
    /// An answer that shows and logs `message`.
    pub fn new(code: u8, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), plan: None }
    }

    /// Adds the message to `log`, if there is one, and leaves the answer in `folder` for the script.
    pub(super) fn deliver(&self, folder: &Path, log: Option<&Path>) -> io::Result<()> {
        if let Some(log) = log.filter(|_| !self.message.is_empty()) {
            // The first step checked that the log can be written. A lost line is no reason to stop.
            let file = File::options().append(true).open(log);
            let _ = file.and_then(|mut file| file.write_all(with_crlf(&self.message).as_bytes()));
        }
        if let Some(plan) = &self.plan {
            write_utf16(&folder.join("plan.ini"), plan)?;
        }
        write_utf16(&folder.join("message.txt"), &self.message)
    }
}

pub(super) fn with_crlf(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\r\n"]).collect()
}

/// The one encoding that NSIS reads alike in every locale.
fn write_utf16(path: &Path, text: &str) -> io::Result<()> {
    let marked = format!("\u{feff}{}", with_crlf(text));
    fs::write(path, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
}
