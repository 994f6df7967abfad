//! The Linux backend: X11, GNOME on Wayland, AT-SPI and the private desktop.
#![cfg(target_os = "linux")]

pub mod private_desktop;
pub mod setup;

mod accessibility;
mod allocator;
mod desktop_lock;
mod desktops;
mod gnome;
mod grabs;
mod helpers;
mod indicator;
mod input;
mod keys;
mod launcher;
mod libraries;
mod modality;
mod parent;
mod platform;
mod privilege;
mod process;
mod programs;
mod reaction;
mod screen;
mod seat;
mod watcher;
mod wayland;
mod window_tree;
mod windows;
mod x11;

pub use helpers::{accessibility, run_helper};
pub use launcher::launcher;
pub use parent::wait_for_parent_exit;
pub use platform::Linux;
