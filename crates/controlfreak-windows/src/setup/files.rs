//! File primitives for setup. A handle that shares nothing keeps out readers, writers and renames.

use std::fs::File;
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr;

use windows::Win32::Foundation::{GENERIC_WRITE, HANDLE, HLOCAL, LocalFree};
use windows::Win32::Security::Authorization::{GetSecurityInfo, SE_FILE_OBJECT, SetSecurityInfo};
use windows::Win32::Security::{
    DACL_SECURITY_INFORMATION, PROTECTED_DACL_SECURITY_INFORMATION, PSECURITY_DESCRIPTOR,
};
use windows::Win32::Storage::FileSystem::{FILE_ATTRIBUTE_ENCRYPTED, WRITE_DAC};

/// Opens a file to read and write it, sharing nothing. Fails at once if it is open elsewhere.
pub fn open_exclusive(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).share_mode(0).open(path)
}

/// Nobody can rename, replace or delete a file that is open without `FILE_SHARE_DELETE`.
pub fn is_still_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

/// Whether EFS encrypts `file`.
pub fn is_encrypted(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.file_attributes() & FILE_ATTRIBUTE_ENCRYPTED.0 != 0)
}

/// Creates a file that must not exist yet. It inherits its folder's access list, which in a user's
/// profile admits no other user.
pub fn create_private(path: &Path) -> io::Result<File> {
    let access = GENERIC_WRITE.0 | WRITE_DAC.0;
    File::options().write(true).create_new(true).access_mode(access).share_mode(0).open(path)
}

/// Gives `copy` the access list of `original`. Its creator always may, so the answer is true.
pub fn copy_permissions(original: &File, copy: &File) -> io::Result<bool> {
    let mut list = ptr::null_mut();
    let mut descriptor = PSECURITY_DESCRIPTOR::default();
    // SAFETY: the handle is open, and both out-pointers lead to live variables.
    unsafe {
        GetSecurityInfo(
            HANDLE(original.as_raw_handle()),
            SE_FILE_OBJECT,
            DACL_SECURITY_INFORMATION,
            None,
            None,
            Some(&raw mut list),
            None,
            Some(&raw mut descriptor),
        )
    }
    .ok()?;
    // Protected, so that the folder adds nobody whom the original keeps out.
    // SAFETY: the handle is open, and `list` points into `descriptor`, which is freed below.
    let copied = unsafe {
        SetSecurityInfo(
            HANDLE(copy.as_raw_handle()),
            SE_FILE_OBJECT,
            DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
            None,
            None,
            Some(list),
            None,
        )
    };
    // SAFETY: `GetSecurityInfo` allocated it for us to free, and nothing uses it any more.
    unsafe { LocalFree(Some(HLOCAL(descriptor.0))) };
    copied.ok()?;
    Ok(true)
}

/// Never: ending a process does not cut short a write to a local file, and a rename would need the
/// exclusive handle to be closed first.
pub fn prefers_rename(_: &File, _: usize) -> io::Result<bool> {
    Ok(false)
}

/// Only a rename needs this. See [`prefers_rename`].
pub fn copy_attributes(_: &File, _: &File) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Windows cannot swap two names in one step.
pub fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
