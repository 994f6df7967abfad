//! Checking that the login session is unlocked and in use.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::backend::SeatConditions;
use crate::{Error, Result};

/// Each check's name, and what its failure means.
const CHECKS: [(&str, &str); 3] = [
    ("session_lock", "The session is locked."),
    ("session_connection", "The session is disconnected."),
    ("input_desktop", "A secure desktop, such as a UAC prompt, has the input."),
];

/// Which checks this system has ever answered. One that falls silent after that refuses.
#[derive(Default)]
pub(crate) struct SeatChecks([AtomicBool; CHECKS.len()]);

impl SeatChecks {
    pub(crate) fn check(&self, conditions: SeatConditions) -> Result<()> {
        let answers = [conditions.unlocked, conditions.connected, conditions.on_default_desktop];
        for ((answer, has_answered), (name, meaning)) in answers.iter().zip(&self.0).zip(CHECKS) {
            let cause = match (answer, has_answered.fetch_or(answer.is_some(), Ordering::Relaxed)) {
                (Some(true), _) | (None, false) => continue,
                (Some(false), _) => meaning,
                (None, true) => "The state of the session cannot be read.",
            };
            let message = format!("{cause} Ask the user to return to their desktop.");
            return Err(Error::no_desktop(message).with("reason", name));
        }
        Ok(())
    }

    pub(crate) fn unreported(&self) -> Vec<&'static str> {
        let checks = self.0.iter().zip(CHECKS);
        checks.filter(|(it, _)| !it.load(Ordering::Relaxed)).map(|(_, (name, _))| name).collect()
    }
}
