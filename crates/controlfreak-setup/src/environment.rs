//! Where the user's files are.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{Client, Fault, client_file};

/// The folder that Windows gives the packaged (MSIX) Claude Desktop in place of `%APPDATA%`.
const CLAUDE_PACKAGE: &str = "Claude_pzs8sxrjxfjjc";

/// The environment variables that say where a user's files are.
#[derive(Clone, Debug)]
pub struct Environment(Vec<(OsString, OsString)>);

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Environment {
    /// This process's environment.
    pub fn current() -> Self {
        env::vars_os().collect()
    }

    /// Whether `client` seems to have been used by this user.
    pub fn has(&self, client: Client) -> bool {
        let home = self.home().ok();
        let in_use = |file: &PathBuf| match file.parent() {
            Some(folder) if Some(folder) == home.as_deref() => folder.join(".claude").exists(),
            folder => folder.is_some_and(Path::exists),
        };
        match self.files(client) {
            Ok(files) => files.iter().any(|file| file.exists() || in_use(file)),
            Err(fault) => !matches!(fault, Fault::Unset(_)),
        }
    }

    /// The configuration files that `client` reads. They need not exist.
    pub(crate) fn files(&self, client: Client) -> Result<Vec<PathBuf>, Fault> {
        let file = match client {
            Client::Codex => self.folder("CODEX_HOME", &[".codex"])?.join("config.toml"),
            Client::ClaudeCode => self.folder("CLAUDE_CONFIG_DIR", &[])?.join(".claude.json"),
            Client::ClaudeDesktop => return self.claude_desktop_files(),
            Client::Pi => self.pi_folder()?.join("mcp.json"),
            Client::OpenCode => self.opencode_file()?,
            Client::Cursor => join_all(self.home()?, &[".cursor", "mcp.json"]),
            Client::VsCode => join_all(self.application_settings()?, &["Code", "User", "mcp.json"]),
            Client::Gemini => {
                join_all(self.folder("GEMINI_CLI_HOME", &[])?, &[".gemini", "settings.json"])
            }
        };
        Ok(vec![file])
    }

    /// Whether Pi's settings list `pi-mcp-adapter`, an extension that replaces its MCP support.
    pub(crate) fn has_pi_adapter(&self) -> bool {
        let read = |folder: PathBuf| client_file::read(&folder.join("settings.json"));
        let settings = self.pi_folder().and_then(read).ok().flatten().unwrap_or_default();
        String::from_utf8_lossy(&settings).contains("pi-mcp-adapter")
    }

    /// The folder of receipts.
    pub(crate) fn receipts(&self) -> Result<PathBuf, Fault> {
        Ok(if cfg!(windows) {
            join_all(self.local_application_data()?, &["ControlFreak", "receipts"])
        } else {
            let state = self.folder("XDG_STATE_HOME", &[".local", "state"])?;
            join_all(state, &["controlfreak", "receipts"])
        })
    }

    /// The value of a variable. An empty one counts as unset.
    pub(crate) fn get(&self, name: &str) -> Option<&OsString> {
        let is_named = |key: &OsString| {
            if cfg!(windows) { key.eq_ignore_ascii_case(name) } else { key == name }
        };
        let (_, value) = self.0.iter().find(|(key, _)| is_named(key))?;
        (!value.is_empty()).then_some(value)
    }

    /// On Windows, the packaged app reads the ordinary file until it has one of its own. So we create
    /// its own only if there is no ordinary one, whose servers and preferences it would hide.
    fn claude_desktop_files(&self) -> Result<Vec<PathBuf>, Fault> {
        let file_in = |settings| join_all(settings, &["Claude", "claude_desktop_config.json"]);
        let ordinary = file_in(self.application_settings()?);
        if !cfg!(windows) {
            return Ok(vec![ordinary]);
        }
        let package = join_all(self.local_application_data()?, &["Packages", CLAUDE_PACKAGE]);
        let packaged = file_in(join_all(package.clone(), &["LocalCache", "Roaming"]));
        Ok(match (ordinary.exists(), packaged.exists()) {
            (true, true) => vec![packaged, ordinary],
            (false, _) if package.exists() => vec![packaged],
            _ => vec![ordinary],
        })
    }

    fn pi_folder(&self) -> Result<PathBuf, Fault> {
        self.folder("PI_CODING_AGENT_DIR", &[".pi", "agent"])
    }

    fn opencode_file(&self) -> Result<PathBuf, Fault> {
        if let Some(file) = self.path("OPENCODE_CONFIG")? {
            return Ok(file);
        }
        let folder = match self.path("OPENCODE_CONFIG_DIR")? {
            Some(folder) => folder,
            None => self.folder("XDG_CONFIG_HOME", &[".config"])?.join("opencode"),
        };
        let (json, jsonc) = (folder.join("opencode.json"), folder.join("opencode.jsonc"));
        match (json.exists(), jsonc.exists()) {
            (true, true) => Err(Fault::TwoOpenCodeFiles(folder)),
            (_, true) => Ok(jsonc),
            (_, false) => Ok(json),
        }
    }

    fn application_settings(&self) -> Result<PathBuf, Fault> {
        if cfg!(windows) {
            self.folder("APPDATA", &["AppData", "Roaming"])
        } else {
            self.folder("XDG_CONFIG_HOME", &[".config"])
        }
    }

    fn local_application_data(&self) -> Result<PathBuf, Fault> {
        self.folder("LOCALAPPDATA", &["AppData", "Local"])
    }

    fn home(&self) -> Result<PathBuf, Fault> {
        let variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        self.path(variable)?.ok_or(Fault::Unset(variable))
    }

    /// The folder that `variable` names, or else `default` in the home folder.
    fn folder(&self, variable: &'static str, default: &[&str]) -> Result<PathBuf, Fault> {
        self.path(variable)?.map_or_else(|| Ok(join_all(self.home()?, default)), Ok)
    }

    fn path(&self, variable: &'static str) -> Result<Option<PathBuf>, Fault> {
        match self.get(variable).map(PathBuf::from) {
            Some(path) if !path.is_absolute() => Err(Fault::Relative(variable)),
            path => Ok(path),
        }
    }
}

fn join_all(mut folder: PathBuf, names: &[&str]) -> PathBuf {
    folder.extend(names);
    folder
}
