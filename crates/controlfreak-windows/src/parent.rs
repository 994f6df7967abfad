//! Notices the death of the client, whose other children may keep the server's input open.

use windows::Win32::Foundation::WAIT_OBJECT_0;
use windows::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows::Win32::System::Threading::{
    GetCurrentProcess, INFINITE, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SYNCHRONIZE, WaitForSingleObject,
};
use windows::core::Owned;

use crate::process::creation_time;

/// Blocks until the process that started this one has ended.
///
/// Returns `None` at once if there is none that this process may watch.
pub fn wait_for_parent_exit() -> Option<()> {
    let rights = PROCESS_SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION;
    let id = parent_id(std::process::id())?;
    // SAFETY: the call takes no pointer, and the handle that it returns is ours to close.
    let parent = unsafe { Owned::new(OpenProcess(rights, false, id).ok()?) };
    // SAFETY: the call has no precondition.
    let this = unsafe { GetCurrentProcess() };
    // If it is younger than this process, the parent has gone and its id has been reused.
    if creation_time(*parent)? > creation_time(this)? {
        return None;
    }
    // SAFETY: the handle stays open for the whole wait.
    (unsafe { WaitForSingleObject(*parent, INFINITE) } == WAIT_OBJECT_0).then_some(())
}

/// The id that the parent of the process `child` had. That process may have ended since.
pub(crate) fn parent_id(child: u32) -> Option<u32> {
    let size = size_of::<PROCESSENTRY32W>().try_into().ok()?;
    let mut entry = PROCESSENTRY32W { dwSize: size, ..Default::default() };
    // SAFETY: the snapshot is ours to close, and `entry` is writable and states its own size.
    unsafe {
        let snapshot = Owned::new(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0).ok()?);
        Process32FirstW(*snapshot, &raw mut entry).ok()?;
        while entry.th32ProcessID != child {
            Process32NextW(*snapshot, &raw mut entry).ok()?;
        }
    }
    Some(entry.th32ParentProcessID)
}
