//! Whether the session is unlocked, connected and on its ordinary desktop.

use controlfreak_core::Result;
use controlfreak_core::backend::{Seat, SeatConditions};
use windows::Win32::Foundation::{E_ACCESSDENIED, HANDLE};
use windows::Win32::System::RemoteDesktop::{
    WTS_CONNECTSTATE_CLASS, WTS_CURRENT_SESSION, WTS_INFO_CLASS, WTS_SESSIONSTATE_LOCK,
    WTS_SESSIONSTATE_UNLOCK, WTSActive, WTSConnectState, WTSFreeMemory, WTSINFOEXW,
    WTSQuerySessionInformationW, WTSSessionInfoEx,
};
use windows::Win32::System::StationsAndDesktops::{
    DESKTOP_CONTROL_FLAGS, DESKTOP_READOBJECTS, GetUserObjectInformationW, OpenInputDesktop,
    UOI_NAME,
};
use windows::core::{Owned, PWSTR};

use crate::sys::{self, size_of_u32};

/// The login session that this process runs in.
pub(crate) struct LoginSession;

impl Seat for LoginSession {
    fn conditions(&self) -> Result<SeatConditions> {
        let session = query::<WTSINFOEXW>(WTSSessionInfoEx)
            .filter(|session| session.Level == 1)
            // SAFETY: level 1 selects this member.
            .map(|session| unsafe { session.Data.WTSInfoExLevel1 });
        let state = session
            .map(|session| session.SessionState)
            .or_else(|| query::<WTS_CONNECTSTATE_CLASS>(WTSConnectState));
        Ok(SeatConditions {
            unlocked: session.and_then(|session| is_unlocked(session.SessionFlags)),
            connected: state.map(|state| state == WTSActive),
            on_default_desktop: input_goes_to_default_desktop(),
        })
    }
}

fn is_unlocked(session_flags: i32) -> Option<bool> {
    match session_flags.cast_unsigned() {
        WTS_SESSIONSTATE_LOCK => Some(false),
        WTS_SESSIONSTATE_UNLOCK => Some(true),
        _ => None,
    }
}

/// `T` is the plain structure that `class` returns.
fn query<T: Copy>(class: WTS_INFO_CLASS) -> Option<T> {
    let (mut buffer, mut length) = (PWSTR::null(), 0);
    // SAFETY: on success `buffer` holds `length` bytes, which are read once and then freed.
    unsafe {
        WTSQuerySessionInformationW(
            None,
            WTS_CURRENT_SESSION,
            class,
            &raw mut buffer,
            &raw mut length,
        )
        .ok()?;
        let value = (length >= size_of_u32::<T>()).then(|| buffer.0.cast::<T>().read_unaligned());
        WTSFreeMemory(buffer.0.cast());
        value
    }
}

fn input_goes_to_default_desktop() -> Option<bool> {
    // SAFETY: the handle is new, so nothing else owns it.
    let opened = unsafe {
        OpenInputDesktop(DESKTOP_CONTROL_FLAGS(0), false, DESKTOP_READOBJECTS)
            .map(|desktop| Owned::new(desktop))
    };
    let desktop = match opened {
        Ok(desktop) => desktop,
        // That is how the secure desktop answers.
        Err(error) if error.code() == E_ACCESSDENIED => return Some(false),
        Err(_) => return None,
    };
    let mut name = [0u16; 256];
    let (buffer, size) = (name.as_mut_ptr().cast(), size_of_u32::<[u16; 256]>());
    // SAFETY: writes at most `size` bytes.
    unsafe { GetUserObjectInformationW(HANDLE(desktop.0), UOI_NAME, Some(buffer), size, None) }
        .ok()?;
    Some(sys::text(&name).eq_ignore_ascii_case("Default"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_means_locked_and_minus_one_means_unknown() {
        assert_eq!([0, 1, -1].map(is_unlocked), [Some(false), Some(true), None]);
    }
}
