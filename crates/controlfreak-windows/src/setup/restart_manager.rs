//! Asks Restart Manager who holds a file. It is never asked to end or restart anything.

use std::io;
use std::path::Path;

use windows::Win32::Foundation::ERROR_MORE_DATA;
use windows::Win32::System::RestartManager::{
    CCH_RM_SESSION_KEY, RM_PROCESS_INFO, RmEndSession, RmGetList, RmRegisterResources,
    RmStartSession,
};
use windows::core::{HSTRING, PCWSTR, PWSTR};

use crate::sys;

/// The list can grow between the call that sizes it and the call that fills it.
const ATTEMPTS: usize = 5;

/// The name and id of each process that has the file at the absolute `path` open.
pub fn processes_using(path: &Path) -> io::Result<Vec<(String, u32)>> {
    let session = Session::start()?;
    let path = HSTRING::from(path);
    // SAFETY: the session is live, and `path` is terminated and outlives the call.
    unsafe { RmRegisterResources(session.0, Some(&[PCWSTR(path.as_ptr())]), None, None) }.ok()?;

    let mut needed = 0;
    for _ in 0..ATTEMPTS {
        let (mut count, mut reasons) = (needed, 0);
        let mut found = vec![RM_PROCESS_INFO::default(); count as usize];
        let buffer = (count > 0).then_some(found.as_mut_ptr());
        // SAFETY: `buffer` has room for `count` records, and the rest are live variables.
        let status = unsafe {
            RmGetList(session.0, &raw mut needed, &raw mut count, buffer, &raw mut reasons)
        };
        if status != ERROR_MORE_DATA {
            status.ok()?;
            return Ok(found.iter().take(count as usize).map(name_and_id).collect());
        }
    }
    Err(io::Error::from_raw_os_error(ERROR_MORE_DATA.0.cast_signed()))
}

fn name_and_id(process: &RM_PROCESS_INFO) -> (String, u32) {
    (sys::text(&process.strAppName), process.Process.dwProcessId)
}

/// Windows allows 64 of these, so each is ended.
struct Session(u32);

impl Session {
    fn start() -> io::Result<Self> {
        let mut handle = 0;
        let mut key = [0; CCH_RM_SESSION_KEY as usize + 1];
        // SAFETY: `key` has the documented size, and `handle` is a live variable.
        unsafe { RmStartSession(&raw mut handle, None, PWSTR(key.as_mut_ptr())) }.ok()?;
        Ok(Self(handle))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the session was started and is ended once.
        let _ = unsafe { RmEndSession(self.0) };
    }
}
