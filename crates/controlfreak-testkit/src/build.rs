//! Building the programs under test.

use std::env;
use std::process::Command;

use crate::paths;

/// The Windows target that Linux can link for.
pub const WINDOWS_TARGET: &str = "x86_64-pc-windows-gnu";

/// Cargo, in the workspace's root.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(paths::workspace());
    // Cargo sets these for the program that it runs. Passed on, they make build scripts run again.
    for (name, _) in env::vars_os() {
        let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_"];
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}
