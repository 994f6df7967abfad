//! The fixture application. The library documents its protocol.

mod canvas;
mod script;
#[cfg(windows)]
mod win32;
#[cfg(target_os = "linux")]
mod x11;

fn main() -> anyhow::Result<()> {
    #[cfg(windows)]
    return win32::run();
    #[cfg(target_os = "linux")]
    return x11::run();
}
