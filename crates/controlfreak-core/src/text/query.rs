//! What to look for, checked before any pixel is read.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fold::Case;
use crate::{Error, Result};

/// The most Unicode scalar values in a query.
pub const MAX_QUERY_SCALARS: usize = 1024;

/// How a query is compared with a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "comments would turn the schema's plain enum into a union")]
pub enum MatchMode {
    Exact,
    #[default]
    Substring,
    Tolerant,
}

/// A valid search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub(super) text: String,
    pub(super) case: Case,
    pub(super) mode: MatchMode,
    pub(super) ocr_confusions: bool,
}

impl Query {
    /// Checks a search. Whitespace around `query` is ignored.
    pub fn new(
        query: &str,
        case_sensitive: bool,
        mode: MatchMode,
        ocr_confusions: bool,
    ) -> Result<Self> {
        let text = query.trim();
        if text.is_empty() {
            return Err(Error::invalid_arguments("The query is blank. Give the text to look for."));
        }
        if text.chars().nth(MAX_QUERY_SCALARS).is_some() {
            return Err(Error::invalid_arguments(format!(
                "The query is over {MAX_QUERY_SCALARS} characters. Look for part of one line."
            )));
        }
        if ocr_confusions && mode != MatchMode::Tolerant {
            return Err(Error::invalid_arguments(
                "ocr_confusions needs match_mode \"tolerant\". Set that, or leave it out.",
            ));
        }
        let case = if case_sensitive { Case::Kept } else { Case::Ignored };
        Ok(Self { text: text.to_owned(), case, mode, ocr_confusions })
    }
}
