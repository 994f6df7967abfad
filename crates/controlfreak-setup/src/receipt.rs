//! The record of an entry that setup wrote. Setup removes no entry without one.
//!
//! Every later release must open these files, so a receipt says all that removal needs and depends on
//! no table in this release. A field may be added if it has a default and older releases can ignore
//! it; any other change takes a new `format`, and the reader of the old one stays.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::document::{Document, Syntax};
use crate::{Client, Fault, FileGuards, staging};

const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    /// False while the entry is being added or removed. Only a committed receipt allows a removal.
    pub committed: bool,
    /// The configuration file.
    pub file: PathBuf,
    pub syntax: Syntax,
    /// The names that lead from the file's root to the entry.
    pub key: Vec<String>,
    /// Whether setup made the table that holds the entry, and so may remove it once it is empty.
    pub created_parent: bool,
    /// How the table around the entry was written, if it was blank or `null`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub empty_table: Option<String>,
    /// The installation that the entry starts.
    pub executable: PathBuf,
    /// The entry as setup generates it, without anything that the user added.
    pub entry: Value,
}

#[derive(Serialize)]
struct Stored<'a> {
    format: u64,
    #[serde(flatten)]
    receipt: &'a Receipt,
}

impl Receipt {
    /// Where the receipt for one file of one client goes. Each has its own file, so that damage
    /// to one loses no other.
    pub(crate) fn path(folder: &Path, client: Client, file: &Path) -> PathBuf {
        let digest = Sha256::digest(file.as_os_str().as_encoded_bytes());
        let tag = digest[..8].iter().fold(0, |tag, &byte| tag << 8 | u64::from(byte));
        folder.join(format!("{}.{tag:016x}.json", client.id()))
    }

    /// The paths of all the receipts of `client`.
    pub(crate) fn list(folder: &Path, client: Client) -> Result<Vec<PathBuf>, Fault> {
        let listing = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut paths: Vec<_> = match listing {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listing => listing.map_err(Fault::during("list the receipts"))?,
        }
        .iter()
        .map(fs::DirEntry::path)
        .collect();
        paths.retain(|path| {
            path.file_prefix().is_some_and(|prefix| prefix == client.id())
                && path.extension().is_some_and(|extension| extension == "json")
        });
        paths.sort();
        Ok(paths)
    }

    pub(crate) fn load(path: &Path) -> Result<Self, Fault> {
        let bytes = fs::read(path).map_err(Fault::during("read the receipt"))?;
        let document = Document::parse(Syntax::Json, &bytes).map_err(|_| Fault::DamagedReceipt)?;
        let stored = document.get(&[]).ok_or(Fault::DamagedReceipt)?;
        match stored["format"].as_u64() {
            Some(FORMAT) => Self::deserialize(stored).ok().filter(|it| !it.key.is_empty()),
            Some(newer) if newer > FORMAT => return Err(Fault::NewerReceipt(newer)),
            _ => None,
        }
        .ok_or(Fault::DamagedReceipt)
    }

    pub(crate) fn uncommitted(&self) -> Self {
        Self { committed: false, ..self.clone() }
    }

    /// Replaces the receipt at `path` in one step.
    pub(crate) fn save(&self, guards: &dyn FileGuards, path: &Path) -> Result<(), Fault> {
        let stored = Stored { format: FORMAT, receipt: self };
        let text = serde_json::to_string_pretty(&stored).map_err(|_| Fault::PathNotUnicode)? + "\n";
        staging::save(guards, path, text.as_bytes()).map_err(Fault::during("save the receipt"))
    }

    /// Deletes the receipt at `path`, and ControlFreak's folders if that empties them.
    pub(crate) fn discard(path: &Path) {
        // A receipt that cannot be deleted is harmless: its entry is gone, and the next removal discards it.
        let _ = fs::remove_file(path);
        staging::delete_leftovers(path);
        let _ = path.ancestors().skip(1).take(2).try_for_each(fs::remove_dir);
    }
}
