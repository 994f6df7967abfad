//! The applications that the user has ruled out, and the server's own windows.

use crate::backend::{ShellPart, WindowFacts, WindowRole};
use crate::{Error, ErrorCode, Result};

/// Decides by executable name, in any case and with or without its folder and `.exe`.
pub(crate) struct Policy {
    allowed: Vec<String>,
    denied: Vec<String>,
    own_process: u32,
    own_executable: Option<String>,
}

impl Policy {
    pub(crate) fn new(
        allowed: &[String],
        denied: &[String],
        own_process: u32,
        own_executable: Option<String>,
    ) -> Self {
        let stems = |names: &[String]| names.iter().map(|name| stem(name)).collect();
        Self { allowed: stems(allowed), denied: stems(denied), own_process, own_executable }
    }

    pub(crate) fn is_restricted(&self) -> bool {
        !(self.allowed.is_empty() && self.denied.is_empty())
    }

    /// Whether the client may see and use `window`.
    pub(crate) fn permits(&self, window: &WindowFacts) -> bool {
        if !self.is_restricted() {
            return true;
        }
        let names: Vec<_> = window
            .processes()
            .map(|process| stem(process.name.as_deref().unwrap_or_default()))
            .collect();
        // A frame is allowed by the application in it, and denied by either.
        let is_allowed = self.allowed.is_empty() || names.iter().any(|n| self.allowed.contains(n));
        // A program with an unreadable name may be a denied one. The bare background is none.
        let is_background = window.role == WindowRole::Shell(ShellPart::Desktop);
        let may_be_denied =
            |name: &String| self.denied.contains(name) || (name.is_empty() && !is_background);
        is_allowed && !names.iter().any(may_be_denied)
    }

    pub(crate) fn check_visible(&self, window: &WindowFacts) -> Result<()> {
        if self.permits(window) {
            return Ok(());
        }
        let message = "The user has ruled this application out with `--allow-app` or `--deny-app`. \
                       Do not look for another way to reach it.";
        Err(Error::new(ErrorCode::ApplicationNotAllowed, message))
    }

    pub(crate) fn check_usable(&self, window: &WindowFacts) -> Result<()> {
        let process = &window.process;
        let is_own_executable = |name| self.own_executable == Some(stem(name));
        let is_own = process.id == Some(self.own_process)
            || process.name.as_deref().is_some_and(is_own_executable);
        if window.role == WindowRole::Indicator || is_own {
            let message = "Input never goes to ControlFreak's own windows. Choose another window.";
            return Err(Error::new(ErrorCode::ApplicationNotAllowed, message));
        }
        self.check_visible(window)
    }
}

fn stem(name: &str) -> String {
    let file = name.trim().rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    file.strip_suffix(".exe").unwrap_or(&file).to_owned()
}
