//! Memory for frames: quick to get, and gone again once the server is idle.

use rustix::mm::{Advice, madvise};

const HUGE_PAGE: usize = 2 << 20;

/// Makes glibc give freed memory back to the system. By default it raises its thresholds to the size
/// of a frame, and then keeps one or two frames for each thread that has ever captured.
#[cfg_attr(target_env = "gnu", expect(unsafe_code, reason = "only libc has these settings"))]
pub(crate) fn return_freed_memory() {
    #[cfg(target_env = "gnu")]
    for (setting, value) in [
        (libc::M_MMAP_THRESHOLD, 2 << 20),
        (libc::M_TRIM_THRESHOLD, 4 << 20),
        (libc::M_ARENA_MAX, 2),
    ] {
        // SAFETY: `mallopt` takes two integers, and locks the allocator while it changes a setting.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// An empty buffer for a frame. Faulting in a whole screen page by page would take longer than
/// copying it, so it asks for huge pages.
#[expect(unsafe_code, reason = "no safe wrapper gives this advice")]
pub(crate) fn frame_buffer(bytes: usize) -> Vec<u8> {
    let mut buffer = Vec::<u8>::with_capacity(bytes);
    let skipped = buffer.as_ptr().align_offset(HUGE_PAGE).min(bytes);
    let length = (bytes - skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        let start = buffer.spare_capacity_mut()[skipped..].as_mut_ptr().cast();
        // SAFETY: the range lies within the buffer, and this advice changes no byte of it. A kernel
        // without huge pages refuses, which is harmless.
        _ = unsafe { madvise(start, length, Advice::LinuxHugepage) };
    }
    buffer
}
