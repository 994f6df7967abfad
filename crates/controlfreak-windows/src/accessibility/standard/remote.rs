//! A buffer in a control's own process. Windows does not copy the buffers of common controls'
//! messages between processes, so the sender has to allocate one there.

use std::ffi::c_void;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

use windows::Win32::Foundation::HANDLE;
use windows::Win32::Foundation::RECT;
use windows::Win32::System::Diagnostics::Debug::{ReadProcessMemory, WriteProcessMemory};
use windows::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAllocEx, VirtualFreeEx,
};
use windows::Win32::System::SystemInformation::{IMAGE_FILE_MACHINE, IMAGE_FILE_MACHINE_UNKNOWN};
use windows::Win32::System::Threading::{
    IsWow64Process2, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_OPERATION,
    PROCESS_VM_READ, PROCESS_VM_WRITE,
};
use windows::core::PWSTR;

use super::messages::send;
use crate::sys;
use crate::window::Window;

/// The buffer holds a message's structure at its start, and text from here.
const TEXT_OFFSET: usize = 1024;
const TEXT_UNITS: u16 = 512;

pub(super) struct RemoteBuffer {
    control: Window,
    process: OwnedHandle,
    address: *mut c_void,
}

impl RemoteBuffer {
    /// `None` for a process that cannot be opened, or has 32-bit structures.
    pub(super) fn new(control: Window) -> Option<Self> {
        let rights = PROCESS_QUERY_LIMITED_INFORMATION
            | PROCESS_VM_OPERATION
            | PROCESS_VM_READ
            | PROCESS_VM_WRITE;
        let size = TEXT_OFFSET + usize::from(TEXT_UNITS) * 2;
        // With structures of the wrong width, a control would misread a field as an address and
        // write to it.
        const { assert!(usize::BITS == 64) };
        let mut emulated = IMAGE_FILE_MACHINE::default();
        // SAFETY: the handle is new, so nothing else owns it; the calls write one integer.
        unsafe {
            let handle = OpenProcess(rights, false, control.creator()?.process).ok()?;
            let process = OwnedHandle::from_raw_handle(handle.0);
            // `IsWow64Process` does not tell of a 32-bit process on Arm.
            IsWow64Process2(handle, &raw mut emulated, None).ok()?;
            if emulated != IMAGE_FILE_MACHINE_UNKNOWN {
                return None;
            }
            let address =
                VirtualAllocEx(handle, None, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
            (!address.is_null()).then(|| Self { control, process, address })
        }
    }

    /// Sends the structure that `request` makes from a text buffer and its size, and reads the text.
    /// The control may point the field at `text_field` to text of its own, or to none, and leave the
    /// buffer empty.
    pub(super) fn text<T>(
        &self,
        message: u32,
        index: usize,
        text_field: usize,
        request: impl FnOnce(PWSTR, i32) -> T,
    ) -> Option<String> {
        let text = PWSTR(self.address.wrapping_byte_add(TEXT_OFFSET).cast());
        self.exchange(message, index, &request(text, TEXT_UNITS.into()))?;
        let mut pointer = [0; 4];
        self.read(self.address.addr() + text_field, &mut pointer)?;
        self.text_at(pointer.iter().rev().fold(0, |high, &low| high << 16 | usize::from(low)))
    }

    /// The page after the text's last may not exist, so a page at a time is read.
    fn text_at(&self, address: usize) -> Option<String> {
        const PAGE: usize = 4096;
        let mut units = [0; TEXT_UNITS as usize];
        if address != 0 {
            let (first, rest) =
                units.split_at_mut(((PAGE - address % PAGE) / 2).min(TEXT_UNITS.into()));
            self.read(address, first)?;
            if !first.contains(&0) && !rest.is_empty() {
                self.read(address + size_of_val(first), rest)?;
            }
        }
        Some(sys::text(&units))
    }

    /// Whether the 32-bit field at `offset` of the latest structure is not zero.
    pub(super) fn is_set(&self, offset: usize) -> Option<bool> {
        let mut field = [0; 2];
        self.read(self.address.addr() + offset, &mut field).map(|()| field != [0; 2])
    }

    /// Sends a rectangle whose first bytes are `question`, and reads it back.
    pub(super) fn area<T>(&self, message: u32, index: usize, question: &T) -> Option<RECT> {
        self.exchange(message, index, question).filter(|&ok| ok != 0)?;
        let mut edges = [0u16; 8];
        self.read(self.address.addr(), &mut edges)?;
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

    fn read(&self, address: usize, units: &mut [u16]) -> Option<()> {
        let (source, size) = (std::ptr::without_provenance(address), size_of_val(units));
        // SAFETY: writes within the slice, and any bits are a `u16`.
        unsafe { ReadProcessMemory(self.handle(), source, units.as_mut_ptr().cast(), size, None) }
            .ok()
    }

    fn handle(&self) -> HANDLE {
        HANDLE(self.process.as_raw_handle())
    }
}

impl Drop for RemoteBuffer {
    fn drop(&mut self) {
        // SAFETY: the buffer is ours, and every message that named it has been answered.
        drop(unsafe { VirtualFreeEx(self.handle(), self.address, 0, MEM_RELEASE) });
    }
}

#[cfg(test)]
mod tests {
    use windows::Win32::UI::WindowsAndMessaging::WM_NULL;
    use windows::core::w;

    use super::super::super::test_window::TestWindow;
    use super::RemoteBuffer;

    #[test]
    fn text_is_read_from_wherever_the_structure_points_afterwards() {
        let window = TestWindow::new("Static", 0);
        let remote = RemoteBuffer::new(window.0).unwrap();
        let text = |address: usize| remote.text(WM_NULL, 0, 8, |_, _| [0, address]);
        assert_eq!(text(w!("General").as_ptr().addr()).as_deref(), Some("General"));
        assert_eq!(text(0).as_deref(), Some(""));
    }
}
