//! What users do, run through the real binary and judged by what a real window received.
//!
//! `cargo test -p scenarios NAME::x11` runs one scenario on one platform; so does `NAME::windows`.

#[cfg(target_os = "linux")]
mod harness;
mod pointer;
mod prelude;
mod safeguards;
mod scene;
#[cfg(target_os = "linux")]
mod win32;
