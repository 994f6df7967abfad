//! The list of virtual desktops, as Explorer records it. No documented API has it.

use controlfreak_core::backend::VirtualDesktop;
use windows::Win32::System::RemoteDesktop::ProcessIdToSessionId;
use windows::core::GUID;
use windows_registry::{CURRENT_USER, Key};

use super::id::id_text;

const EXPLORER: &str = r"Software\Microsoft\Windows\CurrentVersion\Explorer";

/// The desktops from left to right; none until the user has made a second one.
pub(super) fn desktops() -> Vec<VirtualDesktop> {
    let current = current();
    let describe =
        |id| VirtualDesktop { id: id_text(id), name: name(id), is_current: Some(id) == current };
    ids_in_order().into_iter().map(describe).collect()
}

/// The desktop on show. Windows 10 records it for each login session, and only after a switch.
pub(crate) fn current() -> Option<GUID> {
    let first = *ids_in_order().first()?;
    let recorded_in = |key: &str| identifiers(key, "CurrentVirtualDesktop").first().copied();
    recorded_in("VirtualDesktops")
        .or_else(|| recorded_in(&format!(r"SessionInfo\{}\VirtualDesktops", login_session()?)))
        .or(Some(first))
}

fn ids_in_order() -> Vec<GUID> {
    identifiers("VirtualDesktops", "VirtualDesktopIDs")
}

fn name(id: GUID) -> Option<String> {
    let name = open(&format!(r"VirtualDesktops\Desktops\{{{id:?}}}"))?.get_hstring("Name").ok()?;
    Some(name.to_string_lossy()).filter(|name| !name.is_empty())
}

fn identifiers(key: &str, value: &str) -> Vec<GUID> {
    let bytes = open(key).and_then(|key| key.get_bytes(value).ok()).unwrap_or_default();
    // SAFETY: a `GUID` is 16 plain bytes, and the value holds them as they lie in memory.
    let parse = |bytes: &[u8; 16]| unsafe { std::mem::transmute::<[u8; 16], GUID>(*bytes) };
    bytes.as_chunks().0.iter().map(parse).collect()
}

fn open(key: &str) -> Option<Key> {
    CURRENT_USER.open(format!(r"{EXPLORER}\{key}")).ok()
}

fn login_session() -> Option<u32> {
    let mut session = 0;
    // SAFETY: writes one integer.
    unsafe { ProcessIdToSessionId(std::process::id(), &raw mut session) }.ok()?;
    Some(session)
}
