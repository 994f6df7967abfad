//! A local MCP server that lets an AI agent see and drive a desktop.
#![forbid(unsafe_code)]

mod cli;
mod ocr;
#[cfg(target_os = "linux")]
mod private_desktop;
mod serve;
mod wiring;

use std::process::ExitCode;

use clap::Parser;
#[cfg(target_os = "linux")]
use controlfreak_linux as native;
#[cfg(windows)]
use controlfreak_windows as native;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    match cli.helper {
        Some(role) => native::run_helper(role),
        None => serve::run(&cli),
    }
}
