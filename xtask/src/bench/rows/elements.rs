//! Reading and operating controls.

use std::process::{Child, Stdio};

use anyhow::{Context, Result};
use controlfreak_testkit::{Desktop, Platform, Setup, build, poll};
use serde_json::json;

use crate::bench::contender::Contender::CuaDriver;
use crate::bench::driver::Driver;
use crate::bench::proof::{confirm, with_text};
use crate::bench::row::Row;
use crate::bench::samples::Samples;
use crate::bench::trial::Trial;

pub(super) const ROWS: &[Row] = &[
    Row::new("tree", "Element tree", tree)
        .against(&[CuaDriver], &[3.0])
        .alone_under_wine()
        .on(Setup::STANDARD),
    Row::new("act_on_element", "`act_on_element`, ticking a box", toggle).on(Setup::STANDARD),
];

/// A window full of controls: GTK's widget factory, or a form of standard Win32 ones.
struct SampleApp<'a> {
    desktop: &'a Desktop,
    process: Child,
    /// Text that is deep in its tree.
    proof: &'static str,
}

impl<'a> SampleApp<'a> {
    fn start(trial: &Trial<'a>) -> Result<(Self, Driver)> {
        let (mut command, title, proof) = if trial.desktop.platform == Platform::X11 {
            (trial.desktop.command("gtk3-widget-factory"), "gtk3-widget-factory", "Andrea")
        } else {
            let mut form = trial.desktop.command(build::form()?);
            form.arg("sign-up");
            (form, "Sign up", "Submit")
        };
        let process = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (app, mut driver) = (Self { desktop: trial.desktop, process, proof }, trial.driver()?);
        let is_ready = || {
            driver.aim_at(title).ok()?;
            with_text(&driver.element_tree().ok()?, proof).ok()
        };
        poll(is_ready).context("the element tree never appeared")?;
        // It takes its final size after it has appeared.
        driver.aim_at(title)?;
        Ok((app, driver))
    }
}

impl Drop for SampleApp<'_> {
    fn drop(&mut self) {
        // Under Wine, the child is only the program's launcher.
        if self.desktop.platform == Platform::Windows {
            let _ = self.desktop.command("taskkill").args(["/f", "/im", "form.exe"]).output();
        }
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn tree(trial: &Trial<'_>) -> Result<Samples> {
    let (app, driver) = SampleApp::start(trial)?;
    trial.time(|_| with_text(&driver.element_tree()?, app.proof))
}

fn toggle(trial: &Trial<'_>) -> Result<Samples> {
    let (_app, driver) = SampleApp::start(trial)?;
    let outline = || anyhow::Ok(driver.element_tree()?.at::<String>("/outline"));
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
            driver.act("act_on_element", json!({"element_ref": element, "action": "toggle"}))?;
        confirm("the tick", || its_line().is_ok_and(|line| line != before))?;
        Ok(reply.elapsed)
    })
}
