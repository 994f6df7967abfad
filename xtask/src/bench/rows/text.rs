//! Reading text by OCR.

use std::time::Duration;

use anyhow::{Result, ensure};
use controlfreak_core::geometry::Rect;
use controlfreak_testkit::fixture::{Command, Pane};
use controlfreak_testkit::ocr::{Label, Screen};
use controlfreak_testkit::{Fixture, Reply};
use serde_json::json;

use crate::bench::contender::Contender::ComputerControl;
use crate::bench::driver::Driver;
use crate::bench::proof::{confirm, is_click, with_text};
use crate::bench::row::{Goal, Row};
use crate::bench::samples::Samples;
use crate::bench::trial::{SPOT, Trial};

pub(super) const ROWS: &[Row] = &[
    Row::new("ocr-cold", "OCR of a new screen", read_new_screens)
        .against(&[ComputerControl], &[3.0])
        .under_wine(Goal::NearX11(30.0)),
    Row::new("ocr-change", "OCR after a label changed", read_after_a_change)
        .against(&[ComputerControl], &[50.0])
        .under_wine(Goal::NearX11(30.0)),
    Row::new("find_text_on_screen", "`find_text_on_screen`, screen unchanged", |trial| {
        search(trial, |driver, _, query| {
            driver.call("find_text_on_screen", json!({"query": query}))
        })
    }),
    Row::new("wait_for_text", "`wait_for_text`, already there", |trial| {
        search(trial, |driver, _, query| driver.call("wait_for_text", json!({"query": query})))
    }),
    Row::new("click_text", "`click_text`, screen unchanged", |trial| search(trial, click_text)),
];

/// Each screen is new to the server, so there are only as many samples as screens.
fn read_new_screens(trial: &Trial<'_>) -> Result<Samples> {
    let (backdrop, driver, screens) =
        (trial.backdrop(), trial.driver()?, trial.pictures.screens()?);
    Samples::timed(Duration::ZERO, 0, |run| {
        trial.show(&backdrop, &screens[run].picture)?;
        having_read(&driver.read_screen()?, &screens[run])
    })
}

/// Blanks the first part of another sentence each time, which makes a line that was never seen.
fn read_after_a_change(trial: &Trial<'_>) -> Result<Samples> {
    let (backdrop, driver) = (trial.backdrop(), trial.driver()?);
    let screen = &trial.pictures.screens()?[0];
    trial.show(&backdrop, &screen.picture)?;
    let is_alone =
        |text: &str| screen.labels.iter().filter(|it| it.text.contains(text)).count() == 1;
    let sentences = screen.labels.iter().filter(|it| it.text.len() > 25 && is_alone(&it.text));
    let sentences: Vec<_> = sentences.collect();
    trial.time(|run| {
        let sentence = sentences[run % sentences.len()];
        let bounds = sentence.bounds();
        let width = 20 + 7 * u32::try_from(run / sentences.len())?;
        let patch = Rect { width, ..bounds };
        let console = trial.desktop.console();
        let background = console.pixel(Rect { left: bounds.left - 3, ..bounds }.origin());
        backdrop.tell(Command::Patch(patch, background));
        console.wait_for_pixel(patch.centre(), background);
        let reply = driver.read_screen()?;
        ensure!(!reply.message.to_string().contains(&sentence.text), "it read the old screen");
        having_read(&reply, screen)
    })
}

/// The time of a reply that has at least half of the screen's labels, with or without spaces.
fn having_read(reply: &Reply, screen: &Screen) -> Result<Duration> {
    let read = reply.message.to_string().replace(' ', "");
    let is_read = |label: &&Label| read.contains(&label.text.replace(' ', ""));
    let (count, all) = (screen.labels.iter().filter(is_read).count(), screen.labels.len());
    ensure!(count * 2 >= all, "it read {count} of {all} labels");
    Ok(reply.elapsed)
}

/// Times `call` with a label that the screen has once.
fn search(
    trial: &Trial<'_>,
    call: fn(&Driver, &Fixture<'_>, &str) -> Result<Reply>,
) -> Result<Samples> {
    let (backdrop, mut driver) = (trial.backdrop(), trial.driver()?);
    trial.show(&backdrop, &trial.pictures.screens()?[0].picture)?;
    driver.aim_at("Backdrop")?;
    trial.time(|_| with_text(&call(&driver, &backdrop, "Date modified")?, "Date modified"))
}

fn click_text(driver: &Driver, backdrop: &Fixture<'_>, query: &str) -> Result<Reply> {
    let events = || backdrop.reported(Pane::Main);
    let clicks = || events().iter().filter(|event| is_click(event)).count();
    let before = clicks();
    // Two clicks in a row on the label would be kept apart, so as not to make a double click.
    driver.click(SPOT)?;
    let reply = driver.act("click_text", json!({"query": query}))?;
    confirm("both clicks", || clicks() == before + 2)?;
    Ok(reply)
}
