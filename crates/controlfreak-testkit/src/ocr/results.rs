//! Parsing what the server has read.

use controlfreak_core::backend::{TextLine, Word};
use controlfreak_core::geometry::Rect;
use serde_json::{Value, json};

use crate::Reply;

/// The lines in a result of `read_text_in_region`.
#[track_caller]
pub fn lines(reply: &Reply) -> Vec<TextLine> {
    let line = |line: &Value| {
        let Word { text, bounds, doubt } = text_box(line);
        let words = line["words"].as_array().into_iter().flatten().map(text_box).collect();
        let line = TextLine { text, bounds, words };
        assert_eq!(doubt, line.doubt(), "a line has the doubt of its words: {line:?}");
        line
    };
    reply.at::<Vec<Value>>("/lines").iter().map(line).collect()
}

/// The text and the display-local bounds of a box in a result.
#[track_caller]
pub fn text_box(value: &Value) -> Word {
    let fields = json!([value["text"], value["x"], value["y"], value["width"], value["height"]]);
    let (text, left, top, width, height) = serde_json::from_value(fields).expect("a box");
    let doubt = serde_json::from_value(value["doubt"].clone()).expect("a doubt or none");
    Word { text, bounds: Rect { left, top, width, height }, doubt }
}
