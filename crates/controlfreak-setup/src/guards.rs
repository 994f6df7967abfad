//! What set-up needs from the file system to change other programs' files without harming them.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

#[cfg(target_os = "linux")]
use controlfreak_linux::setup::files as native;
#[cfg(windows)]
use controlfreak_windows::setup::files as native;

/// Opens and creates files with the protection that the system offers. Tests wrap it to inject
/// faults.
pub trait FileGuards {
    /// Opens a file to read and write it, keeping others out as far as the system can.
    /// Fails at once if another program holds it.
    fn open_exclusive(&self, path: &Path) -> io::Result<File>;

    /// Whether `path` still leads to `file`, which came from [`FileGuards::open_exclusive`].
    fn is_still_at(&self, file: &File, path: &Path) -> io::Result<bool>;

    /// Whether the system encrypts `file`, so that a copy would expose it.
    fn is_encrypted(&self, file: &File) -> io::Result<bool>;

    /// Creates a file that must not exist yet, and that other users cannot read.
    fn create_private(&self, path: &Path) -> io::Result<File>;

    /// Gives `copy`, which came from [`FileGuards::create_private`], the permissions of `original`.
    fn copy_permissions(&self, original: &File, copy: &File) -> io::Result<()>;

    /// Makes `contents` the whole of `file`, and waits for the disk.
    fn overwrite(&self, mut file: &File, contents: &[u8]) -> io::Result<()> {
        file.rewind()?;
        file.write_all(contents)?;
        file.set_len(contents.len() as u64)?;
        file.sync_all()
    }
}

/// The guards of the system that this runs on.
#[derive(Clone, Copy, Debug)]
pub struct NativeGuards;

impl FileGuards for NativeGuards {
    fn open_exclusive(&self, path: &Path) -> io::Result<File> {
        native::open_exclusive(path)
    }

    fn is_still_at(&self, file: &File, path: &Path) -> io::Result<bool> {
        native::is_still_at(file, path)
    }

    fn is_encrypted(&self, file: &File) -> io::Result<bool> {
        native::is_encrypted(file)
    }

    fn create_private(&self, path: &Path) -> io::Result<File> {
        native::create_private(path)
    }

    fn copy_permissions(&self, original: &File, copy: &File) -> io::Result<()> {
        native::copy_permissions(original, copy)
    }
}
