//! Finding ControlFreak's entry in a client's file.

use std::path::Path;

use serde_json::{Map, Value};

use crate::document::{Dialect, Document, Syntax};
use crate::{Client, Environment, Fault, client_file, entry};

/// A configuration file as it was read.
pub(crate) struct Config {
    pub bytes: Option<Vec<u8>>,
    pub document: Document,
}

impl Config {
    pub(crate) fn read(file: &Path, syntax: Syntax) -> Result<Self, Fault> {
        let bytes = client_file::read(file)?;
        let document = Document::parse(syntax, bytes.as_deref().unwrap_or_default())
            .map_err(|damage| with_backup(damage, file))?;
        Ok(Self { bytes, document })
    }

    /// Reads a file that `client` must be able to use, and finds the key of its entry.
    pub(crate) fn read_as(
        client: Client,
        file: &Path,
        environment: &Environment,
    ) -> Result<(Self, Vec<String>), Fault> {
        let config = Self::read(file, client.syntax())?;
        let key = config.entry_key(client);
        let name_backup = |damage| with_backup(damage, file);
        config.document.expect_tables(&key).map_err(name_backup)?;
        if let Some(dialect) = strict_dialect(client, environment) {
            config.document.expect_dialect(dialect).map_err(name_backup)?;
        }
        Ok((config, key))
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

    /// The entry at `key`. A null counts as no entry.
    pub(crate) fn entry(&self, key: &[String]) -> Option<&Value> {
        self.document.get(key).filter(|entry| !entry.is_null())
    }
}

/// The JSON that `client` reads, if that is stricter than an editor's. It rejects any other file.
fn strict_dialect(client: Client, environment: &Environment) -> Option<Dialect> {
    match client {
        Client::ClaudeCode | Client::ClaudeDesktop => Some(Dialect::Plain),
        Client::Pi if !environment.has_pi_adapter() => Some(Dialect::Plain),
        Client::Gemini => Some(Dialect::Commented),
        _ => None,
    }
}

/// Adds the latest backup of `file` to `damage`, if there is one.
fn with_backup(damage: Fault, file: &Path) -> Fault {
    match client_file::latest_backup(file) {
        Some(backup) => Fault::DamagedWithBackup { damage: damage.into(), backup },
        None => damage,
    }
}
