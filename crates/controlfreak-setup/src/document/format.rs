//! What JSON and TOML each provide.

use std::ops::Range;

use serde_json::{Map, Value};

use crate::Fault;

/// Reads and edits one syntax. A `key` is the path of names from the root, and is never empty.
/// An edit is `None` if the text is laid out in a way that it cannot handle.
pub(super) trait Format {
    /// The whole text as an object.
    fn read(&self, text: &str) -> Result<Value, Fault>;

    /// Where the name of the value at `key` is.
    fn offset_of(&self, text: &str, key: &[String]) -> Option<usize>;

    /// Sets the value at `key`, making the tables that lead to it.
    fn set(&self, text: &str, key: &[String], value: &Value) -> Option<Vec<Splice>>;

    /// Takes out the value at `key`, undoing `set` to the byte.
    fn remove(&self, text: &str, key: &[String]) -> Option<Vec<Splice>>;
}

/// A range of the text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

/// `value` inside one table for each name of `key`.
pub(super) fn nested(key: &[String], value: &Value) -> Value {
    let wrap = |inner, name: &String| Map::from_iter([(name.clone(), inner)]).into();
    key.iter().rev().fold(value.clone(), wrap)
}
