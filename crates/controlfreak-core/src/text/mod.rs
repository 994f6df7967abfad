//! Finds a query in recognised text. Every rule is deterministic: nothing is ranked or guessed.

mod fold;
mod layout;
mod look_alikes;
mod query;
mod search;
#[cfg(test)]
mod tests;

pub use layout::{CONTEXT_MARGIN, Contained, is_unspaced, line_of, page_of, within};
pub use query::{MAX_QUERY_SCALARS, MatchMode, Query};
pub use search::{Found, Match, MatchTier, Miss, find, find_unique};

/// The most candidates that a failed text click lists.
pub const MAX_CANDIDATES: usize = 20;

/// The most Unicode scalar values in one returned text.
pub const MAX_TEXT_SCALARS: usize = 256;

/// At most [`MAX_TEXT_SCALARS`] of `text`, and whether any was left out.
pub fn shorten(text: &str) -> (String, bool) {
    let kept: String = text.chars().take(MAX_TEXT_SCALARS).collect();
    let shortened = kept.len() < text.len();
    (kept, shortened)
}
