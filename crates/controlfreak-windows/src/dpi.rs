//! Physical pixels on every display.

use controlfreak_core::{Error, Result};
use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, DPI_AWARENESS_PER_MONITOR_AWARE,
    GetAwarenessFromDpiAwarenessContext, GetThreadDpiAwarenessContext,
    SetProcessDpiAwarenessContext,
};

/// The dots per inch of a display at 100%.
pub(crate) const UNSCALED: u32 = 96;

/// Makes sure that Windows does not scale this process's coordinates. Must precede any window.
pub(crate) fn require_physical_pixels() -> Result<()> {
    // SAFETY: none of these takes a pointer.
    let awareness = unsafe {
        // Fails when the manifest or a compatibility setting has already decided.
        _ = SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
        GetAwarenessFromDpiAwarenessContext(GetThreadDpiAwarenessContext())
    };
    if awareness == DPI_AWARENESS_PER_MONITOR_AWARE {
        return Ok(());
    }
    Err(Error::unsupported(
        "Windows is scaling ControlFreak's coordinates, so clicks would miss. In the properties of \
         controlfreak.exe, under Compatibility, turn off the high DPI scaling override.",
    ))
}
