//! Putting a call's arguments together.

use serde_json::Value;

/// One object with the fields of both; those of `more` win.
pub fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}
