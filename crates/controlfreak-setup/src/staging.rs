//! Files that are written under a temporary name, so that each appears whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::guards::FileGuards;

const NEW_CONTENTS: &str = ".controlfreak-new-";
const BACKUP: &str = ".controlfreak-backup-";
const TEMPORARY_EXTENSION: &str = "tmp";
const BACKUP_EXTENSION: &str = "bak";

/// A private temporary file, which is deleted when dropped.
pub(crate) struct Staged {
    // Dropped before `path`, since Windows cannot delete a file that is held exclusively.
    pub file: File,
    path: TempPath,
}

impl Staged {
    /// An empty file beside `path`, for its next contents.
    pub(crate) fn beside(guards: &dyn FileGuards, path: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder_of(path))?;
        Self::create(guards, path, NEW_CONTENTS)
    }

    fn create(guards: &dyn FileGuards, path: &Path, infix: &str) -> io::Result<Self> {
        let (file, path) = tempfile::Builder::new()
            .prefix(&name_with(path, infix))
            .suffix(&format!(".{TEMPORARY_EXTENSION}"))
            .make_in(folder_of(path), |path| guards.create_private(path))?
            .into_parts();
        Ok(Self { file, path })
    }

    /// Writes `contents` to the disk and closes the file, which is then ready to be renamed.
    pub(crate) fn fill(self, guards: &dyn FileGuards, contents: &[u8]) -> io::Result<TempPath> {
        guards.write_at(&self.file, 0, contents)?;
        guards.sync(&self.file)?;
        Ok(self.path)
    }
}

/// Creates or replaces a file of our own in one step.
pub(crate) fn save(guards: &dyn FileGuards, path: &Path, contents: &[u8]) -> io::Result<()> {
    Ok(Staged::beside(guards, path)?.fill(guards, contents)?.persist(path)?)
}

/// A whole copy of a client's file. It is deleted when dropped, unless it is kept.
pub(crate) struct Backup(TempPath);

impl Backup {
    /// Copies `file`, which is at `path` and holds `contents`. The copy has its permissions, or is
    /// private where this user cannot give it those.
    pub(crate) fn of(
        guards: &dyn FileGuards,
        file: &File,
        path: &Path,
        contents: &[u8],
    ) -> io::Result<Self> {
        let copy = Staged::create(guards, path, BACKUP)?;
        guards.copy_permissions(file, &copy.file)?;
        copy.fill(guards, contents).map(Self)
    }

    /// Gives it its final name.
    pub(crate) fn keep(self) -> io::Result<PathBuf> {
        let path = self.0.with_extension(BACKUP_EXTENSION);
        self.0.persist_noclobber(&path)?;
        // Flushes the new name. Windows and some Linux file systems cannot flush a folder.
        let _ = File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
        Ok(path)
    }

    /// The newest backup of the file at `path`.
    pub(crate) fn latest(path: &Path) -> Option<PathBuf> {
        files_beside(path, BACKUP, BACKUP_EXTENSION)
            .max_by_key(|backup| backup.metadata().and_then(|it| it.modified()).ok())
    }
}

/// Deletes the temporary files that a killed run left beside `path`. They may hold credentials.
pub(crate) fn delete_leftovers(path: &Path) {
    for infix in [NEW_CONTENTS, BACKUP] {
        for leftover in files_beside(path, infix, TEMPORARY_EXTENSION) {
            let _ = fs::remove_file(leftover);
        }
    }
}

/// The files named `<path><infix>*.<extension>`.
fn files_beside(path: &Path, infix: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let prefix = name_with(path, infix);
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    entries
        .filter(move |it| it.file_name().as_encoded_bytes().starts_with(prefix.as_encoded_bytes()))
        .map(|entry| entry.path())
        .filter(move |path| path.extension().is_some_and(|it| it == extension))
}

fn name_with(path: &Path, suffix: &str) -> OsString {
    let mut name = path.file_name().unwrap_or_default().to_owned();
    name.push(suffix);
    name
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
