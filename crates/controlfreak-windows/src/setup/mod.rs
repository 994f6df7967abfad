//! What `controlfreak setup`, the installer and `controlfreak doctor` need from Windows.

pub mod files;
mod restart_manager;
mod test_window;

pub use restart_manager::processes_using;
pub use test_window::{TEST_LABEL, show_test_window};
