//! Recognising what a program is built with, by the files that it has mapped.

use std::fs;

/// Chromium maps its `.pak` files, in Electron and Qt too. The others are `Gecko` and `WebKit`.
const ENGINE_FILES: [&str; 3] = [".pak\n", "/libxul.so", "/libwebkit"];

pub(crate) fn may_have_browser(process_id: Option<u32>) -> bool {
    may_have_any(process_id, ENGINE_FILES)
}

pub(crate) fn may_have_browser_or_gtk4(process_id: Option<u32>) -> bool {
    may_have_any(process_id, ENGINE_FILES.into_iter().chain(["/libgtk-4.so"]))
}

pub(crate) fn may_have_qt(process_id: Option<u32>) -> bool {
    may_have_any(process_id, ["/libQt5Gui.so", "/libQt6Gui.so"])
}

/// A process that is unknown or cannot be read may have any.
fn may_have_any(process_id: Option<u32>, files: impl IntoIterator<Item = &'static str>) -> bool {
    let maps = process_id.and_then(|id| fs::read_to_string(format!("/proc/{id}/maps")).ok());
    maps.is_none_or(|maps| files.into_iter().any(|file| maps.contains(file)))
}
