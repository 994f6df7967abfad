//! Notices the death of the client, whose other children may keep the server's input open.

use windows::Win32::Foundation::{FILETIME, HANDLE, WAIT_OBJECT_0};
use windows::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, INFINITE, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SYNCHRONIZE, WaitForSingleObject,
};
use windows::core::Owned;

/// Blocks until the process that started this one has ended.
///
/// Returns `None` at once if there is none that this process may watch.
pub fn wait_for_parent_exit() -> Option<()> {
    let rights = PROCESS_SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION;
    let id = parent_id()?;
    // SAFETY: the call takes no pointer, and the handle that it returns is ours to close.
    let parent = unsafe { Owned::new(OpenProcess(rights, false, id).ok()?) };
    // SAFETY: the call has no precondition.
    let this = unsafe { GetCurrentProcess() };
    // A younger process has only inherited the parent's id.
    if created(*parent)? > created(this)? {
        return None;
    }
    // SAFETY: the handle stays open for the whole wait.
    (unsafe { WaitForSingleObject(*parent, INFINITE) } == WAIT_OBJECT_0).then_some(())
}

fn parent_id() -> Option<u32> {
    let size = size_of::<PROCESSENTRY32W>().try_into().ok()?;
    let mut entry = PROCESSENTRY32W { dwSize: size, ..Default::default() };
    // SAFETY: the snapshot is ours to close, and `entry` is writable and states its own size.
    unsafe {
        let snapshot = Owned::new(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0).ok()?);
        Process32FirstW(*snapshot, &raw mut entry).ok()?;
        while entry.th32ProcessID != std::process::id() {
            Process32NextW(*snapshot, &raw mut entry).ok()?;
        }
    }
    Some(entry.th32ParentProcessID)
}

fn created(process: HANDLE) -> Option<(u32, u32)> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open with query rights, and each pointer is to a writable `FILETIME`.
    unsafe {
        GetProcessTimes(process, &raw mut created, &raw mut exited, &raw mut kernel, &raw mut user)
    }
    .ok()?;
    Some((created.dwHighDateTime, created.dwLowDateTime))
}
