//! Whether `expect` and `wait_for_text` tell the truth about actions that succeed or fail at random.

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use controlfreak_testkit::panel::Toolkit;
use controlfreak_testkit::verdict_trial::{Outcome, Verdict, VerdictTrial};
use controlfreak_testkit::{Client, ClientOptions, Desktop, Platform, Setup, build};

use super::aim::chosen;
use super::samples::{Samples, figure};
use crate::provision;

const TOOLKITS: [(&str, Toolkit); 5] = [
    ("gtk", Toolkit::Gtk),
    ("qt", Toolkit::Qt),
    ("chromium", Toolkit::Chromium),
    ("no-tree", Toolkit::GtkWithoutTree),
    ("win32", Toolkit::Win32),
];

#[derive(Parser)]
pub(super) struct Options {
    /// The applications to act in
    #[arg(long, value_delimiter = ',', value_parser = TOOLKITS.map(|it| it.0), default_values = TOOLKITS.map(|it| it.0))]
    toolkit: Vec<String>,
    /// How many actions, shared out among the applications
    #[arg(long, default_value_t = 500)]
    count: usize,
    /// The first round's seed. Each round has the next
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long the server has to judge an action that fails
    #[arg(long, default_value_t = 1500, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=7500))]
    timeout: u64,
    /// The Linux server [default: the release build]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// The Windows server [default: the release build]
    #[arg(long, value_name = "PATH")]
    exe: Option<PathBuf>,
}

/// The whole trial, with `binary` as the Linux server.
pub(super) fn run_all(binary: Option<&Path>) -> Result<()> {
    run(&Options { binary: binary.map(Into::into), ..Options::parse_from(["verdicts"]) })
}

pub(super) fn run(options: &Options) -> Result<()> {
    provision::for_tests()?;
    let toolkits = chosen(TOOLKITS, &options.toolkit);
    let rounds = options.count.div_ceil(toolkits.len());
    let (mut seeds, mut table) = (options.seed.., Vec::new());
    let (mut all_false, mut with_tree, mut unknown_with_tree) = (0, 0, 0);
    for (name, toolkit) in toolkits {
        let outcomes = play(options, name, toolkit, seeds.by_ref().take(rounds))?;
        let [right, unknown, wrong] = [Verdict::True, Verdict::Unknown, Verdict::False]
            .map(|verdict| outcomes.iter().filter(|it| it.verdict == verdict).count());
        let times: Vec<_> = outcomes.iter().filter_map(|it| it.click_time).collect();
        let time = Samples::of(&times).map(|it| figure(it.median())).unwrap_or_default();
        table.push(format!("| {name} | {right} | {unknown} | {wrong} | {time} |"));
        all_false += wrong;
        if toolkit.has_tree() {
            with_tree += rounds;
            unknown_with_tree += unknown;
        }
    }

    println!("\n| Verdicts | True | Unknown | False | `click_text`, median ms |");
    println!("|---|--:|--:|--:|--:|\n{}\n", table.join("\n"));
    ensure!(all_false == 0, "{all_false} verdicts were false");
    ensure!(20 * unknown_with_tree <= with_tree, "with a tree, over 5% had no definite verdict");
    Ok(())
}

fn play(
    options: &Options,
    name: &str,
    toolkit: Toolkit,
    seeds: impl Iterator<Item = u64>,
) -> Result<Vec<Outcome>> {
    let platform = toolkit.platform();
    let given = if platform == Platform::X11 { &options.binary } else { &options.exe };
    let binary = match given {
        Some(binary) => path::absolute(binary)?,
        None => build::release_server(platform)?,
    };
    let desktop = Desktop::start(platform, Setup::STANDARD)?;
    let unchecked = ClientOptions { validates: false, ..ClientOptions::default() };
    let server = Client::start(&mut desktop.serve(&binary), unchecked)?;
    let timeout = Duration::from_millis(options.timeout);
    let trial = VerdictTrial::start(&desktop, toolkit, server, timeout);
    let mut outcomes = Vec::new();
    for seed in seeds {
        let outcome = trial.play(seed);
        if outcome.verdict != Verdict::True {
            println!("{name}: {outcome}");
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}
