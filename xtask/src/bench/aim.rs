//! Whether clicks reach the control that was meant, and what it costs to make sure.

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use controlfreak_testkit::aim_trial::{Aim, AimTrial, Outcome, Verdict};
use controlfreak_testkit::panel::Toolkit;
use controlfreak_testkit::{Client, ClientOptions, Desktop, Platform, Setup, build, paths};

use super::samples::{Samples, figure};
use crate::provision;

const TOOLKITS: [(&str, Toolkit); 4] = [
    ("gtk", Toolkit::Gtk),
    ("qt", Toolkit::Qt),
    ("chromium", Toolkit::Chromium),
    ("win32", Toolkit::Win32),
];
const AIMS: [(&str, Aim); 3] =
    [("image", Aim::Image), ("element", Aim::Element), ("label", Aim::Label)];

#[derive(Args)]
pub(super) struct Options {
    /// The applications to click in
    #[arg(long, value_delimiter = ',', value_parser = TOOLKITS.map(|it| it.0), default_values = TOOLKITS.map(|it| it.0))]
    toolkit: Vec<String>,
    /// How clicks name their control
    #[arg(long, value_delimiter = ',', value_parser = AIMS.map(|it| it.0), default_values = AIMS.map(|it| it.0))]
    by: Vec<String>,
    /// The scales, in percent
    #[arg(long, value_delimiter = ',', default_value = "100,150,200")]
    scale: Vec<u32>,
    /// The kinds of change between the look and the click
    #[arg(long, value_delimiter = ',', default_value = "harmful,harmless")]
    change: Vec<Change>,
    /// How many clicks follow each kind of change, shared out among all of the above
    #[arg(long, default_value_t = 1000)]
    count: usize,
    /// The first round's seed. Each round has the next
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The Linux server [default: the release build]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// The Windows server [default: the release build]
    #[arg(long, value_name = "PATH")]
    exe: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Change {
    /// A shift, a re-sort, a relabelling, a scroll or an overlay
    Harmful,
    /// A hover, a caret, a focus ring, typed text or an animation elsewhere
    Harmless,
}

#[derive(Default)]
struct Tally {
    harmful: usize,
    harmful_refused: usize,
    harmless: usize,
    harmless_refused: usize,
    wrong: usize,
}

struct Run<'a> {
    options: &'a Options,
    pictures: PathBuf,
    rounds: usize,
    next_seed: u64,
    total: Tally,
    table: Vec<String>,
}

pub(super) fn run(options: &Options) -> Result<()> {
    provision::for_tests()?;
    let pictures = paths::target().join("aim-trial");
    fs::create_dir_all(&pictures)?;
    let cells = options.toolkit.len() * options.scale.len() * options.by.len();
    let (rounds, next_seed) = (options.count.div_ceil(cells), options.seed);
    let mut run =
        Run { options, pictures, rounds, next_seed, total: Tally::default(), table: Vec::new() };
    for toolkit in chosen(TOOLKITS, &options.toolkit) {
        for &scale in &options.scale {
            run.in_application(toolkit, scale)?;
        }
    }

    println!(
        "\n| Clicks | Wrong | Refused after harmful change | Refused after harmless change | Median ms | Over display coordinates |"
    );
    println!("|---|--:|--:|--:|--:|--:|\n{}", run.table.join("\n"));
    println!("| All | {} | | |", run.total.cells());
    let Tally { wrong, harmless, harmless_refused, .. } = run.total;
    let see = format!("see the pictures in {}", run.pictures.display());
    ensure!(wrong == 0, "{wrong} clicks went astray: {see}");
    ensure!(harmless_refused * 100 < harmless.max(1), "1% or more were refused needlessly: {see}");
    Ok(())
}

pub(super) fn chosen<T, const N: usize>(
    all: [(&'static str, T); N],
    names: &[String],
) -> Vec<(&'static str, T)> {
    all.into_iter().filter(|(name, _)| names.iter().any(|it| it == name)).collect()
}

impl Run<'_> {
    fn in_application(&mut self, (name, toolkit): (&str, Toolkit), scale: u32) -> Result<()> {
        let (options, platform) = (self.options, toolkit.platform());
        let given = if platform == Platform::X11 { &options.binary } else { &options.exe };
        let binary = match given {
            Some(binary) => path::absolute(binary)?,
            None => build::release_server(platform)?,
        };
        let setup = Setup { dpi: Setup::STANDARD.dpi * scale / 100, ..Setup::STANDARD };
        let desktop = Desktop::start(platform, setup)?;
        let unchecked = ClientOptions { validates: false, ..ClientOptions::default() };
        let server = Client::start(&mut desktop.serve(&binary), unchecked)?;
        let mut trial = AimTrial::start(&desktop, toolkit, server);

        for (by, aim) in chosen(AIMS, &options.by) {
            self.click(&mut trial, aim, &format!("{name}-{scale}-{by}"))?;
        }
        Ok(())
    }

    /// Plays the rounds of one row of the table.
    fn click(&mut self, trial: &mut AimTrial<'_>, aim: Aim, row: &str) -> Result<()> {
        let (mut tally, mut times, mut unconfirmed) = (Tally::default(), Vec::new(), Vec::new());
        for &change in &self.options.change {
            let is_harmless = change == Change::Harmless;
            for seed in (self.next_seed..).take(self.rounds) {
                let outcome = trial.play(seed, aim, is_harmless);
                self.total.add(&outcome, is_harmless);
                if tally.add(&outcome, is_harmless) {
                    println!("{row}: {outcome}");
                    let kind = if is_harmless { "harmless" } else { "harmful" };
                    outcome.save_pictures(&self.pictures, &format!("{row}-{kind}-{seed}"))?;
                } else if is_harmless {
                    times.push(outcome.elapsed);
                    // In turns with the others, so that both meet the same load. Its page is
                    // another, or it would wait so as not to make a double click.
                    if seed.is_multiple_of(3) {
                        unconfirmed.push(trial.play(seed + 1_000_000, Aim::Display, true).elapsed);
                    }
                }
            }
        }
        self.next_seed += self.rounds as u64;
        let [time, unconfirmed] = [times, unconfirmed].map(|it| Some(Samples::of(&it)?.median()));
        let added = time.zip(unconfirmed).map(|(time, unconfirmed)| time - unconfirmed);
        let [time, added] = [time, added].map(|it| it.map(figure).unwrap_or_default());
        self.table.push(format!("| {row} | {} | {time} | {added} |", tally.cells()));
        Ok(())
    }
}

impl Tally {
    /// Counts a round, and says whether it is a fault.
    fn add(&mut self, outcome: &Outcome, is_harmless: bool) -> bool {
        let is_refused = matches!(outcome.verdict, Verdict::Refused(_));
        let is_wrong = matches!(outcome.verdict, Verdict::Wrong(_));
        let (all, refused) = if is_harmless {
            (&mut self.harmless, &mut self.harmless_refused)
        } else {
            (&mut self.harmful, &mut self.harmful_refused)
        };
        *all += 1;
        *refused += usize::from(is_refused);
        self.wrong += usize::from(is_wrong);
        is_wrong || (is_refused && is_harmless)
    }

    fn cells(&self) -> String {
        let Self { harmful, harmful_refused, harmless, harmless_refused, wrong } = self;
        format!("{wrong} | {harmful_refused} of {harmful} | {harmless_refused} of {harmless}")
    }
}
