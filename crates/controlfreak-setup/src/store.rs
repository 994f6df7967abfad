//! Reads another program's file, and replaces its contents or leaves them as they were.
//!
//! A file is rewritten in place, which keeps its links, owner and permissions.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Fault, FileGuards};

pub(crate) const LARGEST_FILE_MIB: u64 = 64;

/// The contents of `path`, or `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Fault> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Fault::NotAFile),
        Ok(metadata) if !metadata.is_file() => Err(Fault::NotAFile),
        Ok(metadata) if metadata.len() > LARGEST_FILE_MIB << 20 => Err(Fault::TooLarge),
        _ => fs::read(path).map(Some).map_err(Fault::during("read the file")),
    }
}

/// Gives `path` the contents `new`, provided that it still has what [`read`] returned.
/// Returns the backup, if there was a file to back up.
pub(crate) fn write(
    guards: &dyn FileGuards,
    path: &Path,
    old: Option<&[u8]>,
    new: &[u8],
) -> Result<Option<PathBuf>, Fault> {
    match old {
        Some(old) => replace(guards, path, old, new).map(Some),
        None => create(guards, path, new).map(|()| None),
    }
}

/// Creates or replaces a file of our own in one step.
pub(crate) fn put(guards: &dyn FileGuards, path: &Path, contents: &[u8]) -> io::Result<()> {
    Ok(stage(guards, path, contents)?.persist(path)?)
}

/// A finished private file beside `path`, ready to be renamed to it.
fn stage(guards: &dyn FileGuards, path: &Path, contents: &[u8]) -> io::Result<TempPath> {
    fs::create_dir_all(folder_of(path))?;
    create_beside(guards, path, ".controlfreak-new-", ".tmp")?.finish(guards, contents)
}

fn create(guards: &dyn FileGuards, path: &Path, contents: &[u8]) -> Result<(), Fault> {
    let failed = Fault::during("create the file");
    let staged = stage(guards, path, contents).map_err(&failed)?;
    staged.persist_noclobber(path).map_err(|refusal| match refusal.error.kind() {
        io::ErrorKind::AlreadyExists => Fault::ChangedMeanwhile,
        _ => failed(refusal.error),
    })
}

fn replace(guards: &dyn FileGuards, path: &Path, old: &[u8], new: &[u8]) -> Result<PathBuf, Fault> {
    let file = guards.open_exclusive(path).map_err(Fault::during("open the file to write it"))?;
    if guards.is_encrypted(&file).map_err(Fault::during("inspect the file"))? {
        return Err(Fault::Encrypted);
    }
    let backup = back_up(guards, &file, path, old).map_err(Fault::during("make a backup"))?;
    if !holds(guards, &file, path, old).map_err(Fault::during("read the file again"))? {
        return Err(Fault::ChangedMeanwhile);
    }
    let backup =
        backup.keep().map_err(|refusal| Fault::during("keep the backup")(refusal.error))?;

    match guards.overwrite(&file, new).and_then(|()| holds(guards, &file, path, new)) {
        Ok(true) => Ok(backup),
        // The other program wrote last, and its contents are not ours to roll back.
        Ok(false) => Err(Fault::ChangedMeanwhile),
        Err(cause) => match guards.overwrite(&file, old) {
            Ok(()) => Err(Fault::during("write the file, so it is as it was")(cause)),
            Err(_) => Err(Fault::RollbackFailed { cause, backup }),
        },
    }
}

/// A copy that is on the disk, and that is deleted again unless it is kept.
fn back_up(
    guards: &dyn FileGuards,
    file: &File,
    path: &Path,
    contents: &[u8],
) -> io::Result<TempPath> {
    // Beside the file and not beside a link to it, since its folder may be what keeps it private.
    let path = if path.is_symlink() { &fs::canonicalize(path)? } else { path };
    let backup = create_beside(guards, path, ".controlfreak-backup-", ".bak")?;
    guards.copy_permissions(file, &backup.file)?;
    backup.finish(guards, contents)
}

/// A new file, named as `path` followed by `infix`, random letters and `suffix`.
fn create_beside(
    guards: &dyn FileGuards,
    path: &Path,
    infix: &str,
    suffix: &str,
) -> io::Result<Unfinished> {
    let mut prefix = path.file_name().unwrap_or_default().to_owned();
    prefix.push(infix);
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).suffix(suffix);
    let created = builder.make_in(folder_of(path), |path| guards.create_private(path));
    created.map(NamedTempFile::into_parts).map(|(file, path)| Unfinished { file, path })
}

/// Closes before it deletes, since Windows cannot delete a file that is held exclusively.
struct Unfinished {
    file: File,
    path: TempPath,
}

impl Unfinished {
    fn finish(self, guards: &dyn FileGuards, contents: &[u8]) -> io::Result<TempPath> {
        guards.overwrite(&self.file, contents)?;
        Ok(self.path)
    }
}

fn holds(
    guards: &dyn FileGuards,
    mut file: &File,
    path: &Path,
    expected: &[u8],
) -> io::Result<bool> {
    let mut contents = Vec::with_capacity(expected.len() + 1);
    file.rewind()?;
    file.take(expected.len() as u64 + 1).read_to_end(&mut contents)?;
    Ok(contents == expected && guards.is_still_at(file, path)?)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
