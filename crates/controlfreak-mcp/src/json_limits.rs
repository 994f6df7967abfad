//! Limits that are checked before JSON is parsed: its tree can take a hundred times its size.

use serde::de::DeserializeOwned;

use crate::limits::{NESTING, VALUES};

/// Fails with the limit that `text` goes past, in words.
pub(crate) fn check(text: &[u8]) -> Result<(), String> {
    let (mut depth, mut values, mut quoted) = (0_usize, 0, false);
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => quoted = !quoted,
            b'\\' if quoted => drop(bytes.next()),
            b'[' | b'{' if !quoted => (depth, values) = (depth + 1, values + 1),
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            b',' if !quoted => values += 1,
            _ => {}
        }
        if depth > NESTING {
            return Err(format!("A message may nest at most {NESTING} arrays and objects."));
        }
        if values > VALUES {
            return Err(format!("A message may have at most {VALUES} fields and items."));
        }
    }
    Ok(())
}

/// The JSON that a client has sent as a string, under the limits of a message.
pub(crate) fn unquote<T: DeserializeOwned>(text: &str) -> Option<T> {
    check(text.as_bytes()).ok().and_then(|()| serde_json::from_str(text).ok())
}
