//! How soon work ends when it is told to, and how soon a killed server's helpers go.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use controlfreak_testkit::fixture::Command;
use controlfreak_testkit::{Client, Keysym, WAIT_LIMIT, with};
use serde_json::json;

use crate::bench::driver::at;
use crate::bench::proof::{confirm, is_click};
use crate::bench::row::Row;
use crate::bench::samples::Samples;
use crate::bench::trial::{SPOT, Scene, Trial};

/// Long enough for OCR to be reading, and too short for it to have finished.
const HEAD_START: Duration = Duration::from_millis(200);

pub(super) const ROWS: &[Row] = &[
    Row::new("stop-escape", "From Esc to the stop notification", |trial| {
        in_session(trial, |client| {
            let (console, pressed) = (trial.desktop.console(), Instant::now());
            console.tap(Keysym::Escape);
            confirm("the stop", || !client.notifications().is_empty())?;
            Ok(pressed.elapsed())
        })
    })
    .under(&[50.0, 50.0]),
    Row::new("stop-kill", "From killing the server to the last helper's exit", |trial| {
        in_session(trial, |client| {
            let (processes, killed) = (client.processes(), Instant::now());
            ensure!(processes.len() > 1, "no helper is running");
            client.kill();
            // A zombie has no executable.
            let is_running = |id| Path::new(&format!("/proc/{id}/exe")).exists();
            confirm("every exit", || !processes.iter().any(|process| is_running(process.id)))?;
            Ok(killed.elapsed())
        })
    })
    .under(&[2000.0, 2000.0]),
    Row::new("stop-ocr", "From a stop to the end of a running OCR", ocr).under(&[100.0, 100.0]),
    Row::new("stop-busy", "The slowest status or stop, behind 200 calls and a hung window", busy)
        .under(&[100.0, 100.0]),
];

/// Times `end` on a new server that has just clicked.
fn in_session(trial: &Trial<'_>, end: impl Fn(&Client) -> Result<Duration>) -> Result<Samples> {
    trial.time(|_| {
        let scene = trial.scene()?;
        scene.confirmed(is_click, |driver| driver.click(SPOT))?;
        end(&scene.driver.client)
    })
}

fn ocr(trial: &Trial<'_>) -> Result<Samples> {
    trial.time(|_| {
        let scene = trial.scene()?;
        scene
            .driver
            .call("read_text_in_region", json!({"x": 0, "y": 0, "width": 300, "height": 200}))?;
        let reading = scene.driver.client.begin("read_text_in_region", json!({}));
        thread::sleep(HEAD_START);
        let stopped = Instant::now();
        scene.driver.call("stop_desktop_work", json!({}))?;
        let reply = reading.wait_for(WAIT_LIMIT)?;
        ensure!(reply.is_error, "OCR had finished before the stop");
        Ok(stopped.elapsed())
    })
}

fn busy(trial: &Trial<'_>) -> Result<Samples> {
    trial.time(|_| {
        let Scene { driver, form, .. } = &trial.scene()?;
        let click = with(at(SPOT), json!({"target_ref": driver.window["id"]}));
        form.tell(Command::Hang);
        let calls = [("capture_display", json!({})), ("click_mouse", click)].into_iter().cycle();
        let pending: Vec<_> =
            calls.take(200).map(|(tool, arguments)| driver.client.begin(tool, arguments)).collect();
        let mut slowest = Duration::ZERO;
        for tool in ["get_server_status"; 20].into_iter().chain(["stop_desktop_work"]) {
            slowest = slowest.max(driver.call(tool, json!({}))?.elapsed);
            thread::sleep(Duration::from_millis(10));
        }
        pending.into_iter().try_for_each(|call| call.wait_for(WAIT_LIMIT).map(drop))?;
        form.tell(Command::Resume);
        Ok(slowest)
    })
}
