//! What most scenarios need.

pub(crate) use controlfreak_core::backend::MouseButton;
pub(crate) use controlfreak_core::geometry::{Point, Rect};
pub(crate) use controlfreak_pixels::{Frame, Rgb};
pub(crate) use controlfreak_testkit::fixture::*;
pub(crate) use controlfreak_testkit::*;
pub(crate) use serde_json::{Value, json};

pub(crate) use crate::scene::*;
