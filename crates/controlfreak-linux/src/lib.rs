//! The Linux backend: X11, AT-SPI and the private desktop.
#![cfg(target_os = "linux")]

pub mod setup;
