//! Counting the handles and GDI objects of other processes.
//!
//! Wine answers 0 to `GetProcessHandleCount` and `GetGuiResources`, but keeps the tables that
//! Windows counts them from.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use windows::Win32::Foundation::{HANDLE, NTSTATUS};
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_NAME_WIN32, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ,
    QueryFullProcessImageNameW,
};
use windows::core::{Owned, PWSTR, link};

link!("ntdll.dll" "system" fn NtQuerySystemInformation(class: u32, buffer: *mut u64, size: u32, written: *mut u32) -> NTSTATUS);
link!("ntdll.dll" "system" fn NtQueryInformationProcess(process: HANDLE, class: u32, buffer: *mut u64, size: u32, written: *mut u32) -> NTSTATUS);
link!("ntdll.dll" "system" fn NtReadVirtualMemory(process: HANDLE, address: u64, buffer: *mut u64, size: usize, read: *mut usize) -> NTSTATUS);

/// Prints both counts, summed over the processes whose program is named `program`.
pub(super) fn run(program: &str) -> Result<()> {
    let (mut handles, mut objects) = (0, 0);
    for (id, count) in handles_by_process()? {
        // SAFETY: the handle is new, so nothing else owns it.
        let process = unsafe {
            OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, false, id)
                .map(|process| Owned::new(process))
        };
        if let Some(process) = process.ok().filter(|process| runs(**process, program)) {
            handles += count;
            objects += gdi_objects(*process)?;
        }
    }
    ensure!(handles > 0, "{program} is not running");
    Ok(writeln!(io::stdout(), "{handles} {objects}")?)
}

fn runs(process: HANDLE, program: &str) -> bool {
    let (mut path, mut length) = ([0; 1024], 1024);
    let buffer = PWSTR(path.as_mut_ptr());
    // SAFETY: writes at most `length` units.
    unsafe { QueryFullProcessImageNameW(process, PROCESS_NAME_WIN32, buffer, &raw mut length) }
        .is_ok_and(|()| String::from_utf16_lossy(&path[..length as usize]).ends_with(program))
}

/// The table is a count, and then five words for each handle, of which the second is its process.
fn handles_by_process() -> Result<BTreeMap<u32, usize>> {
    const EXTENDED_HANDLE_INFORMATION: u32 = 64;
    let mut table = vec![0; 1 << 20];
    let (size, mut written) = (size_of_val(&*table).try_into()?, 0);
    // SAFETY: writes at most `size` bytes.
    let status = unsafe {
        let buffer = table.as_mut_ptr();
        NtQuerySystemInformation(EXTENDED_HANDLE_INFORMATION, buffer, size, &raw mut written)
    };
    status.ok()?;
    let mut counts = BTreeMap::new();
    for entry in table[2..].as_chunks::<5>().0.iter().take(table[0].try_into()?) {
        *counts.entry(entry[1].try_into()?).or_default() += 1;
    }
    Ok(counts)
}

/// The table has three words for each object. The seventh byte of the second is 0 in a free entry.
fn gdi_objects(process: HANDLE) -> Result<usize> {
    const TABLE_IN_ENVIRONMENT_BLOCK: u64 = 0xF8;
    let (mut basics, mut written) = ([0; 6], 0);
    // SAFETY: class 0 writes six words.
    unsafe { NtQueryInformationProcess(process, 0, basics.as_mut_ptr(), 48, &raw mut written) }
        .ok()?;
    let address = read(process, basics[1] + TABLE_IN_ENVIRONMENT_BLOCK, 1)?[0];
    let table = read(process, address, 3 << 16)?;
    let entries = table.as_chunks::<3>().0.iter();
    let count = entries.filter(|entry| entry[1].to_le_bytes()[6] != 0).count();
    ensure!(count > 0, "the table lacks even the stock objects");
    Ok(count)
}

fn read(process: HANDLE, address: u64, words: usize) -> Result<Vec<u64>> {
    let (mut buffer, mut read) = (vec![0; words], 0);
    let size = size_of_val(&*buffer);
    // SAFETY: writes at most `size` bytes.
    unsafe { NtReadVirtualMemory(process, address, buffer.as_mut_ptr(), size, &raw mut read) }
        .ok()?;
    Ok(buffer)
}
