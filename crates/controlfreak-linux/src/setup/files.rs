//! File guards. Locks are advisory here, so set-up also looks for changes around each write.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;

const ACCESS_LIST: &str = "system.posix_acl_access";
const LARGEST_ATTRIBUTE: usize = 64 * 1024;

/// Opens a file to read and write it, under an advisory lock. Fails at once if it is locked.
pub fn open_exclusive(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::ResourceBusy.into()),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Whether `path` still leads to `file`.
pub fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    let (held, named) = (file.metadata()?, fs::metadata(path)?);
    Ok((held.dev(), held.ino()) == (named.dev(), named.ino()))
}

/// Linux encrypts whole directories, so a copy beside the file is as safe as the file.
pub fn is_encrypted(_: &File) -> io::Result<bool> {
    Ok(false)
}

/// Creates a file that must not exist yet, and that only its owner can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

/// Gives `copy` the owner, group, mode and access list of `original`.
pub fn copy_permissions(original: &File, copy: &File) -> io::Result<()> {
    let metadata = original.metadata()?;
    fchown(copy, Some(metadata.uid()), Some(metadata.gid()))?;
    copy_access_list(original, copy)?;
    copy.set_permissions(metadata.permissions())
}

/// Also drops a list that `copy` inherited from its directory and `original` does not have.
fn copy_access_list(original: &File, copy: &File) -> io::Result<()> {
    let mut list = vec![0; LARGEST_ATTRIBUTE];
    let copied = match fgetxattr(original, ACCESS_LIST, &mut list[..]) {
        Ok(length) => fsetxattr(copy, ACCESS_LIST, &list[..length], XattrFlags::empty()),
        Err(Errno::NODATA) => fremovexattr(copy, ACCESS_LIST),
        Err(error) => Err(error),
    };
    match copied {
        Ok(()) | Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
