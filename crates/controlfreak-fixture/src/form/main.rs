//! Windows of standard Win32 controls: `form sign-up`, `form rows`, `form controls`, `form panel`
//! or `form reference`.
//!
//! The first two behave as `yad --form` and `yad --list --listen` do, which stand in for them on
//! Linux: Submit prints the values, each followed by `|`, and exits.
#![cfg_attr(windows, expect(unsafe_code, reason = "Win32 is a C interface"))]

#[cfg(windows)]
mod painted;
#[cfg(windows)]
mod panel;
#[cfg(windows)]
mod reference;
#[cfg(windows)]
mod win32;

fn main() -> anyhow::Result<()> {
    #[cfg(windows)]
    return match std::env::args().nth(1).unwrap_or_default().as_str() {
        "reference" => reference::run(),
        kind => win32::run(kind),
    };
    #[cfg(not(windows))]
    anyhow::bail!("this fixture is for Windows");
}
