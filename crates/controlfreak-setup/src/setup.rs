//! Adds, removes and inspects the entry of one client at a time.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::config::Config;
use crate::receipt::Receipt;
use crate::{Client, Environment, Fault, FileGuards, Outcome, Report, client_file, entry};

/// Setup for one user and one copy of ControlFreak.
pub struct Setup<'a> {
    /// Says where the user's files are.
    pub environment: &'a Environment,
    /// The platform's protection for files.
    pub guards: &'a dyn FileGuards,
    /// The absolute path that clients are to start.
    pub executable: PathBuf,
    /// Reports what would happen, and writes nothing.
    pub dry_run: bool,
}

/// What one file of a client says about ControlFreak.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Registration {
    /// It has no entry.
    Missing,
    /// Its entry is all that setup would make it.
    Current,
    /// Its entry starts this executable, and lacks something that setup would add or renew.
    Incomplete,
    /// Its entry is switched off.
    Disabled,
    /// Its entry starts another copy of ControlFreak.
    Elsewhere(PathBuf),
    /// Its entry goes through another program or a URL.
    Custom,
}

/// An outcome, and the backup that was made on the way.
type FileResult<T = Outcome> = Result<(T, Option<PathBuf>), Fault>;

impl Setup<'_> {
    /// Adds or updates the entry in each file of `client`.
    pub fn add(&self, client: Client) -> Vec<Report> {
        let mut reports = self.each_file(client, |file| self.add_to(client, file));
        for report in &mut reports {
            let state = report.file.as_ref().and_then(|file| self.registration(client, file).ok());
            report.disabled = state == Some(Registration::Disabled);
        }
        reports
    }

    /// Removes each entry that setup wrote for `client`, wherever its file was at the time.
    pub fn remove(&self, client: Client) -> Vec<Report> {
        let reports = self.remove_where(client, |_| true);
        if !reports.is_empty() {
            return reports;
        }
        self.each_file(client, |file| {
            let config = Config::read(file, client.syntax())?;
            let entry = config.entry(&config.entry_key(client));
            Ok((if entry.is_some() { Outcome::Kept } else { Outcome::Absent }, None))
        })
    }

    /// Like [`Setup::remove`], but leaves the entries of other copies of ControlFreak.
    pub fn remove_own(&self, client: Client) -> Vec<Report> {
        // The uninstaller has deleted the executable, so only its folder can be resolved.
        let name = |path: &Path| path.file_name().map(OsStr::to_ascii_lowercase);
        self.remove_where(client, |Receipt { executable, .. }| {
            let folders = executable.parent().zip(self.executable.parent());
            name(executable) == name(&self.executable)
                && folders.is_some_and(|(one, other)| is_same_path(one, other))
        })
    }

    /// The state of each file of `client`. Writes nothing.
    pub fn inspect(&self, client: Client) -> Vec<Report<Registration>> {
        self.each_file(client, |file| Ok((self.registration(client, file)?, None)))
    }

    fn registration(&self, client: Client, file: &Path) -> Result<Registration, Fault> {
        let (config, key) = Config::read_as(client, file, self.environment)?;
        let Some(existing) = config.entry(&key) else { return Ok(Registration::Missing) };
        let program = Path::new(entry::program(existing).unwrap_or_default());
        let earlier = Receipt::load(&self.receipt_path(client, file)?).ok().map(|it| it.entry);
        let complete = entry::merge(existing, &self.generate(client)?, earlier.as_ref());
        Ok(if entry::is_disabled(existing) {
            Registration::Disabled
        } else if entry::is_foreign(existing) {
            Registration::Custom
        } else if !is_same_path(program, &self.executable) {
            Registration::Elsewhere(program.to_owned())
        } else if entry::NEEDED_SETTINGS.iter().all(|key| complete[key] == existing[key]) {
            Registration::Current
        } else {
            Registration::Incomplete
        })
    }

    fn add_to(&self, client: Client, file: &Path) -> FileResult {
        let generated = self.generate(client)?;
        let receipt_path = self.receipt_path(client, file)?;
        let (mut config, key) = Config::read_as(client, file, self.environment)?;
        let earlier = Receipt::load(&receipt_path).ok().filter(|receipt| receipt.key == key);

        let existing = config.entry(&key);
        let written = earlier.as_ref().map(|receipt| &receipt.entry);
        let wanted = match existing {
            Some(existing) if entry::is_foreign(existing) => {
                return Err(Fault::ForeignEntry { line: config.document.line_of(&key) });
            }
            Some(existing) if written != Some(existing) => {
                entry::merge(existing, &generated, written)
            }
            _ => generated.clone(),
        };
        let outcome = match existing {
            Some(existing) if *existing == wanted => Outcome::Unchanged,
            Some(_) => Outcome::Updated,
            None => Outcome::Added,
        };
        let receipt = Receipt {
            committed: true,
            file: file.to_owned(),
            syntax: client.syntax(),
            created_parent: config.document.get(&key[..key.len() - 1]).is_none()
                || earlier.as_ref().is_some_and(|receipt| receipt.created_parent),
            empty_table: match existing {
                Some(_) => earlier.as_ref().and_then(|receipt| receipt.empty_table.clone()),
                None => config.document.empty_table(&key),
            },
            key,
            executable: self.executable.clone(),
            entry: generated,
        };
        config.document.set(&receipt.key, &wanted)?;
        if self.dry_run {
            return Ok((outcome, None));
        }
        let backup = match (outcome, earlier) {
            // Without a receipt the entry is the user's own.
            (Outcome::Unchanged, None) => return Ok((outcome, None)),
            (Outcome::Unchanged, Some(earlier)) if earlier == receipt => {
                return Ok((outcome, None));
            }
            // An earlier run was interrupted, and left the receipt uncommitted or out of date.
            (Outcome::Unchanged, Some(_)) => None,
            (_, Some(_)) => self.write(file, &config)?,
            (_, None) => self.write_first_entry(&config, &receipt, &receipt_path)?,
        };
        receipt.save(self.guards, &receipt_path).map_err(|fault| Fault::NoReceipt(fault.into()))?;
        Ok((outcome, backup))
    }

    /// Saves an uncommitted receipt first. If this run is then killed, the next can tell that the
    /// entry is ours and commit the receipt.
    fn write_first_entry(
        &self,
        config: &Config,
        receipt: &Receipt,
        receipt_path: &Path,
    ) -> Result<Option<PathBuf>, Fault> {
        let pending = receipt.uncommitted();
        if !receipt_path.exists() {
            // The entry works without a receipt, and saving the committed one reports any failure.
            let _ = pending.save(self.guards, receipt_path);
        }
        self.write(&receipt.file, config).inspect_err(|_| {
            // Another run may have committed its own receipt meanwhile.
            if Receipt::load(receipt_path).is_ok_and(|saved| saved == pending) {
                Receipt::discard(receipt_path);
            }
        })
    }

    fn remove_where(&self, client: Client, wanted: impl Fn(&Receipt) -> bool) -> Vec<Report> {
        let paths = self.environment.receipts().and_then(|folder| Receipt::list(&folder, client));
        let remove = |path: PathBuf| match Receipt::load(&path) {
            Ok(receipt) if !wanted(&receipt) => None,
            Ok(receipt) => {
                let result = self.remove_recorded(&receipt, &path);
                Some(self.report(client, Some(receipt.file), result))
            }
            Err(fault) => Some(self.report(client, Some(path), Err(fault))),
        };
        match paths {
            Ok(paths) => paths.into_iter().filter_map(remove).collect(),
            Err(fault) => vec![self.report(client, None, Err(fault))],
        }
    }

    fn remove_recorded(&self, receipt: &Receipt, receipt_path: &Path) -> FileResult {
        let mut config = Config::read(&receipt.file, receipt.syntax)?;
        match config.document.get(&receipt.key) {
            None if self.dry_run => return Ok((Outcome::Absent, None)),
            None => {
                Receipt::discard(receipt_path);
                return Ok((Outcome::Absent, None));
            }
            Some(existing) if *existing != receipt.entry => return Ok((Outcome::Kept, None)),
            Some(_) if !receipt.committed => return Err(Fault::Uncommitted),
            Some(_) => config.document.remove(&receipt.key)?,
        }
        let parent = &receipt.key[..receipt.key.len() - 1];
        let siblings = config.document.get(parent).and_then(Value::as_object);
        if receipt.created_parent && !parent.is_empty() && siblings.is_some_and(Map::is_empty) {
            config.document.remove(parent)?;
        }
        if let Some(text) = &receipt.empty_table {
            config.document.restore_empty_table(&receipt.key, text)?;
        }
        if self.dry_run {
            return Ok((Outcome::Removed, None));
        }
        // Uncommit first. Otherwise a crash could leave a receipt that later removes an entry that
        // the user added by hand.
        receipt.uncommitted().save(self.guards, receipt_path)?;
        match self.write(&receipt.file, &config) {
            Ok(backup) => {
                Receipt::discard(receipt_path);
                Ok((Outcome::Removed, backup))
            }
            Err(fault @ Fault::RollbackFailed { .. }) => Err(fault),
            Err(fault) => {
                // If this fails too, the next removal reports an uncommitted receipt.
                let _ = receipt.save(self.guards, receipt_path);
                Err(fault)
            }
        }
    }

    fn receipt_path(&self, client: Client, file: &Path) -> Result<PathBuf, Fault> {
        Ok(Receipt::path(&self.environment.receipts()?, client, file))
    }

    fn generate(&self, client: Client) -> Result<Value, Fault> {
        let executable = self.executable.to_str().ok_or(Fault::PathNotUnicode)?;
        entry::generate(client, executable, self.environment)
    }

    fn write(&self, file: &Path, config: &Config) -> Result<Option<PathBuf>, Fault> {
        client_file::write(self.guards, file, config.bytes.as_deref(), &config.document.to_bytes())
    }

    fn each_file<T>(&self, client: Client, act: impl Fn(&Path) -> FileResult<T>) -> Vec<Report<T>> {
        let report = |file: &PathBuf| self.report(client, Some(file.clone()), act(file));
        match self.environment.files(client) {
            Ok(files) => files.iter().map(report).collect(),
            Err(fault) => vec![self.report(client, None, Err(fault))],
        }
    }

    fn report<T>(&self, client: Client, file: Option<PathBuf>, result: FileResult<T>) -> Report<T> {
        let (result, backup) = match result {
            Ok((outcome, backup)) => (Ok(outcome), backup),
            Err(fault) => (Err(fault), None),
        };
        Report { client, file, result, backup, dry_run: self.dry_run, disabled: false }
    }
}

/// Whether two paths are spelled alike or lead to one file.
pub(crate) fn is_same_path(one: &Path, other: &Path) -> bool {
    one == other
        || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|it| it == one))
}
