//! Requests that only look.

use std::time::Duration;

use controlfreak_pixels::Sizing;
use schemars::JsonSchema;
use serde::Deserialize;

use super::RegionSpec;
use crate::text::Query;

/// How to make an image.
#[derive(Clone, Copy, Debug)]
pub struct CaptureOptions {
    /// How large it may be.
    pub sizing: Sizing,
    /// Whether to mark the pointer.
    pub include_cursor: bool,
}

impl Default for CaptureOptions {
    fn default() -> Self {
        Self { sizing: Sizing::Default, include_cursor: true }
    }
}

/// How to wait for pixels to change.
#[derive(Clone, Copy, Debug)]
pub struct ChangeWait {
    /// When to give up.
    pub timeout: Duration,
    /// How long the changed picture must stay still.
    pub stable: Duration,
    /// The least mean absolute difference. If absent, anything more than a caret counts.
    pub threshold: Option<f64>,
}

/// What a window must be like. Every part that is present must hold.
#[derive(Clone, Debug, Default)]
pub struct WindowFilter {
    /// This very window, wherever it has moved.
    pub window_id: Option<String>,
    /// Part of its title, in any case.
    pub title_contains: Option<String>,
    /// Its class, in any case.
    pub class_name: Option<String>,
    /// Its process.
    pub process_id: Option<u32>,
    /// Whether it is in front.
    pub is_foreground: Option<bool>,
}

/// A wait for a window.
#[derive(Clone, Debug)]
pub struct WindowWait {
    /// The window.
    pub filter: WindowFilter,
    /// When to give up.
    pub timeout: Duration,
}

/// A search for text on the screen.
#[derive(Clone, Debug)]
pub struct TextSearch {
    /// Where to look.
    pub region: RegionSpec,
    /// What to look for.
    pub query: Query,
    /// A BCP-47 tag.
    pub language: Option<String>,
    /// The most matches to return.
    pub max_results: usize,
}

/// A wait for text.
#[derive(Clone, Debug)]
pub struct TextWait {
    /// The text.
    pub search: TextSearch,
    /// What should happen to it.
    pub condition: TextCondition,
    /// When to give up.
    pub timeout: Duration,
}

/// What should happen to a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum TextCondition {
    #[default]
    Appears,
    Disappears,
}
