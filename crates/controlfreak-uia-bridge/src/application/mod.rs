//! The half inside the application.

mod answer;
mod hook;
mod mailbox;
mod node;
mod property;

use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows::Win32::UI::Accessibility::CUIAutomation8;
use windows::core::{HRESULT, PCWSTR, Result, s, w};

use crate::protocol::unsupported;

/// Lets the client half reach this process's providers, and registers that half in the Wine prefix.
/// It fails on Windows, and changes nothing there.
///
/// # Safety
///
/// `path` is this library's own, and no other thread is using UI Automation.
#[unsafe(no_mangle)]
unsafe extern "system" fn install(path: PCWSTR) -> HRESULT {
    let install = || -> Result<()> {
        // SAFETY: the names are constants, and the caller vouches for the rest.
        let path = unsafe {
            GetProcAddress(GetModuleHandleW(w!("ntdll"))?, s!("wine_get_version"))
                .ok_or_else(unsupported)?;
            hook::install()?;
            path.to_string()?
        };
        let key = format!(r"CLSID\{{{CUIAutomation8:?}}}\InprocServer32");
        windows_registry::CLASSES_ROOT.create(key)?.set_string("", path)
    };
    install().into()
}
