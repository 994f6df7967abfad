//! Is what the server says about an action true? In each round it clicks a button, the application
//! succeeds or fails, and the server is asked whether a message has come or gone.

mod round;

use std::time::Duration;
use std::{fmt, thread};

use serde_json::{Value, json};

use self::round::{BUTTON, Question, Round};
use crate::panel::{Panel, Report, Toolkit};
use crate::{Client, Desktop, Pending, Reply, eventually, with};

/// An action that succeeds gets this many times as long, so that a slow machine cannot make the
/// application late, and a true verdict look false.
const TIME_FOR_SUCCESS: u32 = 4;

/// How the server's answer compares with what the application did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is definite, and agrees.
    True,
    /// The server says that it does not know, or it would not click.
    Unknown,
    /// It is definite and disagrees, or the click went astray.
    False,
}

/// One round's result. It prints as a line for a person.
pub struct Outcome {
    /// What the answer was worth.
    pub verdict: Verdict,
    /// How long `click_text` took, if it had no `expect`.
    pub click_time: Option<Duration>,
    description: String,
}

/// A panel, and a server that is asked about it.
pub struct VerdictTrial<'a> {
    server: Client,
    panel: Panel<'a>,
    target: String,
    timeout: Duration,
}

impl<'a> VerdictTrial<'a> {
    /// Opens the panel. The server is given `timeout` to judge an action that fails.
    #[track_caller]
    pub fn start(
        desktop: &'a Desktop,
        toolkit: Toolkit,
        server: Client,
        timeout: Duration,
    ) -> Self {
        let panel = Panel::start(desktop, toolkit);
        let target = panel.target(&server);
        let Round { before, label, .. } = Round::new(u64::MAX);
        panel.show(&before);
        // The OCR models load, and a browser builds its tree, when they are first asked.
        let source = if toolkit.has_tree() { "accessibility" } else { "ocr" };
        eventually("the panel can be read", || {
            let search = json!({"window_id": target, "query": label});
            server.call("find_text_on_screen", search)["source"] == source
        });
        Self { server, panel, target, timeout }
    }

    /// Plays the round that `seed` always gives.
    #[track_caller]
    pub fn play(&self, seed: u64) -> Outcome {
        let round = Round::new(seed);
        let timeout = self.timeout * if round.succeeds { TIME_FOR_SUCCESS } else { 1 };
        let timeout = json!({"timeout_ms": timeout.as_millis()});
        self.panel.show(&round.before);
        let (reply, click_time, pressed) = match round.question {
            Question::Expect => {
                let key = if round.should_appear { "text_appears" } else { "text_disappears" };
                let expect = with(timeout, json!({key: round.sought}));
                let (click, pressed) =
                    self.click(&round, json!({"expect": expect}), || self.react(&round));
                (click, None, pressed)
            }
            Question::Wait => match self.click(&round, json!({}), || ()) {
                (refusal, pressed) if pressed.is_empty() => (refusal, None, pressed),
                (click, pressed) => {
                    let wait = self.wait(&round, timeout);
                    self.react(&round);
                    (wait.wait(), Some(click.elapsed), pressed)
                }
            },
        };
        let is_astray = pressed.iter().any(|id| id != BUTTON);
        let verdict = match claim(&reply) {
            _ if is_astray => Verdict::False,
            None => Verdict::Unknown,
            Some(succeeded) if succeeded == round.succeeds => Verdict::True,
            Some(_) => Verdict::False,
        };
        let said = if is_astray { format!("pressed {pressed:?}") } else { explanation(&reply) };
        Outcome { verdict, click_time, description: format!("{}: {said}", round.description) }
    }

    /// Returns the answer, and the controls that the application says were pressed.
    #[track_caller]
    fn click(&self, round: &Round, more: Value, on_arrival: impl FnOnce()) -> (Reply, Vec<String>) {
        let click = json!({"target_ref": self.target, "query": round.label, "observation": {"mode": "none"}});
        let click = self.server.begin("click_text", with(click, more));
        let mut reports = Vec::new();
        eventually("the click arrives or is answered", || {
            reports.extend(self.panel.take_reports(|_| true));
            reports.contains(&Report::Release) || click.is_answered()
        });
        on_arrival();
        let reply = click.wait();
        let is_owed = reply["status"] == "completed" && !reports.contains(&Report::Release);
        reports.extend(self.panel.take_reports(|it| !is_owed || it.contains(&Report::Release)));
        let pressed = |report| match report {
            Report::Press { id, .. } => Some(id.unwrap_or_else(|| "the background".into())),
            _ => None,
        };
        (reply, reports.into_iter().filter_map(pressed).collect())
    }

    fn wait(&self, round: &Round, more: Value) -> Pending<'_> {
        let wait = json!({
            "window_id": self.target,
            "query": round.sought,
            "condition": if round.should_appear { "appears" } else { "disappears" },
            // A substring is rightly found inside a longer word.
            "match_mode": if round.has_opposite { "exact" } else { "substring" },
        });
        self.server.begin("wait_for_text", with(wait, more))
    }

    #[track_caller]
    fn react(&self, round: &Round) {
        thread::sleep(round.delay);
        self.panel.show(&round.after);
    }
}

/// Whether `reply` says that the action succeeded or that it failed, if it says either.
fn claim(reply: &Reply) -> Option<bool> {
    let is_sure = reply["unknown"].is_null() && reply["cut_short"] != true;
    match reply["effect_verification"].as_str() {
        Some("verified") => Some(true),
        Some("contradicted") => Some(false),
        _ => reply["satisfied"].as_bool().filter(|&satisfied| satisfied || is_sure),
    }
}

fn explanation(reply: &Reply) -> String {
    let parts = [
        "/error/message",
        "/warning/message",
        "/unverified_reason",
        "/hint",
        "/unknown",
        "/evidence",
    ];
    let said = parts.into_iter().find_map(|part| reply.pointer(part)?.as_str());
    said.map_or_else(|| reply.body.to_string(), str::to_owned)
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}, {}", self.verdict, self.description)
    }
}
