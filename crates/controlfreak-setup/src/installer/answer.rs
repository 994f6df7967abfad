//! Handing a step's result to the script and to the log.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::Path;

use super::{Installer, VERSION};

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
}

impl Installer<'_> {
    /// Adds a line to the log, if the user asked for one.
    fn log(&self, text: &str) {
        if let Some(log) = self.switches.log.as_ref().filter(|_| !text.is_empty()) {
            // `begin` proved that it can be written, and a lost line is no reason to stop halfway.
            let file = File::options().append(true).open(log);
            let _ = file.and_then(|mut file| file.write_all(windows_lines(text).as_bytes()));
        }
    }

    /// Logs `answer`, and leaves it in `folder` for the script.
    pub fn deliver(&self, answer: &Answer, folder: &Path) -> io::Result<()> {
        self.log(&answer.message);
        if let Some(plan) = &answer.plan {
            write_utf16(&folder.join("plan.ini"), plan)?;
        }
        write_utf16(&folder.join("message.txt"), &answer.message)
    }

    pub(super) fn start_log(&self) -> io::Result<()> {
        let title = windows_lines(&format!("ControlFreak {VERSION} Setup"));
        self.switches.log.as_ref().map_or(Ok(()), |log| fs::write(log, title))
    }
}

pub(super) fn windows_lines(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\r\n"]).collect()
}

/// The one encoding that NSIS reads alike in every locale.
fn write_utf16(path: &Path, text: &str) -> io::Result<()> {
    let marked = format!("\u{feff}{}", windows_lines(text));
    fs::write(path, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
}
