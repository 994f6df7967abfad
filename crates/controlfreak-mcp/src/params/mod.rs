//! Arguments as clients send them, and their conversion into the engine's requests.
//!
//! The types are flat, since clients refuse unions, so each conversion checks which fields go
//! together. A field's doc comment is published, and costs tokens in every conversation.

pub(crate) mod action;
pub(crate) mod after_action;
pub(crate) mod observe;
pub(crate) mod place;
pub(crate) mod step;
#[cfg(test)]
mod tests;
pub(crate) mod window;

use std::borrow::Cow;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// The arguments of a tool that takes none.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct NoParams {}

/// A number of milliseconds from `MIN` to `MAX`.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Millis<const MAX: u32, const DEFAULT: u32 = 0, const MIN: u32 = 0>(u32);

/// How long a wait may take.
type Timeout = Millis<30_000, 5000>;

/// How long the pointer takes to move.
type MoveDuration = Millis<10_000>;

impl<const MAX: u32, const DEFAULT: u32, const MIN: u32> Millis<MAX, DEFAULT, MIN> {
    fn get(self) -> Duration {
        Duration::from_millis(self.0.into())
    }
}

impl<const MAX: u32, const DEFAULT: u32, const MIN: u32> Default for Millis<MAX, DEFAULT, MIN> {
    fn default() -> Self {
        Self(DEFAULT)
    }
}

impl<const MAX: u32, const DEFAULT: u32, const MIN: u32> JsonSchema for Millis<MAX, DEFAULT, MIN> {
    fn schema_name() -> Cow<'static, str> {
        format!("Millis_{MAX}_{DEFAULT}_{MIN}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": MIN, "maximum": MAX, "default": DEFAULT})
    }
}

const fn yes() -> bool {
    true
}

fn one<T: From<u8>>() -> T {
    T::from(1)
}
