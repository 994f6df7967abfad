//! The window class that marks the glow and the bar, of this ControlFreak process or any other.

use controlfreak_core::Result;
use x11rb::protocol::xproto::{AtomEnum, PropMode, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::link::Link;
use super::reply::Command;

pub(crate) const INDICATOR_CLASS: &str = "ControlFreakIndicator";

pub(crate) fn mark_as_indicator(link: &Link, window: Window) -> Result<()> {
    let class = format!("controlfreak\0{INDICATOR_CLASS}\0");
    link.change_property8(
        PropMode::REPLACE,
        window,
        AtomEnum::WM_CLASS,
        AtomEnum::STRING,
        class.as_bytes(),
    )
    .queue()
}
