//! Everyday tasks in real applications, each judged by what the application saved.

mod dragging;
mod editors;
mod office;
mod qt;
mod terminals;

use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use controlfreak_testkit::Platform::{Windows, X11};
use controlfreak_testkit::{Desktop, Platform, Setup, build};

use crate::provision;

#[derive(Args)]
pub(crate) struct Options {
    /// The tasks to do. The default is all of them.
    #[arg(value_parser = PossibleValuesParser::new(TASKS.iter().map(|task| task.name)))]
    names: Vec<String>,
}

/// A task gets a new desktop, and panics if it fails, as a scenario does.
struct Task {
    name: &'static str,
    platform: Platform,
    setup: Setup,
    packages: &'static [&'static str],
    work: fn(&Desktop),
}

const fn task(
    name: &'static str,
    platform: Platform,
    packages: &'static [&'static str],
    work: fn(&Desktop),
) -> Task {
    Task { name, platform, setup: Setup::STANDARD, packages, work }
}

const TASKS: &[Task] = &[
    task("mousepad", X11, &[], editors::save_a_copy),
    task("notepad", Windows, &[], editors::save_a_copy),
    task("icewm", X11, &[], editors::under_icewm),
    task("xfwm", X11, &["xfwm4"], editors::under_xfwm),
    task("picom", X11, &["picom"], editors::under_picom),
    Task { setup: Setup::COMPOSITED, ..task("xcompmgr-wine", Windows, &[], editors::save_a_copy) },
    task("gtk4", X11, &["gnome-text-editor"], editors::rewrite_in_gtk4),
    task("calc", X11, &["libreoffice-calc", "libreoffice-gtk3"], office::sum_a_column),
    task("writer", X11, &["libreoffice-writer", "libreoffice-gtk3"], office::write_pages),
    task("qt", X11, &["featherpad"], qt::edit_and_set_preferences),
    task("xterm", X11, &[], terminals::run_a_command),
    task("web-terminal", X11, &[], terminals::type_into_a_page),
    Task { setup: Setup::TWO_DISPLAYS, ..task("drag", X11, &["thunar"], dragging::move_a_file) },
];

pub(crate) fn run(Options { names }: &Options) -> Result<()> {
    let is_wanted = |task: &&Task| names.is_empty() || names.iter().any(|name| name == task.name);
    let tasks: Vec<_> = TASKS.iter().filter(is_wanted).collect();
    provision::for_tests()?;
    for task in &tasks {
        provision::apt(task.packages)?;
        build::server(task.platform)?;
    }

    let mut failed = Vec::new();
    for task in tasks {
        let (started, desktop) = (Instant::now(), Desktop::start(task.platform, task.setup)?);
        let is_done = panic::catch_unwind(AssertUnwindSafe(|| (task.work)(&desktop))).is_ok();
        let verdict = if is_done { "done" } else { "FAILED" };
        println!("{:<15}{verdict} in {:.1?}", task.name, started.elapsed());
        failed.extend((!is_done).then_some(task.name));
    }
    ensure!(failed.is_empty(), "these failed: {}", failed.join(" "));
    Ok(())
}
