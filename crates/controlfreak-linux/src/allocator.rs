//! Keeping an idle server small.

/// Has whole-screen frames given back to the system when they are freed. Left to itself, glibc
/// learns their size and keeps one or two for each thread that has ever captured.
#[cfg_attr(target_env = "gnu", expect(unsafe_code, reason = "only libc has this setting"))]
pub(crate) fn return_large_blocks() {
    #[cfg(target_env = "gnu")]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 2 << 20), (libc::M_TRIM_THRESHOLD, 4 << 20)] {
        // SAFETY: `mallopt` takes two integers, and locks the allocator while it changes a setting.
        unsafe { libc::mallopt(setting, bytes) };
    }
}
