//! Arguments are read by the type that their schema declares.

use controlfreak_core::Result;
use serde_json::{Value, json};

use super::action::{Click, PressKeys, TypeText};
use crate::schema::{accepted_by, conform};

fn read<T: schemars::JsonSchema>(given: &Value) -> Result<Value> {
    conform(given.as_object().cloned().unwrap_or_default(), &accepted_by::<T>())
}

#[test]
fn quoted_values_are_read_by_their_declared_type() {
    let given = json!({
        "x": " -12", "y": 12.0, "image_x": "1e2", "image_y": null, "button": "Right",
        "modifiers": "[\"CTRL\"]", "display_id": "1",
    });
    let expected = json!({
        "x": -12, "y": 12, "image_x": 100, "button": "right", "modifiers": ["ctrl"],
        "display_id": "1",
    });
    assert_eq!(read::<Click>(&given).unwrap(), expected);
}

#[test]
fn text_is_never_reinterpreted() {
    for text in ["12", "null", "true", "[1]", "{}", "\"a\"", " a "] {
        assert_eq!(read::<TypeText>(&json!({"text": text})).unwrap()["text"], text);
    }
}

#[test]
fn a_lone_string_is_a_list_of_one() {
    for key in ["ctrl+s", "[", "1"] {
        assert_eq!(read::<PressKeys>(&json!({"keys": key})).unwrap()["keys"], json!([key]));
    }
}

#[test]
fn a_number_is_never_rounded_or_wrapped() {
    for x in [json!(0.5), json!(1_u64 << 31), json!(u64::MAX), json!(1e300), json!("NaN")] {
        assert!(read::<Click>(&json!({"x": x})).is_err(), "{x}");
    }
    assert!(read::<Click>(&json!({"image_x": -1})).is_err());
}
