//! Recognising programs that have a browser's engine in them.

use std::fs;

/// Chromium maps its `.pak` files, in Electron and Qt too. The others are `Gecko` and `WebKit`.
const ENGINE_FILES: [&str; 3] = [".pak\n", "/libxul.so", "/libwebkit"];

/// A process that is unknown or cannot be read may have one.
pub(super) fn may_be_in(process_id: Option<u32>) -> bool {
    let maps = process_id.and_then(|id| fs::read_to_string(format!("/proc/{id}/maps")).ok());
    maps.is_none_or(|maps| ENGINE_FILES.iter().any(|file| maps.contains(file)))
}
