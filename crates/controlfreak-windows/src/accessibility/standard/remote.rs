//! A buffer in a control's own process. Windows does not copy the common controls' buffers, so
//! every client of theirs, its own MSAA proxies included, lends them one.

use std::ffi::c_void;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

use windows::Win32::Foundation::HANDLE;
use windows::Win32::Foundation::RECT;
use windows::Win32::System::Diagnostics::Debug::{ReadProcessMemory, WriteProcessMemory};
use windows::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAllocEx, VirtualFreeEx,
};
use windows::Win32::System::Threading::{
    IsWow64Process, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_OPERATION,
    PROCESS_VM_READ, PROCESS_VM_WRITE,
};
use windows::core::{BOOL, PWSTR};

use super::send;
use crate::sys;
use crate::window::Window;

/// The buffer holds a message's structure at its start, and text from here.
const TEXT_OFFSET: usize = 1024;
const TEXT_UNITS: u16 = 512;

pub(super) struct Remote {
    control: Window,
    process: OwnedHandle,
    address: *mut c_void,
}

impl Remote {
    /// `None` for a process that cannot be opened, or has 32-bit structures.
    pub(super) fn new(control: Window) -> Option<Self> {
        let rights = PROCESS_QUERY_LIMITED_INFORMATION
            | PROCESS_VM_OPERATION
            | PROCESS_VM_READ
            | PROCESS_VM_WRITE;
        let size = TEXT_OFFSET + usize::from(TEXT_UNITS) * 2;
        let mut is_32_bit = BOOL::default();
        // SAFETY: the handle is new, so nothing else owns it; the calls write one flag.
        unsafe {
            let handle = OpenProcess(rights, false, control.creator()?.process).ok()?;
            let process = OwnedHandle::from_raw_handle(handle.0);
            IsWow64Process(handle, &raw mut is_32_bit).ok().filter(|()| !is_32_bit.as_bool())?;
            let address =
                VirtualAllocEx(handle, None, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
            (!address.is_null()).then(|| Self { control, process, address })
        }
    }

    /// Sends the structure that `request` makes from a text buffer and its size, and reads the text.
    pub(super) fn text<T>(
        &self,
        message: u32,
        index: usize,
        request: impl FnOnce(PWSTR, i32) -> T,
    ) -> Option<String> {
        let text = PWSTR(self.address.wrapping_byte_add(TEXT_OFFSET).cast());
        self.exchange(message, index, &request(text, TEXT_UNITS.into()))?;
        let mut units = [0; TEXT_UNITS as usize];
        self.read(TEXT_OFFSET, &mut units)?;
        Some(sys::text(&units))
    }

    /// Sends a rectangle that starts with `left`, and reads it back.
    pub(super) fn area(&self, message: u32, index: usize, left: i32) -> Option<RECT> {
        self.exchange(message, index, &RECT { left, ..RECT::default() }).filter(|&ok| ok != 0)?;
        let mut edges = [0u16; 8];
        self.read(0, &mut edges)?;
        let [left, top, right, bottom] =
            [0, 2, 4, 6].map(|at| i32::from(edges[at]) | i32::from(edges[at + 1]) << 16);
        Some(RECT { left, top, right, bottom })
    }

    pub(super) fn exchange<T>(&self, message: u32, index: usize, request: &T) -> Option<isize> {
        const { assert!(size_of::<T>() <= TEXT_OFFSET) };
        let source = std::ptr::from_ref(request).cast();
        // SAFETY: reads one `T`, and writes it to the buffer, where it fits.
        unsafe { WriteProcessMemory(self.handle(), self.address, source, size_of::<T>(), None) }
            .ok()?;
        Some(send(self.control, message, index, self.address as isize))
    }

    fn read(&self, offset: usize, units: &mut [u16]) -> Option<()> {
        let (source, size) = (self.address.wrapping_byte_add(offset), size_of_val(units));
        // SAFETY: writes within the slice, and any bits are a `u16`.
        unsafe { ReadProcessMemory(self.handle(), source, units.as_mut_ptr().cast(), size, None) }
            .ok()
    }

    fn handle(&self) -> HANDLE {
        HANDLE(self.process.as_raw_handle())
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        // SAFETY: the buffer is ours, and every message that named it has been answered.
        drop(unsafe { VirtualFreeEx(self.handle(), self.address, 0, MEM_RELEASE) });
    }
}
