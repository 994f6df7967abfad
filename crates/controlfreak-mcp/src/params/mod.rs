//! Arguments as clients send them, and their conversion into the engine's requests.
//!
//! The types are flat, since clients refuse unions, so each conversion checks which fields go
//! together. A field's doc comment is published to models, who pay for it in every conversation.

pub(crate) mod action;
pub(crate) mod afterwards;
pub(crate) mod look;
pub(crate) mod place;
pub(crate) mod step;
pub(crate) mod window;

use std::borrow::Cow;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// The arguments of a tool that takes none.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Nothing {}

/// A number of milliseconds from `LEAST` to `MOST`.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Millis<const MOST: u32, const DEFAULT: u32 = 0, const LEAST: u32 = 0>(u32);

/// How long a wait may take.
type Timeout = Millis<30_000, 5000>;

/// How long the pointer takes over its way.
type Travel = Millis<10_000>;

impl<const MOST: u32, const DEFAULT: u32, const LEAST: u32> Millis<MOST, DEFAULT, LEAST> {
    fn get(self) -> Duration {
        Duration::from_millis(self.0.into())
    }
}

impl<const MOST: u32, const DEFAULT: u32, const LEAST: u32> Default
    for Millis<MOST, DEFAULT, LEAST>
{
    fn default() -> Self {
        Self(DEFAULT)
    }
}

impl<const MOST: u32, const DEFAULT: u32, const LEAST: u32> JsonSchema
    for Millis<MOST, DEFAULT, LEAST>
{
    fn schema_name() -> Cow<'static, str> {
        format!("Millis_{MOST}_{DEFAULT}_{LEAST}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": LEAST, "maximum": MOST, "default": DEFAULT})
    }
}

const fn yes() -> bool {
    true
}

fn one<T: From<u8>>() -> T {
    T::from(1)
}
