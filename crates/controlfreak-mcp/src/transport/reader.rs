//! Turns a line into a message, or into an error response with the request's id.

use std::io::{self, BufRead, BufReader, Read};

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::{Deserializer, Value};

use crate::json_limits;
use crate::limits::MESSAGE_BYTES;
use crate::schema::Object;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How far into an oversized line its `id` is looked for. The TypeScript SDK writes it last.
const ID_SEARCH_BYTES: u64 = 32 << 20;

/// What a line turned out to be.
#[expect(clippy::large_enum_variant, reason = "nearly every line is a message, and none is kept")]
pub(super) enum Line {
    Message(ClientJsonRpcMessage),
    Refused(ErrorData, Option<RequestId>),
    /// A blank line, a response or a malformed notification, none of which may be answered.
    Ignored,
}

/// The next line, or `None` at the end of input.
pub(super) fn next(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    if input.take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    let text = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line);
    if line.len() <= MESSAGE_BYTES || line.ends_with(b"\n") {
        return Ok(Some(parse(text)));
    }
    let mut rest = RestOfLine { input, ended: false };
    let id = find_id(BufReader::new(text.chain(&mut rest).take(ID_SEARCH_BYTES)));
    io::copy(&mut rest, &mut io::sink())?;
    let message = format!("A message may have at most {MESSAGE_BYTES} bytes. Send less at once.");
    Ok(Some(invalid(message, id)))
}

fn parse(text: &[u8]) -> Line {
    if text.trim_ascii().is_empty() {
        return Line::Ignored;
    }
    if let Err(message) = json_limits::check(text) {
        return invalid(message, find_id(text));
    }
    let mut value: Value = match serde_json::from_slice(text) {
        Ok(value) => value,
        // A syntax error gives a position and quotes nothing.
        Err(error) => {
            let message = format!("The message is not valid JSON: {error}.");
            return Line::Refused(ErrorData::parse_error(message, None), find_id(text));
        }
    };
    let has = |field| value.get(field).is_some();
    let is_notification = has("method") && !has("id");
    if !has("method") && (has("result") || has("error")) {
        return Line::Ignored;
    }
    if let Some(arguments) = value.pointer_mut("/params/arguments").filter(|_| !is_notification) {
        // The SDK's own refusal would quote them.
        let Some(object) = as_object(arguments.take()) else {
            let error = ErrorData::invalid_params("`arguments` must be an object.", None);
            return Line::Refused(error, find_id(text));
        };
        *arguments = object.into();
    }
    match serde_json::from_value(value) {
        Ok(message @ ClientJsonRpcMessage::Request(_)) => Line::Message(message),
        Ok(message) if is_notification => Line::Message(message),
        Err(_) if is_notification => Line::Ignored,
        _ => invalid("Send one JSON-RPC 2.0 request a line, with no batch.".into(), find_id(text)),
    }
}

fn invalid(message: String, id: Option<RequestId>) -> Line {
    Line::Refused(ErrorData::invalid_request(message, None), id)
}

/// Reads `arguments` itself as its fields are read: `null` is absent, and an object may be quoted.
fn as_object(arguments: Value) -> Option<Object> {
    match arguments {
        Value::Null => Some(Object::new()),
        Value::Object(object) => Some(object),
        Value::String(text) => json_limits::unquote(&text),
        _ => None,
    }
}

/// The `id` of a message that cannot be read as a whole. Other values are skipped, not kept.
fn find_id(text: impl Read) -> Option<RequestId> {
    struct Finder<'a>(&'a mut Option<RequestId>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while let Some(name) = fields.next_key::<String>()? {
                if name == "id" {
                    *self.0 = Some(fields.next_value()?);
                    break;
                }
                fields.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = None;
    // Whatever is wrong with the rest, an id that was read is good.
    let _ = Deserializer::from_reader(text).deserialize_map(Finder(&mut id));
    id
}

/// Reads up to and including the next line feed.
struct RestOfLine<R> {
    input: R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let available = self.input.fill_buf()?;
        let mut line = available.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        let length = line.read(buffer)?;
        self.ended = buffer[..length].ends_with(b"\n");
        self.input.consume(length);
        Ok(length)
    }
}
