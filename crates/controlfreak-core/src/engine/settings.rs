//! What the engine is made from.

use std::sync::Arc;
use std::time::Duration;

use crate::backend::{Accessibility, InkFinder, Platform, TextRecognizer};

/// The machinery that the engine drives.
pub struct Parts {
    /// The operating system.
    pub platform: Arc<dyn Platform>,
    /// The OCR engine.
    pub recognizer: Box<dyn TextRecognizer>,
    /// Finds the text that OCR and the elements must account for.
    pub ink_finder: Box<dyn InkFinder>,
    /// The source of element trees.
    pub accessibility: Box<dyn Accessibility>,
}

/// The user's choices, fixed for the server's life.
#[derive(Clone, Debug)]
pub struct Settings {
    /// A random number, so that another run's identifiers mean nothing to this one.
    pub seed: u64,
    /// Whether the server may run elevated.
    pub allow_elevated: bool,
    /// Replaces the default holds.
    pub hold: Option<Duration>,
    /// Bounds every hold.
    pub max_hold: Duration,
    /// If there are any, the only applications whose windows may be seen and used.
    pub allowed_apps: Vec<String>,
    /// Applications whose windows may not.
    pub denied_apps: Vec<String>,
    /// This process, whose windows never get input.
    pub own_process: u32,
    /// The executable name of other ControlFreak processes, whose windows never get input either.
    pub own_executable: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            allow_elevated: false,
            hold: None,
            max_hold: Duration::from_mins(2),
            allowed_apps: Vec::new(),
            denied_apps: Vec::new(),
            own_process: 0,
            own_executable: None,
        }
    }
}
