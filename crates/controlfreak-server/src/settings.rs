//! The engine's settings that come from the environment.

use std::env;
use std::time::Duration;

use controlfreak_core::engine::Settings;
use controlfreak_core::{Error, Result};

const HOLD_VARIABLE: &str = "CONTROLFREAK_GLOW_HOLD_MS";
const MAX_HOLD_VARIABLE: &str = "CONTROLFREAK_GLOW_MAX_HOLD_MS";

/// The settings that no option changes.
pub(crate) fn from_environment() -> Result<Settings> {
    let defaults = Settings::default();
    Ok(Settings {
        seed: random()?,
        hold: milliseconds_in(HOLD_VARIABLE)?,
        max_hold: milliseconds_in(MAX_HOLD_VARIABLE)?.unwrap_or(defaults.max_hold),
        own_process: std::process::id(),
        ..defaults
    })
}

pub(crate) fn random() -> Result<u64> {
    getrandom::u64().map_err(|error| Error::platform("Drawing a random number", error))
}

/// A blank variable counts as unset.
fn milliseconds_in(variable: &str) -> Result<Option<Duration>> {
    match env::var_os(variable).unwrap_or_default().to_string_lossy().trim() {
        "" => Ok(None),
        text => match text.parse::<u32>() {
            Ok(milliseconds) => Ok(Some(Duration::from_millis(milliseconds.into()))),
            Err(_) => Err(Error::invalid_arguments(format!(
                "{variable} must be a whole number of milliseconds, such as 8000, not {text:?}."
            ))),
        },
    }
}
