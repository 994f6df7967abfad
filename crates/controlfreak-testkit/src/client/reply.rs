//! A server's answer, and assertions about it.

use std::fmt;
use std::ops::Deref;
use std::time::{Duration, Instant};

use controlfreak_fixture::decode_png;
use controlfreak_pixels::Frame;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::inbox::Response;

/// An answer. It dereferences to its [`body`](Self::body).
pub struct Reply {
    /// A tool's JSON, or else the response's `result` or `error`.
    pub body: Value,
    /// The whole JSON-RPC message.
    pub message: Value,
    /// Whether it is a tool's failure or a protocol error.
    pub is_error: bool,
    /// Its length on the wire.
    pub size: usize,
    /// The time from the request's first byte to the answer's last.
    pub elapsed: Duration,
    pub(super) arrived: Instant,
}

impl Reply {
    pub(super) fn new(Response { message, size, arrived }: Response, sent: Instant) -> Self {
        let is_error = message.get("error").is_some() || message["result"]["isError"] == true;
        let elapsed = arrived - sent;
        let mut reply = Self { body: Value::Null, message, is_error, size, elapsed, arrived };
        let result = reply.message.get("error").unwrap_or(&reply.message["result"]);
        let text = || serde_json::from_str(reply.blocks("text").next()?["text"].as_str()?).ok();
        let body = result.get("structuredContent").cloned().or_else(text);
        reply.body = body.unwrap_or_else(|| result.clone());
        reply
    }

    /// Asserts that this is no failure.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(!self.is_error, "the call failed: {self:?}");
        self
    }

    /// Asserts that an action has the status `completed`.
    #[track_caller]
    pub fn completed(self) -> Self {
        assert!(!self.is_error && self["status"] == "completed", "not completed: {self:?}");
        self
    }

    /// Asserts a failure with this code and, if it was an action, that nothing was sent.
    #[track_caller]
    pub fn refused(self, code: &str) -> Self {
        assert!(self.is_error && self["error"]["code"] == code, "expected {code}: {self:?}");
        if let Some(input) = self.get("input") {
            assert!(self["status"] == "not_started" && input["sent_events"] == 0, "{self:?}");
        }
        self
    }

    /// The part of the body at a JSON `pointer`, such as `/windows/0/bounds`.
    #[track_caller]
    pub fn at<T: DeserializeOwned>(&self, pointer: &str) -> T {
        match self.pointer(pointer).map(T::deserialize) {
            Some(Ok(value)) => value,
            Some(Err(error)) => panic!("{pointer}: {error}: {self:?}"),
            None => panic!("there is no {pointer}: {self:?}"),
        }
    }

    /// The image's file, if there is one.
    pub fn image_file(&self) -> Option<Vec<u8>> {
        base64_simd::STANDARD.decode_to_vec(self.blocks("image").next()?["data"].as_str()?).ok()
    }

    /// The pixels of the image, which must be a PNG.
    #[track_caller]
    pub fn image(&self) -> Frame {
        let Some(file) = self.image_file() else { panic!("there is no image: {self:?}") };
        decode_png(&file).expect("a PNG image")
    }

    /// The content blocks of this type.
    pub fn blocks<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        let blocks = self.message["result"]["content"].as_array().into_iter().flatten();
        blocks.filter(move |block| block["type"] == kind)
    }
}

impl Deref for Reply {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.body
    }
}

/// Leaves the image out.
impl fmt::Debug for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.body)
    }
}
