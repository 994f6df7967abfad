//! The project's own chores. Run `cargo xtask --help`.

#![expect(clippy::print_stdout, reason = "this program talks to a person at a terminal")]

mod check;
mod provision;
mod shell;

use anyhow::Result;
use clap::Parser;

/// Each task installs what it needs, and says so.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the formatter, the linters and every test.
    Check(check::Options),
    /// Installs what the tests need, and nothing else.
    Provision,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Check(options) => check::run(&options),
        Task::Provision => provision::for_tests(),
    }
}
