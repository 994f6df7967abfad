//! Many races with the person's own input, judged by the applications.

use std::path::Path;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use controlfreak_testkit::races::{self, Score, Toolkit};
use controlfreak_testkit::{Client, ClientOptions, Desktop, Platform, Setup, build};

use crate::provision;

/// A race is mostly waiting for the person's hands to rest, so several desktops run at once.
const DESKTOPS: usize = 6;

/// Runs `count` races on each of `platforms`, with `binary` or else the release build.
pub(super) fn run(
    platforms: &[Platform],
    count: usize,
    seed: u64,
    binary: Option<&Path>,
) -> Result<()> {
    provision::desktop()?;
    let mut faults = 0;
    for &platform in platforms {
        match platform {
            Platform::X11 => {
                provision::apt(&["gir1.2-gtk-3.0", "python3-gi", "python3-pyqt5"])?;
                provision::chromium()?;
            }
            Platform::Windows => provision::windows()?,
        }
        build::fixture(platform)?;
        let binary = match binary {
            Some(binary) => binary.canonicalize()?,
            None => build::release_server(platform)?,
        };
        let started = Instant::now();
        let score = run_on(platform, count, seed, &binary)?;
        println!("{platform:?}, seed {seed}, {:.0?}: {score}", started.elapsed());
        faults += score.faults.len();
    }
    ensure!(faults == 0, "ControlFreak lost {faults} races");
    Ok(())
}

fn run_on(platform: Platform, count: usize, seed: u64, binary: &Path) -> Result<Score> {
    let run_share = |share: usize, toolkit| -> Result<Score> {
        let desktop = Desktop::start(platform, Setup::STANDARD)?;
        let server = Client::start(&mut desktop.serve(binary), ClientOptions::default())?;
        let numbers = count * share / DESKTOPS..count * (share + 1) / DESKTOPS;
        Ok(races::run(&desktop, &server, toolkit, seed, numbers))
    };
    thread::scope(|scope| {
        let shares: Vec<_> = (0..DESKTOPS)
            .zip(Toolkit::on(platform).iter().cycle())
            .map(|(share, &toolkit)| scope.spawn(move || run_share(share, toolkit)))
            .collect();
        let mut score = Score::default();
        for share in shares {
            score.merge(share.join().map_err(|_| anyhow!("a race failed, as printed above"))??);
        }
        Ok(score)
    })
}
