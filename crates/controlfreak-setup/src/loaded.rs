//! Finding ControlFreak's entry in a client's file.

use std::path::Path;

use serde_json::{Map, Value};

use crate::document::{Document, Syntax};
use crate::{Client, Fault, entry, store};

/// A configuration file as it was read.
pub(crate) struct Loaded {
    pub bytes: Option<Vec<u8>>,
    pub document: Document,
}

impl Loaded {
    pub(crate) fn read(file: &Path, syntax: Syntax) -> Result<Self, Fault> {
        let bytes = store::read(file)?;
        Ok(Self { document: Document::parse(syntax, bytes.as_deref().unwrap_or_default())?, bytes })
    }

    /// Reads a file that `client` must be able to use, and finds the key of its entry.
    pub(crate) fn read_as(client: Client, file: &Path) -> Result<(Self, Vec<String>), Fault> {
        let loaded = Self::read(file, client.syntax())?;
        let key = loaded.entry_key(client);
        loaded.document.expect_tables(&key)?;
        if let Some(dialect) = client.narrower_json() {
            loaded.document.expect_dialect(dialect)?;
        }
        Ok((loaded, key))
    }

    /// The key of the entry that `client` would use, however the user capitalised it.
    pub(crate) fn entry_key(&self, client: Client) -> Vec<String> {
        let mut key = Vec::new();
        for section in client.sections() {
            key = section.iter().map(|&name| name.to_owned()).collect();
            let servers = self.document.get(&key).and_then(Value::as_object).into_iter();
            let names = servers.flat_map(Map::keys);
            let ours = names.filter(|name| name.eq_ignore_ascii_case(entry::NAME)).max();
            key.push(ours.map_or(entry::NAME, String::as_str).to_owned());
            if ours.is_some() {
                break;
            }
        }
        key
    }

    /// The entry at `key`. A null is none.
    pub(crate) fn entry(&self, key: &[String]) -> Option<&Value> {
        self.document.get(key).filter(|entry| !entry.is_null())
    }
}
