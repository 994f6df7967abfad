//! Whether something was read from a tree or from pixels.

use schemars::JsonSchema;
use serde::Serialize;

/// Where elements or texts come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum Source {
    Accessibility,
    Ocr,
    Mixed,
}
