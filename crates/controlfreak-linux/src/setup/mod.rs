//! What `controlfreak setup` and `controlfreak doctor` need from Linux.

mod files;
mod test_elements;
mod test_window;

pub use files::Files;
pub use test_window::show_test_window;
