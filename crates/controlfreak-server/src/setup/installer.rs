//! `controlfreak installer`, which only the scripts in `packaging/windows` run.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use controlfreak_setup::installer::{Answer, Installed, Installer, Switches};
use controlfreak_setup::{Client, Environment, NativeGuards};
use controlfreak_windows::setup::processes_using;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    #[arg(long)]
    directory: PathBuf,
    /// The installer's command line. It comes in a variable, so that it need not be quoted again.
    #[arg(long, env = "CONTROLFREAK_INSTALLER_COMMAND_LINE")]
    command_line: String,
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    Begin { installed_version: Option<String>, installed_in: Option<PathBuf> },
    Check,
    Configure { clients: Vec<Client> },
    CleanUp,
    Log { text: String },
}

pub(crate) fn run(options: &Options) -> ExitCode {
    let installer = Installer {
        environment: &Environment::current(),
        guards: &NativeGuards,
        switches: Switches::parse(&options.command_line),
        directory: &options.directory,
    };
    let answer = match &options.step {
        Step::Begin { installed_version, installed_in } => {
            let found = installed_version.clone().zip(installed_in.clone());
            installer.begin(found.map(|(version, directory)| Installed { version, directory }))
        }
        // If Restart Manager fails, the list is empty and the message says that no program is known.
        Step::Check => installer.check(|file| processes_using(file).unwrap_or_default()),
        Step::Configure { clients } => installer.configure(clients),
        Step::CleanUp => installer.clean_up(),
        Step::Log { text } => Answer::new(0, text),
    };
    let delivered = env::current_exe()
        .and_then(|this| installer.deliver(&answer, this.parent().unwrap_or(Path::new(""))));
    delivered.map_or(ExitCode::FAILURE, |()| answer.code.into())
}
