//! `controlfreak setup`, killed by `strace` at each system call that changes a file.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::EXECUTABLE;

/// A pattern for `strace`. Creating a file is not in it, since a write to that file always follows.
const CHANGING_CALLS: &str = "/^(p?write|f?truncate|rename|(un)?link|(mk|rm)dir|fch(own|mod)|f(set|remove)xattr|f(data)?sync)";
const SIGKILL: i32 = 9;
const MODE: u32 = 0o640;

/// How a client's file is stored.
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Plain,
    SymbolicLink,
    HardLink,
    /// Its group is not one of the user's, so no new file can be given that group.
    ForeignGroup,
}

struct Home {
    folder: TempDir,
    client: &'static str,
    file: PathBuf,
    /// The other name of a linked file.
    link: PathBuf,
    storage: Storage,
}

impl Home {
    fn new(client: &'static str, file: &str, contents: &str, storage: Storage) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join(file), folder.path().join("linked"));
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        match storage {
            Storage::SymbolicLink => symlink(&link, &file).unwrap(),
            Storage::HardLink => {
                fs::write(&link, "").and_then(|()| fs::hard_link(&link, &file)).unwrap();
            }
            Storage::Plain | Storage::ForeignGroup => {}
        }
        fs::write(&file, contents).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(MODE)).unwrap();
        Self { folder, client, file, link, storage }
    }

    /// Runs `setup` under `strace`, which prints the changing calls to stderr.
    fn traced(&self, arguments: &[&str], injection: Option<String>) -> Output {
        let mut command = Command::new("strace");
        command.args(["-qq", "-s0", "-e", &format!("trace={CHANGING_CALLS}")]).args(injection);
        if self.storage == Storage::ForeignGroup {
            command.arg("--inject=fchown:error=EPERM");
        }
        command.args([EXECUTABLE, "setup", "--clients", self.client]).args(arguments);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.folder.path());
        command.output().expect("run `cargo xtask provision`")
    }

    /// Runs `setup` to its end, and returns the name of each changing call that it made.
    fn run(&self, arguments: &[&str]) -> Vec<String> {
        let output = self.traced(arguments, None);
        assert!(output.status.success(), "{output:?}");
        let trace = String::from_utf8(output.stderr).unwrap();
        let made = trace.lines().filter(|line| !line.ends_with("(INJECTED)"));
        made.filter_map(|line| Some(line.split_once('(')?.0.to_owned())).collect()
    }

    /// The text without the spaces at its end, which mean nothing in JSON or TOML.
    fn settings(&self) -> String {
        fs::read_to_string(&self.file).unwrap().trim_end_matches(' ').to_owned()
    }

    fn files(&self, extension: &str) -> Vec<PathBuf> {
        let mut found = files_in(self.folder.path());
        found.retain(|path| path.extension().is_some_and(|it| it == extension));
        found
    }

    fn assert_stored_as_before(&self) {
        assert_eq!(fs::metadata(&self.file).unwrap().mode() & 0o777, MODE);
        assert_eq!(self.file.is_symlink(), self.storage == Storage::SymbolicLink);
        if self.link.exists() {
            let inode = |path| fs::metadata(path).unwrap().ino();
            assert_eq!(inode(&self.file), inode(&self.link));
        }
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Kills `setup` at each changing call in turn, each time in a fresh `home`.
fn kill_everywhere(home: impl Fn() -> Home, arguments: &[&str]) {
    let finished = home();
    let old = finished.settings();
    let calls = finished.run(arguments);
    let new = finished.settings();

    let (mut counts, mut left) = (HashMap::new(), BTreeSet::new());
    for call in &calls {
        let nth = counts.entry(call).and_modify(|count| *count += 1).or_insert(1);
        let home = home();
        let killed =
            home.traced(arguments, Some(format!("--inject={call}:signal=KILL:when={nth}")));
        assert_eq!(killed.status.signal(), Some(SIGKILL), "{call} {nth}");
        left.insert(home.settings());
        home.assert_stored_as_before();
        for backup in home.files("bak") {
            assert_eq!(fs::read_to_string(backup).unwrap(), old, "{call} {nth}");
        }
        // A second run finishes the job, and leaves a receipt that allows removal.
        home.run(&[]);
        home.run(&["--remove"]);
        assert!(!home.settings().contains("controlfreak"), "{call} {nth}");
        assert_eq!(home.files("tmp"), [] as [PathBuf; 0], "{call} {nth}");
    }
    assert_eq!(left, BTreeSet::from([old, new]));
}

fn kill_each_command(client: &'static str, file: &str, contents: &str, storage: Storage) {
    let fresh = || Home::new(client, file, contents, storage);
    let installed = || {
        let home = fresh();
        home.run(&[]);
        home.files("bak").into_iter().for_each(|backup| fs::remove_file(backup).unwrap());
        home
    };
    let installed_elsewhere = || {
        let home = installed();
        for path in files_in(home.folder.path()) {
            let text = fs::read_to_string(&path).unwrap();
            fs::write(path, text.replace(EXECUTABLE, "/opt/controlfreak")).unwrap();
        }
        home
    };
    kill_everywhere(fresh, &[]);
    kill_everywhere(installed_elsewhere, &[]);
    kill_everywhere(installed, &["--remove"]);
}

/// Longer than a page, with the servers first so that an edit moves all the rest.
fn long_json() -> String {
    format!("{{\n  \"mcpServers\": {{\"x\": {{}}}},\n  \"history\": \"{}\"\n}}\n", "é".repeat(9000))
}

#[test]
fn long_json_behind_a_symbolic_link() {
    kill_each_command("claude-code", ".claude.json", &long_json(), Storage::SymbolicLink);
}

#[test]
fn long_json_with_comments_and_a_hard_link() {
    let contents = long_json() + "// no line end";
    kill_each_command("cursor", ".cursor/mcp.json", &contents, Storage::HardLink);
}

#[test]
fn short_toml() {
    kill_each_command("codex", ".codex/config.toml", "# mine\r\nmodel = 'a'", Storage::Plain);
}

/// A kill inside a long write can cut it short, and `strace` cannot inject that.
#[test]
fn a_long_file_is_replaced_and_never_written_to() {
    let home = Home::new("claude-code", ".claude.json", &long_json(), Storage::Plain);
    let original = fs::File::open(&home.file).unwrap();
    home.run(&[]);
    assert!(home.settings().contains("controlfreak"));
    assert_eq!(std::io::read_to_string(original).unwrap(), long_json());
}

#[test]
fn a_file_in_a_foreign_group_is_edited_in_place_and_its_backup_is_private() {
    let home = Home::new("claude-code", ".claude.json", &long_json(), Storage::ForeignGroup);
    let inode = fs::metadata(&home.file).unwrap().ino();
    home.run(&[]);
    assert!(home.settings().contains("controlfreak"));
    assert_eq!(fs::metadata(&home.file).unwrap().ino(), inode);
    home.assert_stored_as_before();
    assert_eq!(fs::metadata(&home.files("bak")[0]).unwrap().mode() & 0o777, 0o600);
}
