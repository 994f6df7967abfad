//! Talking to the X server.

mod atoms;
mod compound_text;
mod convert;
mod event_loop;
mod extensions;
mod indicator_class;
mod link;
mod manager;
mod property;
mod reply;
mod socket;
mod wakeup;

pub(crate) use self::convert::{coordinate, handle, outer_rect, rect, rectangle, window};
pub(crate) use self::event_loop::{EventLoop, Handler};
pub(crate) use self::indicator_class::{INDICATOR_CLASS, mark_as_indicator};
pub(crate) use self::link::Link;
pub(crate) use self::manager::Compositor;
pub(crate) use self::property::Property;
pub(crate) use self::reply::{Command, Pending, Query};
pub(crate) use self::socket::{COOKIE_PROTOCOL, display_number};
pub(crate) use self::wakeup::Wakeup;
