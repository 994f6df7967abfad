//! File guards. Locks are advisory here, so set-up also looks for changes around each write.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use controlfreak_core::backend::FileGuards;
use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;

const ACCESS_LIST: &str = "system.posix_acl_access";
const LARGEST_ATTRIBUTE: usize = 64 * 1024;

/// The file guards of Linux.
#[derive(Clone, Copy, Debug)]
pub struct Files;

impl FileGuards for Files {
    fn open_exclusive(&self, path: &Path) -> io::Result<File> {
        let file = File::options().read(true).write(true).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(io::ErrorKind::ResourceBusy.into()),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn is_still_at(&self, file: &File, path: &Path) -> io::Result<bool> {
        let (held, named) = (file.metadata()?, fs::metadata(path)?);
        Ok((held.dev(), held.ino()) == (named.dev(), named.ino()))
    }

    /// Linux encrypts whole directories, so a copy beside the file is as safe as the file.
    fn is_encrypted(&self, _: &File) -> io::Result<bool> {
        Ok(false)
    }

    fn create_private(&self, path: &Path) -> io::Result<File> {
        File::options().write(true).create_new(true).mode(0o600).open(path)
    }

    fn copy_permissions(&self, original: &File, copy: &File) -> io::Result<()> {
        let metadata = original.metadata()?;
        fchown(copy, Some(metadata.uid()), Some(metadata.gid()))?;
        copy_access_list(original, copy)?;
        copy.set_permissions(metadata.permissions())
    }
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
