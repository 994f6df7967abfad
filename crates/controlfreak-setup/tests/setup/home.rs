//! A scratch home folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use controlfreak_setup::{
    Client, Environment, Fault, FileGuards, NativeGuards, Outcome, Report, Setup,
};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const JSON: &str = include_str!("../samples/settings.json");
pub(crate) const TOML: &str = include_str!("../samples/config.toml");
/// In both samples, and never to be seen in a message or a receipt.
pub(crate) const SECRET: &str = "s3cret";

pub(crate) struct Home {
    folder: TempDir,
    variables: Vec<(&'static str, OsString)>,
    pub executable: PathBuf,
    pub dry_run: bool,
}

impl Home {
    pub(crate) fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("Zoë's $home 家").tempdir().unwrap();
        let variables = ["HOME", "USERPROFILE"].map(|name| (name, folder.path().into())).into();
        Self { folder, variables, executable: "/opt/controlfreak".into(), dry_run: false }
    }

    pub(crate) fn with(client: Client, contents: impl AsRef<[u8]>) -> Self {
        let home = Self::new();
        write(&home.file(client), contents);
        home
    }

    /// With a file and its receipt from `samples/0.1.0`.
    pub(crate) fn as_0_1_0_left_it(client: Client, contents: &str, receipt: &str) -> Self {
        let home = Self::new();
        // This gives the receipt its name.
        home.add(client).unwrap();
        let file = serde_json::json!(home.file(client)).to_string();
        write(&home.find("receipts")[0], receipt.replace(r#""FILE""#, &file));
        write(&home.file(client), contents);
        home
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative).components().collect()
    }

    pub(crate) fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(0, (name, value.into()));
    }

    pub(crate) fn environment(&self) -> Environment {
        self.variables.iter().cloned().collect()
    }

    pub(crate) fn run<T>(&self, guards: &dyn FileGuards, act: impl FnOnce(Setup<'_>) -> T) -> T {
        let (executable, dry_run) = (self.executable.clone(), self.dry_run);
        act(Setup { environment: &self.environment(), guards, executable, dry_run })
    }

    pub(crate) fn add(&self, client: Client) -> Result<Outcome, Fault> {
        only(self.run(&NativeGuards, |setup| setup.add(client))).result
    }

    pub(crate) fn remove(&self, client: Client) -> Result<Outcome, Fault> {
        only(self.run(&NativeGuards, |setup| setup.remove(client))).result
    }

    pub(crate) fn file(&self, client: Client) -> PathBuf {
        only(self.run(&NativeGuards, |setup| setup.inspect(client))).file.unwrap()
    }

    pub(crate) fn text(&self, client: Client) -> String {
        fs::read_to_string(self.file(client)).unwrap()
    }

    /// The file as a parser that setup does not use reads it.
    pub(crate) fn json(&self, client: Client) -> Value {
        serde_json::from_str(&self.text(client)).unwrap()
    }

    /// Every file whose path holds `part`.
    pub(crate) fn find(&self, part: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut folders = vec![self.folder.path().to_owned()];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    folders.push(path);
                } else if path.to_string_lossy().contains(part) {
                    found.push(path);
                }
            }
        }
        found
    }
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub(crate) fn only<T: std::fmt::Debug>(reports: Vec<Report<T>>) -> Report<T> {
    let [report] = reports.try_into().unwrap();
    report
}
