//! A process's name, creation time and integrity level.

use std::collections::VecDeque;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

use controlfreak_core::Result;
use controlfreak_core::backend::{Integrity, Privilege, Process};
use parking_lot::Mutex;
use windows::Win32::Foundation::{FILETIME, HANDLE};
use windows::Win32::Security::{
    GetSidSubAuthority, GetSidSubAuthorityCount, GetTokenInformation, TOKEN_ELEVATION,
    TOKEN_INFORMATION_CLASS, TOKEN_MANDATORY_LABEL, TOKEN_QUERY, TokenElevation,
    TokenIntegrityLevel,
};
use windows::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, OpenProcess, OpenProcessToken, PROCESS_NAME_WIN32,
    PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows::core::{Owned, PWSTR};

use crate::sys::{self, failed, size_of_u32};

/// The processes that were asked about lately, oldest first.
///
/// An entry cannot go stale: its open handle keeps Windows from reusing the id, the name and
/// creation time never change, and the integrity can only fall.
#[derive(Default)]
pub(crate) struct Processes(Mutex<VecDeque<(Process, OwnedHandle)>>);

impl Processes {
    const CAPACITY: usize = 64;

    /// What Windows will tell about the process with this id.
    pub(crate) fn describe(&self, id: u32) -> Process {
        let mut known = self.0.lock();
        if let Some((process, _)) = known.iter().find(|(process, _)| process.id == Some(id)) {
            return process.clone();
        }
        let handle = open(id);
        let raw = handle.as_ref().map(|handle| HANDLE(handle.as_raw_handle()));
        let token = raw.and_then(|raw| Token::of(raw).ok());
        let process = Process {
            id: Some(id),
            started: raw.and_then(creation_time),
            name: raw.and_then(executable_name),
            integrity: token.map_or(Integrity::Unreadable, |token| token.integrity()),
        };
        if let Some(handle) = handle.filter(|_| process.integrity != Integrity::Unreadable) {
            if known.len() == Self::CAPACITY {
                known.pop_front();
            }
            known.push_back((process.clone(), handle));
        }
        process
    }
}

pub(crate) fn open(id: u32) -> Option<OwnedHandle> {
    // SAFETY: the handle is new, so nothing else owns it.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, id).ok()?;
        Some(OwnedHandle::from_raw_handle(handle.0))
    }
}

/// The rights of this process.
pub(crate) fn privilege() -> Result<Privilege> {
    // SAFETY: takes no pointer.
    let token = Token::of(unsafe { GetCurrentProcess() }).map_err(failed("OpenProcessToken"))?;
    let mut elevation = TOKEN_ELEVATION::default();
    token.read(TokenElevation, &mut elevation).map_err(failed("Reading TokenElevation"))?;
    Ok(Privilege { elevated: elevation.TokenIsElevated != 0, integrity: token.integrity() })
}

pub(crate) fn creation_time(process: HANDLE) -> Option<u64> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: writes the four structures.
    unsafe {
        GetProcessTimes(process, &raw mut created, &raw mut exited, &raw mut kernel, &raw mut user)
    }
    .ok()?;
    Some(u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime))
}

fn executable_name(process: HANDLE) -> Option<String> {
    executable_path(process)?.rsplit('\\').next().map(str::to_owned)
}

pub(crate) fn executable_path(process: HANDLE) -> Option<String> {
    // Try a small buffer first. The second size is the longest path that Windows allows.
    [512, 32_768].into_iter().find_map(|mut length: u32| {
        let mut path = vec![0; length as usize];
        let buffer = PWSTR(path.as_mut_ptr());
        // SAFETY: writes at most `length` units.
        unsafe { QueryFullProcessImageNameW(process, PROCESS_NAME_WIN32, buffer, &raw mut length) }
            .ok()?;
        Some(sys::text(&path))
    })
}

struct Token(Owned<HANDLE>);

impl Token {
    fn of(process: HANDLE) -> windows::core::Result<Self> {
        let mut token = Owned::<HANDLE>::default();
        // SAFETY: writes one new handle, which `token` then owns.
        unsafe { OpenProcessToken(process, TOKEN_QUERY, &raw mut *token) }?;
        Ok(Self(token))
    }

    fn integrity(&self) -> Integrity {
        /// A label, followed by room for the largest SID that it can point to.
        #[derive(Default)]
        #[repr(C)]
        struct Labelled(TOKEN_MANDATORY_LABEL, [u32; 17]);

        let mut labelled = Labelled::default();
        if self.read(TokenIntegrityLevel, &mut labelled).is_err() {
            return Integrity::Unreadable;
        }
        let sid = labelled.0.Label.Sid;
        // SAFETY: `sid` points into `labelled`, and the index is below its count.
        unsafe {
            match (*GetSidSubAuthorityCount(sid)).checked_sub(1) {
                Some(last) => Integrity::Level(*GetSidSubAuthority(sid, last.into())),
                None => Integrity::Unreadable,
            }
        }
    }

    fn read<T>(&self, class: TOKEN_INFORMATION_CLASS, value: &mut T) -> windows::core::Result<()> {
        let (value, mut written) = (std::ptr::from_mut(value).cast(), 0);
        // SAFETY: writes at most the size that it is told, and any bits are valid for both `T`s.
        unsafe {
            GetTokenInformation(*self.0, class, Some(value), size_of_u32::<T>(), &raw mut written)
        }
    }
}
