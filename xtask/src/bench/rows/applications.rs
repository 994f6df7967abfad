//! Reading element trees and text.

use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use controlfreak_core::geometry::Rect;
use controlfreak_testkit::fixture::{Command, Pane};
use controlfreak_testkit::ocr::{Label, Screen};
use controlfreak_testkit::{Fixture, Reply, Setup, poll};
use serde_json::json;

use super::Row;
use crate::bench::contender::Contender::{ComputerControl, CuaDriver};
use crate::bench::player::Player;
use crate::bench::samples::Samples;
use crate::bench::trial::{Trial, confirm, is_click, with_text};

const FACTORY: &str = "gtk3-widget-factory";

pub(super) const ROWS: &[Row] = &[
    Row::new("tree", "Element tree", tree)
        .against(&[CuaDriver], &[3.0])
        .on(Setup::STANDARD)
        .x11_only(),
    Row::new("ocr-cold", "OCR of a new screen", read_new_screens)
        .against(&[ComputerControl], &[3.0]),
    Row::new("ocr-change", "OCR after a label changed", read_after_a_change)
        .against(&[ComputerControl], &[50.0]),
    Row::new("act_on_element", "`act_on_element`, ticking a box", toggle)
        .on(Setup::STANDARD)
        .x11_only(),
    Row::new("find_text_on_screen", "`find_text_on_screen`, screen unchanged", |trial| {
        search(trial, |player, _, query| {
            player.call("find_text_on_screen", json!({"query": query}))
        })
    }),
    Row::new("wait_for_text", "`wait_for_text`, already there", |trial| {
        search(trial, |player, _, query| player.call("wait_for_text", json!({"query": query})))
    }),
    Row::new("click_text", "`click_text`, screen unchanged", |trial| search(trial, click_text)),
];

/// GTK's showcase of controls.
struct Factory(Child);

impl Factory {
    fn start(trial: &Trial<'_>) -> Result<(Self, Player)> {
        let factory = Self(trial.desktop.command(FACTORY).stderr(Stdio::null()).spawn()?);
        let mut player = trial.player()?;
        let is_ready = || {
            player.aim_at(FACTORY).ok()?;
            with_text(&player.element_tree().ok()?, "Andrea").ok()
        };
        poll(is_ready).context("the element tree never appeared")?;
        // It takes its final size after it has appeared.
        player.aim_at(FACTORY)?;
        Ok((factory, player))
    }
}

impl Drop for Factory {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn tree(trial: &Trial<'_>) -> Result<Samples> {
    let (_factory, player) = Factory::start(trial)?;
    trial.time(|_| with_text(&player.element_tree()?, "Andrea"))
}

fn toggle(trial: &Trial<'_>) -> Result<Samples> {
    let (_factory, player) = Factory::start(trial)?;
    let outline = || anyhow::Ok(player.element_tree()?.at::<String>("/outline"));
    let first = outline()?;
    let is_box = |line: &&str| {
        line.contains("checkbox") && line.contains("unchecked") && !line.contains("disabled")
    };
    let line = first.lines().find(is_box).context("there is no check box")?;
    let element = line.rsplit(['[', ']']).nth(1).context("it has no reference")?;
    let end = format!("[{element}]");
    let its_line = || anyhow::Ok(outline()?.lines().find(|l| l.ends_with(&end)).map(String::from));
    trial.time(|_| {
        let before = its_line()?;
        let reply =
            player.act("act_on_element", json!({"element_ref": element, "action": "toggle"}))?;
        confirm("the tick", || its_line().is_ok_and(|line| line != before))?;
        Ok(reply.elapsed)
    })
}

/// Each screen is new to the server, so there are only as many samples as screens.
fn read_new_screens(trial: &Trial<'_>) -> Result<Samples> {
    let (backdrop, player, screens) =
        (trial.backdrop(), trial.player()?, trial.pictures.screens()?);
    Samples::timed(Duration::ZERO, 0, |run| {
        trial.show(&backdrop, &screens[run].picture)?;
        having_read(&player.read_screen()?, &screens[run])
    })
}

/// Blanks the first part of another sentence each time, which makes a line that was never seen.
fn read_after_a_change(trial: &Trial<'_>) -> Result<Samples> {
    let (backdrop, player) = (trial.backdrop(), trial.player()?);
    let screen = &trial.pictures.screens()?[0];
    trial.show(&backdrop, &screen.picture)?;
    let sentences: Vec<_> = screen.labels.iter().filter(|label| label.text.len() > 25).collect();
    trial.time(|run| {
        let bounds = sentences[run % sentences.len()].bounds();
        let width = 20 + 7 * u32::try_from(run / sentences.len())?;
        let patch = Rect { width, ..bounds };
        let console = trial.desktop.console();
        let background = console.pixel(Rect { left: bounds.left - 3, ..bounds }.origin());
        backdrop.tell(Command::Patch(patch, background));
        console.wait_for_pixel(patch.centre(), background);
        having_read(&player.read_screen()?, screen)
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
    call: fn(&Player, &Fixture<'_>, &str) -> Result<Reply>,
) -> Result<Samples> {
    let (backdrop, mut player) = (trial.backdrop(), trial.player()?);
    trial.show(&backdrop, &trial.pictures.screens()?[0].picture)?;
    player.aim_at("Backdrop")?;
    trial.time(|_| with_text(&call(&player, &backdrop, "Date modified")?, "Date modified"))
}

fn click_text(player: &Player, backdrop: &Fixture<'_>, query: &str) -> Result<Reply> {
    let events = || backdrop.reported(Pane::Main);
    let clicks = || events().iter().filter(|event| is_click(event)).count();
    let before = clicks();
    let reply = player.act("click_text", json!({"query": query}))?;
    confirm("the click", || clicks() > before)?;
    Ok(reply)
}
