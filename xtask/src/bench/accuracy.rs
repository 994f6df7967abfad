//! How well the portable OCR engine reads screens whose text is known.

use std::fs;

use anyhow::{Context, Result, ensure};
use controlfreak_testkit::ocr::{self, Application, Score};
use controlfreak_testkit::{Client, Desktop, Platform, Setup};

use crate::provision;

/// The engine was tuned on seed 1. Change this one if it is ever tuned on.
const SEED: u32 = 2027;
const SCREENS: usize = 12;

const APPLICATIONS: [Application; 4] =
    [Application::GTK, Application::DARK_GTK, Application::NOTEPAD, Application::WINECFG];

/// Uses the debug build, in which the engine is optimised and reads the same.
pub(super) fn run() -> Result<()> {
    provision::for_tests()?;
    let x11 = Desktop::start(Platform::X11, Setup::LARGE)?;
    let folder = x11.folder();
    let sets = [
        ("Generated desktops", ocr::generated(SEED, SCREENS, folder)?),
        ("Chromium, 100%", vec![ocr::page(1, folder)?]),
        ("Chromium, 200%", vec![ocr::page(2, folder)?]),
        ("Captions on photographs", vec![ocr::photographs(folder)?]),
    ];
    println!(
        "| Screens | Exact labels | Monospaced | Other scripts left out | Wrong clicks | Junk lines | Peak MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut scores = Vec::new();
    for (name, screens) in sets {
        let server = x11.server(&[]);
        let score = Score::of(&screens, &x11, &server);
        let Score { exact, monospaced, omitted, wrong_clicks, junk, .. } = score;
        let peak = peak_megabytes(&server)?;
        println!(
            "| {name} | {exact} | {monospaced} | {omitted} | {wrong_clicks} | {junk} | {peak} |"
        );
        scores.push((name, score));
    }
    for application in APPLICATIONS {
        let desktop = Desktop::start(application.platform, Setup::STANDARD)?;
        let score = application.score(&desktop, &desktop.server(&[]));
        println!("| {} | {} | | | | | |", application.name, score.exact);
        scores.push((application.name, score));
    }

    println!();
    for (name, score) in &scores {
        score.faults.iter().for_each(|fault| println!("{name}: {fault}"));
    }
    ensure!(scores.iter().all(|(_, score)| score.wrong_clicks == 0), "a click would go astray");
    let generated = &scores[0].1;
    ensure!(generated.exact.percent() >= 97.0, "under 97% of the generated labels were exact");
    ensure!(generated.monospaced.percent() >= 85.0, "under 85% of the monospaced lines were exact");
    Ok(())
}

fn peak_megabytes(server: &Client) -> Result<u64> {
    let process = server.processes().first().context("the server has gone")?.id;
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("no peak is recorded")?.trim().parse::<u64>()? / 1024)
}
