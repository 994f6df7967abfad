//! What `controlfreak setup` and `controlfreak doctor` need from Linux.

mod files;

pub use files::Files;
