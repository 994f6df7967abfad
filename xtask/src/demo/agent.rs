//! An MCP client that prints each call that it makes.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use controlfreak_testkit::{Client, ClientOptions, Outline, Reply, WAIT_LIMIT};
use serde_json::{Value, json};

pub(super) struct Agent<'a> {
    server: Client,
    screenshots: &'a Path,
    /// The calls, bytes of JSON and time that the task has taken.
    cost: Cell<(u32, usize, Duration)>,
}

impl<'a> Agent<'a> {
    pub(super) fn connect(server: &mut Command, screenshots: &'a Path) -> Result<Self> {
        let server = Client::start(server, ClientOptions::default())?;
        println!("\nThe server listed {} tools in {:.0?}.", server.tools.len(), server.start_up);
        Ok(Self { server, screenshots, cost: Cell::default() })
    }

    /// Takes a step of the task.
    pub(super) fn call(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let reply = self.call_aside(tool, arguments)?;
        let (calls, bytes, time) = self.cost.get();
        let size = reply.to_string().len();
        self.cost.set((calls + 1, bytes + size, time + reply.elapsed));
        println!("\n{}. {tool}: {:.0?}, {size} bytes", calls + 1, reply.elapsed);
        Ok(reply)
    }

    /// Lists the windows, and returns the reference of the one whose title holds `title`.
    pub(super) fn find_window(&self, title: &str) -> Result<String> {
        let windows: Vec<Value> = self.call("list_windows", json!({}))?.at("/windows");
        let is_it = |window: &&Value| window["title"].as_str().is_some_and(|t| t.contains(title));
        let window = windows.iter().find(is_it).context("the window is not listed")?;
        let place = if window["is_foreground"] == true { "in front" } else { "in the background" };
        println!("   {} of {} is {place}", window["title"], window["process_name"]);
        Ok(window["id"].as_str().context("the window has no id")?.into())
    }

    /// Returns a window's outline.
    pub(super) fn read_window(&self, window: &str) -> Result<Outline> {
        let outline = Outline::of(&self.call("read_window", json!({"window_id": window}))?);
        outline.0.lines().for_each(|line| println!("   {line}"));
        Ok(outline)
    }

    /// Brings `window` forward and takes `steps` there, after which `expect` must be verified.
    pub(super) fn run_actions(&self, window: &str, steps: &[Value], expect: &Value) -> Result<()> {
        let arguments = json!({
            "target_ref": window, "activate": true, "allow_popups": true,
            "steps": steps, "expect": expect, "observation": {"mode": "metadata"},
        });
        let result = self.call("run_actions", arguments)?;
        for (step, report) in steps.iter().zip(result.at::<Vec<Value>>("/steps")) {
            println!("   {} {step}", report["status"].as_str().unwrap_or_default());
        }
        println!("   expect {expect}: {}", result["effect_verification"]);
        let is_proven =
            result["status"] == "completed" && result["effect_verification"] == "verified";
        ensure!(is_proven, "the task was not done: {result:?}");
        Ok(())
    }

    /// Waits for an application to start.
    pub(super) fn wait_for_window(&self, title: &str) -> Result<()> {
        let wanted = json!({"title_contains": title, "is_foreground": true, "timeout_ms": 30_000});
        ensure!(
            self.call_aside("wait_for_window", wanted)?["matched"] == true,
            "{title} did not open"
        );
        Ok(())
    }

    /// Saves a picture of the screen once it has come to rest, for the person who runs the demo.
    pub(super) fn take_screenshot(&self, name: &str) -> Result<()> {
        let shot = self.call_aside("wait_for_visual_change", json!({"timeout_ms": 400}))?;
        let extension = shot.at::<String>("/screenshot/mime_type").replace("image/", "");
        let file = shot.image_file().context("there is no image")?;
        Ok(fs::write(self.screenshots.join(name).with_extension(extension), file)?)
    }

    pub(super) fn finish(self) -> Result<()> {
        self.call_aside("end_control_session", json!({}))?;
        ensure!(self.server.close().success(), "the server failed: {}", self.server.stderr());
        let (calls, bytes, time) = self.cost.get();
        println!("Done in {calls} calls, {time:.1?} and {bytes} bytes of results.");
        Ok(())
    }

    /// Makes a call that is no part of the task.
    fn call_aside(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let reply = self.server.begin(tool, arguments).wait_for(WAIT_LIMIT)?;
        ensure!(!reply.is_error, "{tool} failed: {reply:?}");
        Ok(reply)
    }
}
