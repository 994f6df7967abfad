//! Does a click reach the control that was meant? In each round the server looks at a page, the
//! page changes, the server is asked to click what it saw, and the application says what it got.

mod page;
mod round;

use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::Result;
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_pixels::{Frame, Sizing, encode};
use serde_json::{Value, json};

use self::round::Round;
use crate::panel::{Kind, Panel, Report, Toolkit};
use crate::{Client, Desktop, Reply, poll, with};

/// How a click names its control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A pixel of a screenshot.
    Image,
    /// A reference from an outline.
    Element,
    /// Its text.
    Label,
    /// Display coordinates, which promise nothing. They show what a click costs unconfirmed.
    Display,
}

/// What came of a click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The control that was meant got it.
    Right,
    /// Nothing was pressed, for this reason.
    Refused(String),
    /// This got it, which is another control or none.
    Wrong(String),
}

/// One round's result. It prints as a line for a person.
pub struct Outcome {
    /// What came of the click.
    pub verdict: Verdict,
    /// How long the click's call took.
    pub elapsed: Duration,
    /// The window at the look, and just before the click.
    pictures: [Frame; 2],
    description: String,
}

/// A panel, and a server that is aimed at it.
pub struct AimTrial<'a> {
    desktop: &'a Desktop,
    server: Client,
    panel: Panel<'a>,
    target: String,
}

impl<'a> AimTrial<'a> {
    /// Opens the panel.
    #[track_caller]
    pub fn start(desktop: &'a Desktop, toolkit: Toolkit, server: Client) -> Self {
        let panel = Panel::start(desktop, toolkit);
        let target = panel.target(&server);
        Self { desktop, server, panel, target }
    }

    /// Plays the round that these arguments always give.
    #[track_caller]
    pub fn play(&mut self, seed: u64, aim: Aim, is_harmless: bool) -> Outcome {
        let round = Round::new(seed, aim, is_harmless);
        let stamp_before = self.panel.show(&round.before.scene);
        self.hover(round.hover.map(|points| points[0]));
        let (tool, arguments) = self.look(&round, aim);
        let picture = || self.desktop.console().look(self.panel.bounds());
        let before = picture();
        self.panel.show(&round.after.scene);
        self.hover(round.hover.map(|points| points[1]));
        let pictures = [before, picture()];

        let reply = self.act(tool, arguments);
        if reply["error"]["code"] == "target_invalidated" {
            self.server.call("end_control_session", json!({})).ok();
            self.target = self.panel.target(&self.server);
        }
        let has_clicked = reply["status"] == "completed";
        let reports = self.panel.take_reports(|it| !has_clicked || it.contains(&Report::Release));
        let pressed = reports.iter().find_map(|report| {
            let Report::Press { id, stamp } = report else { return None };
            let page = if *stamp == stamp_before { &round.before } else { &round.after };
            Some(id.as_ref().map_or_else(|| "the background".into(), |id| page.meaning(id)))
        });
        let meant = round.before.meaning(&round.target);
        let verdict = match pressed {
            Some(pressed) if pressed == meant => Verdict::Right,
            Some(pressed) => Verdict::Wrong(pressed),
            None if has_clicked => Verdict::Wrong("nothing in the window".into()),
            None => Verdict::Refused(reason(&reply)),
        };
        let when = if round.after.scene.on_hover { " on hover" } else { "" };
        let description = format!("seed {seed}, {:?}{when}, {meant}", round.change);
        Outcome { verdict, elapsed: reply.elapsed, pictures, description }
    }

    fn act(&self, tool: &str, arguments: Value) -> Reply {
        let defaults = json!({"target_ref": self.target, "observation": {"mode": "none"}});
        self.server.call(tool, with(defaults, arguments))
    }

    #[track_caller]
    fn hover(&self, point: Option<Point>) {
        if let Some(point) = point {
            self.act("move_mouse", self.panel.at(point)).completed();
        }
    }

    /// Looks as an agent would, and returns the call that clicks the round's control.
    #[track_caller]
    fn look(&self, round: &Round, aim: Aim) -> (&'static str, Value) {
        match aim {
            Aim::Image => ("click_mouse", self.image_point(self.panel.on_screen(round.point))),
            Aim::Element => ("click_mouse", json!({"element_ref": self.element(round)})),
            Aim::Label => ("click_text", json!({"query": round.before.get(&round.target).text})),
            Aim::Display => ("click_mouse", self.panel.at(round.point)),
        }
    }

    #[track_caller]
    fn image_point(&self, point: Point) -> Value {
        let shot = self.server.call("capture_window", json!({"window_id": self.target})).ok();
        let (source, width): (Rect, i32) = (shot.at("/source_bounds"), shot.at("/image_width"));
        let Point { x, y } = point.relative_to(source.origin());
        let [x, y] = [x, y].map(|length| length * width / source.width.cast_signed());
        json!({"observation_id": shot["observation_id"], "image_x": x, "image_y": y})
    }

    /// A browser's tree follows its pixels a little later.
    #[track_caller]
    fn element(&self, round: &Round) -> String {
        let control = round.before.get(&round.target);
        let start = match control.kind {
            Kind::Field => "textbox".into(),
            _ => format!("button \"{}\"", control.text),
        };
        let row = round.before.file_of(&round.target);
        let mut outline = String::new();
        let found = poll(|| {
            outline =
                self.server.call("read_window", json!({"window_id": self.target})).at("/outline");
            let (_, page) = outline.split_once(&round.heading)?;
            let rest =
                row.map_or(Some(page), |file| Some(page.split_once(&format!("\"{file}"))?.1))?;
            let line = rest.lines().find(|line| line.trim_start().starts_with(&start))?;
            Some(line.rsplit_once('[')?.1.split_once(']')?.0.to_owned())
        });
        found.unwrap_or_else(|| panic!("no {start} for {row:?} in\n{outline}"))
    }
}

fn reason(reply: &Reply) -> String {
    let text = |field: &str| reply["error"][field].as_str().unwrap_or_default();
    format!("{} ({})", text("code"), text("message"))
}

impl Outcome {
    /// Saves the window as it was at the look, and just before the click.
    pub fn save_pictures(&self, folder: &Path, name: &str) -> Result<()> {
        for (moment, picture) in ["look", "click"].into_iter().zip(&self.pictures) {
            let file = encode(picture, Sizing::Native, picture.bytes().len())?;
            fs::write(folder.join(format!("{name}-{moment}.png")), file.bytes)?;
        }
        Ok(())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.verdict {
            Verdict::Right => write!(out, "{}: pressed it", self.description),
            Verdict::Refused(reason) => write!(out, "{}: refused, {reason}", self.description),
            Verdict::Wrong(pressed) => write!(out, "{}: PRESSED {pressed}", self.description),
        }
    }
}
