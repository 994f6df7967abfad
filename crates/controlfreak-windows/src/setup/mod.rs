//! What `controlfreak setup`, the installer and `controlfreak doctor` need from Windows.

mod files;
mod restart_manager;
mod test_window;

pub use files::Files;
pub use restart_manager::processes_using;
pub use test_window::show_test_window;
