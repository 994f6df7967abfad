//! The desktop's settings for a double click, from XSETTINGS, which GTK and Qt follow.

use std::time::Duration;

use controlfreak_core::Result;
use controlfreak_core::backend::DoubleClick;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};

use crate::x11::{Link, Query};

pub(super) fn settings(link: &Link) -> Result<DoubleClick> {
    let owner = link.get_selection_owner(link.settings_selection).answer()?.owner;
    if owner == x11rb::NONE {
        return Ok(DoubleClick::default());
    }
    let name = link.atoms._XSETTINGS_SETTINGS;
    let reply = link.get_property(false, owner, name, AtomEnum::ANY, 0, u16::MAX.into());
    let bytes = reply.answer_if_any()?.map(|reply| reply.value).unwrap_or_default();
    let get = |name| integer(&bytes, name).unwrap_or(0);
    let scale = get("Gdk/WindowScalingFactor").max(1);
    Ok(DoubleClick {
        time: Duration::from_millis(get("Net/DoubleClickTime").into()),
        distance: get("Net/DoubleClickDistance").saturating_mul(scale),
    })
}

/// The integer setting with this name. Its record is a header with the name's length, the name
/// padded to whole words, a serial number and the value.
fn integer(settings: &[u8], name: &str) -> Option<u32> {
    let is_big_endian = *settings.first()? != 0;
    let length = u16::try_from(name.len()).ok()?;
    let length = if is_big_endian { length.to_be_bytes() } else { length.to_le_bytes() };
    let start = [&[0, 0], &length, name.as_bytes()].concat();
    let record = settings.windows(start.len()).position(|bytes| bytes == start)?;
    let value = *settings.get(record + start.len().next_multiple_of(4) + 4..)?.first_chunk()?;
    let value = if is_big_endian { i32::from_be_bytes(value) } else { i32::from_le_bytes(value) };
    value.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_is_read_in_either_byte_order_and_never_from_a_cut_record() {
        let little = b"\0\0\0\0\x01\0\0\0\x01\0\0\0\0\0\x05\0Net/A\0\0\0\x09\0\0\0\x84\x03\0\0";
        let big = b"\x01\0\0\0\0\0\0\x01\0\0\0\x01\0\0\0\x05Net/A\0\0\0\0\0\0\x09\0\0\x03\x84";
        for settings in [little, big] {
            assert_eq!(integer(settings, "Net/A"), Some(900));
            assert_eq!(integer(settings, "Net/"), None);
            assert_eq!(integer(&settings[..settings.len() - 1], "Net/A"), None);
        }
    }
}
