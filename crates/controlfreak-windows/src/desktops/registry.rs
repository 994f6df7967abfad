//! The row of virtual desktops, as Explorer records it. No documented API lists them.

use controlfreak_core::backend::VirtualDesktop;
use windows::Win32::System::Registry::{
    HKEY_CURRENT_USER, REG_ROUTINE_FLAGS, RRF_RT_REG_BINARY, RRF_RT_REG_SZ, RegGetValueW,
};
use windows::Win32::System::RemoteDesktop::ProcessIdToSessionId;
use windows::core::{GUID, HSTRING};

use crate::sys;

const EXPLORER: &str = r"Software\Microsoft\Windows\CurrentVersion\Explorer";

/// The desktops from left to right; none until the user has made a second one.
pub(super) fn desktops() -> Vec<VirtualDesktop> {
    let current = current();
    let describe = |id| VirtualDesktop {
        id: super::id_text(id),
        name: name(id),
        is_current: Some(id) == current,
    };
    row().into_iter().map(describe).collect()
}

/// The desktop on show. Windows 10 records it for each login session, and only after a switch.
pub(crate) fn current() -> Option<GUID> {
    let first = *row().first()?;
    let recorded_in = |key: &str| identifiers(key, "CurrentVirtualDesktop").first().copied();
    recorded_in("VirtualDesktops")
        .or_else(|| recorded_in(&format!(r"SessionInfo\{}\VirtualDesktops", login_session()?)))
        .or(Some(first))
}

fn row() -> Vec<GUID> {
    identifiers("VirtualDesktops", "VirtualDesktopIDs")
}

fn name(id: GUID) -> Option<String> {
    let bytes = read(&format!(r"VirtualDesktops\Desktops\{{{id:?}}}"), "Name", RRF_RT_REG_SZ)?;
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    Some(sys::text(&units)).filter(|name| !name.is_empty())
}

fn identifiers(key: &str, value: &str) -> Vec<GUID> {
    let bytes = read(key, value, RRF_RT_REG_BINARY).unwrap_or_default();
    // SAFETY: a `GUID` is 16 plain bytes, and the value holds them as they lie in memory.
    let parse = |bytes: &[u8; 16]| unsafe { std::mem::transmute::<[u8; 16], GUID>(*bytes) };
    bytes.as_chunks().0.iter().map(parse).collect()
}

fn read(key: &str, value: &str, kind: REG_ROUTINE_FLAGS) -> Option<Vec<u8>> {
    let (key, value) = (HSTRING::from(format!(r"{EXPLORER}\{key}")), HSTRING::from(value));
    // Room for a thousand desktops.
    let mut length = 16_384;
    let mut bytes = vec![0u8; length as usize];
    let (buffer, written) = (Some(bytes.as_mut_ptr().cast()), Some(&raw mut length));
    // SAFETY: writes at most `length` bytes.
    unsafe { RegGetValueW(HKEY_CURRENT_USER, &key, &value, kind, None, buffer, written) }
        .ok()
        .ok()?;
    bytes.truncate(length as usize);
    Some(bytes)
}

fn login_session() -> Option<u32> {
    let mut session = 0;
    // SAFETY: writes one integer.
    unsafe { ProcessIdToSessionId(std::process::id(), &raw mut session) }.ok()?;
    Some(session)
}
