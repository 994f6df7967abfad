//! What `controlfreak setup`, the installer and `controlfreak doctor` need from Windows.

mod files;
mod restart_manager;

pub use files::Files;
pub use restart_manager::processes_using;
