//! A user whose files are all in the desktop's folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::prelude::*;

pub(super) const CODEX: &str = "# mine\r\nmodel = 'gpt-5'\r\n";

/// How a program ended.
#[derive(Debug)]
pub(super) struct Ran {
    pub code: i32,
    /// Stdout, then stderr.
    pub said: String,
}

impl Ran {
    #[track_caller]
    pub(super) fn of(command: &mut Command) -> Self {
        let output = command.output().expect("a program");
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
        Self { code: output.status.code().expect("an exit code"), said }
    }

    #[track_caller]
    pub(super) fn with(self, code: i32, words: &str) -> Self {
        assert!(self.code == code && self.said.contains(words), "{self:#?}");
        self
    }
}

pub(super) struct User<'a> {
    pub desktop: &'a Desktop,
    home: PathBuf,
}

impl<'a> User<'a> {
    /// One who has Codex.
    pub(super) fn new(desktop: &'a Desktop) -> Self {
        let user = Self { desktop, home: desktop.folder().join("Zoë's $home 家") };
        user.write("codex/config.toml", CODEX);
        user
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.home.join(name)
    }

    #[track_caller]
    pub(super) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).expect(name)
    }

    pub(super) fn write(&self, name: &str, contents: &str) {
        let path = self.file(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect(name);
        fs::write(path, contents).expect(name);
    }

    /// Wine ignores some of these variables, and uses the desktop's own prefix.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.desktop.command(program);
        let folders = [
            ("USERPROFILE", ""),
            ("APPDATA", "roaming"),
            ("LOCALAPPDATA", "local"),
            ("XDG_STATE_HOME", "state"),
            ("XDG_DATA_HOME", "data"),
            ("CODEX_HOME", "codex"),
            ("CLAUDE_CONFIG_DIR", "claude"),
            ("PI_CODING_AGENT_DIR", "pi"),
            ("OPENCODE_CONFIG", "opencode/opencode.json"),
            ("GEMINI_CLI_HOME", "gemini"),
        ];
        command.envs(folders.map(|(name, folder)| (name, self.desktop.path(&self.file(folder)))));
        command
    }

    pub(super) fn controlfreak(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(build::server(self.desktop.platform).expect("the server"));
        command.args(arguments);
        command
    }

    #[track_caller]
    pub(super) fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.controlfreak(arguments))
    }

    /// A path that a program printed, as this process spells it.
    pub(super) fn local(&self, path: &str) -> PathBuf {
        match path.split_once(":\\").filter(|_| self.desktop.platform.is_wine()) {
            Some((drive, rest)) => {
                let root = format!("prefix/dosdevices/{}:", drive.to_lowercase());
                self.desktop.folder().join(root).join(rest.replace('\\', "/"))
            }
            None => Path::new(path).into(),
        }
    }

    /// The program that Claude Code's entry starts.
    #[track_caller]
    pub(super) fn claude_command(&self) -> String {
        let settings: Value =
            serde_json::from_str(&self.read("claude/.claude.json")).expect("JSON");
        settings["mcpServers"]["controlfreak"]["command"].as_str().expect("a command").into()
    }
}
