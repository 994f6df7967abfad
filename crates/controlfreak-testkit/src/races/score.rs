//! Holding what the applications received against what the server reported.

use std::fmt;

use controlfreak_core::geometry::Point;
use serde_json::Value;

use super::witness::{Arrival, Input};

/// The most presses that a race may send astray, if the result says so.
const MOST_STRAYS: u64 = 4;

/// The outcome of some races.
#[derive(Debug, Default)]
pub struct Score {
    /// How many were run.
    pub races: usize,
    /// In how many the server gave way to the person.
    pub stopped: usize,
    /// In how many a few presses went astray, and the result said so.
    pub reported_strays: usize,
    /// One line for each race that broke a promise.
    pub faults: Vec<String>,
}

impl Score {
    /// Adds the races of `other`.
    pub fn merge(&mut self, other: Self) {
        self.races += other.races;
        self.stopped += other.stopped;
        self.reported_strays += other.reported_strays;
        self.faults.extend(other.faults);
    }

    /// Adds a race that ended with `result`, and whose click, if it had one, was meant for `aim`.
    pub(super) fn add(
        &mut self,
        race: impl fmt::Debug,
        aim: Point,
        result: &Value,
        [target, other]: [&[Arrival]; 2],
    ) {
        let count = |all: &[Arrival], is_it: &dyn Fn(&Arrival) -> bool| {
            all.iter().filter(|it| is_it(it)).count() as u64
        };
        let is_click = |it: &Arrival| matches!(it.input, Input::Click(_));
        let misplaced = count(target, &|it| is_click(it) && it.input != Input::Click(aim))
            + count(other, &is_click);
        let strays = count(target, &|it| it.had_modifier) + other.len() as u64;
        let received = (target.len() + other.len()) as u64;

        let is_completed = result["status"] == "completed";
        let sent = result["action"]["sent_utf16_units"].as_u64().unwrap_or(is_completed.into());
        let at_risk = result["error"]["details"]["presses_at_risk"].as_u64().unwrap_or(0);
        let code = &result["error"]["code"];
        let has_given_way =
            code == "user_input" || code == "target_invalidated" || code == "key_held";

        let fault = if misplaced > 0 {
            "a click went elsewhere"
        } else if strays > at_risk.min(MOST_STRAYS) {
            "presses went astray"
        } else if sent.abs_diff(received) > at_risk.min(MOST_STRAYS) {
            "the count is wrong"
        } else if !(is_completed || has_given_way) {
            "it failed for another reason"
        } else {
            ""
        };
        self.races += 1;
        self.stopped += usize::from(has_given_way);
        if fault.is_empty() {
            self.reported_strays += usize::from(strays > 0 || sent != received);
        } else {
            self.faults.push(format!(
                "{race:?}: {fault}. Sent {sent}, received {received}, astray {strays}, reported \
                 {at_risk}; {} {code} {}",
                result["status"], result["error"]["details"]["reason"]
            ));
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { races, stopped, reported_strays, faults } = self;
        write!(
            formatter,
            "{races} races, {stopped} stopped, {reported_strays} with reported strays, {} faults",
            faults.len()
        )?;
        faults.iter().try_for_each(|fault| write!(formatter, "\n  {fault}"))
    }
}
