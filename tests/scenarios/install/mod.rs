//! `controlfreak setup`, `controlfreak doctor` and the Windows installer.

mod doctor;
// On real Windows it would install for whoever runs the tests.
#[cfg(target_os = "linux")]
mod installer;
mod models;
mod setup;
mod user;
