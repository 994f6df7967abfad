//! The Linux backend: X11, AT-SPI and the private desktop.
#![cfg(target_os = "linux")]

pub mod setup;

mod accessibility;
mod allocator;
mod desktops;
mod grabs;
mod helpers;
mod indicator;
mod input;
mod lock;
mod parent;
mod patience;
mod platform;
mod private_desktop;
mod privilege;
mod process;
mod screen;
mod seat;
mod watcher;
mod wayland;
mod windows;
mod x11;

pub use helpers::{accessibility, launcher, run_helper};
pub use parent::wait_for_parent_exit;
pub use platform::Linux;
pub use private_desktop::PrivateDesktop;
