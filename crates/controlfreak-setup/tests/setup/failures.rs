//! A failure, or another program's write, at each step of ours.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use controlfreak_setup::{Client, Fault, FileGuards, NativeGuards, Outcome};

use crate::home::{Home, JSON, TOML, only, write};

const CLIENT: Client = Client::Cursor;

/// The real guards, with `before` called ahead of each step with its number.
struct Injector<F> {
    before: F,
    steps: Cell<usize>,
    encrypted: bool,
}

impl<F: Fn(usize) -> io::Result<()>> Injector<F> {
    fn new(before: F) -> Self {
        Self { before, steps: Cell::new(0), encrypted: false }
    }

    fn step(&self) -> io::Result<()> {
        (self.before)(self.steps.replace(self.steps.get() + 1))
    }
}

impl<F: Fn(usize) -> io::Result<()>> FileGuards for Injector<F> {
    fn open_exclusive(&self, path: &Path) -> io::Result<File> {
        self.step().and_then(|()| NativeGuards.open_exclusive(path))
    }

    fn is_still_at(&self, file: &File, path: &Path) -> io::Result<bool> {
        self.step().and_then(|()| NativeGuards.is_still_at(file, path))
    }

    fn is_encrypted(&self, file: &File) -> io::Result<bool> {
        self.step().and_then(|()| Ok(NativeGuards.is_encrypted(file)? || self.encrypted))
    }

    fn create_private(&self, path: &Path) -> io::Result<File> {
        self.step().and_then(|()| NativeGuards.create_private(path))
    }

    fn copy_permissions(&self, original: &File, copy: &File) -> io::Result<bool> {
        self.step().and_then(|()| NativeGuards.copy_permissions(original, copy))
    }

    fn prefers_rename(&self, file: &File, length: usize) -> io::Result<bool> {
        self.step().and_then(|()| NativeGuards.prefers_rename(file, length))
    }

    fn copy_attributes(&self, original: &File, copy: &File) -> io::Result<()> {
        self.step().and_then(|()| NativeGuards.copy_attributes(original, copy))
    }

    fn exchange(&self, one: &Path, other: &Path) -> io::Result<()> {
        self.step().and_then(|()| NativeGuards.exchange(one, other))
    }

    /// Fails as a full disk does: halfway.
    fn write_at(&self, file: &File, offset: usize, bytes: &[u8]) -> io::Result<()> {
        let step = self.step();
        let length = if step.is_ok() { bytes.len() } else { bytes.len() / 2 };
        NativeGuards.write_at(file, offset, &bytes[..length]).and(step)
    }

    fn truncate(&self, file: &File, length: usize) -> io::Result<()> {
        self.step().and_then(|()| NativeGuards.truncate(file, length))
    }

    fn sync(&self, file: &File) -> io::Result<()> {
        self.step().and_then(|()| NativeGuards.sync(file))
    }
}

fn failing(when: impl Fn(usize) -> bool) -> Injector<impl Fn(usize) -> io::Result<()>> {
    Injector::new(
        move |step| if when(step) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) },
    )
}

fn add(home: &Home, guards: &dyn FileGuards) -> Result<Outcome, Fault> {
    only(home.run(guards, |setup| setup.add(CLIENT))).result
}

/// How many steps `act` takes when nothing interferes.
fn count_steps(act: impl FnOnce(&dyn FileGuards)) -> usize {
    let guards = failing(|_| false);
    act(&guards);
    guards.steps.get()
}

fn steps_to_add(home: &Home) -> usize {
    count_steps(|guards| assert_eq!(add(home, guards).unwrap(), Outcome::Added))
}

fn remove(home: &Home, guards: &dyn FileGuards) -> Result<Outcome, Fault> {
    only(home.run(guards, |setup| setup.remove(CLIENT))).result
}

/// A file that is longer than a page, which Linux replaces by a rename.
fn long() -> String {
    format!("{JSON}// {}\n", "-".repeat(5000))
}

fn assert_no_debris(home: &Home, original: &str) {
    assert!(home.find(".tmp").is_empty());
    for backup in home.find(".bak") {
        assert_eq!(fs::read_to_string(backup).unwrap(), original);
    }
}

#[test]
fn one_failure_while_adding_leaves_the_file_whole_and_claims_nothing() {
    for original in [JSON, &long()] {
        for failing_step in 0..steps_to_add(&Home::with(CLIENT, original)) {
            let home = Home::with(CLIENT, original);
            match add(&home, &failing(|step| step == failing_step)) {
                Ok(_) => assert_eq!(home.remove(CLIENT).unwrap(), Outcome::Removed),
                Err(Fault::NoReceipt(_)) => {
                    assert!(matches!(home.remove(CLIENT), Err(Fault::Uncommitted)));
                    assert_eq!(home.add(CLIENT).unwrap(), Outcome::Unchanged);
                    assert_eq!(home.remove(CLIENT).unwrap(), Outcome::Removed);
                }
                Err(_) => assert_no_debris(&home, original),
            }
            assert_eq!(home.text(CLIENT), original, "step {failing_step}");
            assert!(home.find("receipts").is_empty());
        }
    }
}

#[test]
fn a_new_file_appears_whole_or_not_at_all() {
    let whole = Home::new();
    for failing_step in 0..steps_to_add(&whole) {
        let home = Home::new();
        match add(&home, &failing(|step| step == failing_step)) {
            Ok(_) | Err(Fault::NoReceipt(_)) => assert_eq!(home.text(CLIENT), whole.text(CLIENT)),
            Err(_) => assert!(home.find("").is_empty()),
        }
    }
}

#[test]
fn a_failed_rollback_names_a_backup_that_is_whole() {
    for original in [JSON, &long()] {
        let mut named = 0;
        for first in 0..steps_to_add(&Home::with(CLIENT, original)) {
            let home = Home::with(CLIENT, original);
            match add(&home, &failing(|step| step >= first)).unwrap_err() {
                Fault::RollbackFailed { backup, .. } => {
                    assert_eq!(fs::read_to_string(backup).unwrap(), original);
                    named += 1;
                }
                Fault::NoReceipt(_) => {}
                _ => assert_eq!(home.text(CLIENT), original),
            }
        }
        assert!(named > 0);
    }
}

#[test]
fn a_removal_that_failed_at_any_step_can_be_tried_again() {
    for original in [JSON, &long()] {
        let installed = || {
            let home = Home::with(CLIENT, original);
            let backup = only(home.run(&NativeGuards, |setup| setup.add(CLIENT))).backup;
            fs::remove_file(backup.unwrap()).unwrap();
            home
        };
        for failing_step in 0..count_steps(|guards| drop(remove(&installed(), guards))) {
            let home = installed();
            let before = home.text(CLIENT);
            if remove(&home, &failing(|step| step == failing_step)).is_err() {
                assert_eq!(home.text(CLIENT), before);
                assert_eq!(home.remove(CLIENT).unwrap(), Outcome::Removed);
            }
            assert_eq!(home.text(CLIENT), original);
            assert_no_debris(&home, &before);
        }
    }
}

/// Unwinding stands in for the kill: like a kill, it runs no rollback and no later step.
#[test]
fn a_run_that_stops_dead_at_any_step_leaves_the_old_settings_or_the_new() {
    let plain = "{\"mcpServers\": {\"x\": {}}, \"last\": 1}";
    for (client, original) in [(Client::ClaudeCode, plain), (CLIENT, JSON), (Client::Codex, TOML)] {
        let mut home = Home::with(client, original);
        // Adds, updates to a longer path and to a shorter one, and removes.
        for executable in [Some("/opt/cf"), Some("/a/longer/path/cf"), Some("/cf"), None] {
            home.executable = executable.unwrap_or("/cf").into();
            let act = |guards: &dyn FileGuards| {
                let reports = home.run(guards, |setup| match executable {
                    Some(_) => setup.add(client),
                    None => setup.remove(client),
                });
                only(reports).result.unwrap();
            };
            let saved: Vec<_> =
                home.find("").into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
            let old = home.text(client);
            let mut left = Vec::new();
            for last in 0.. {
                let stop = |step| if step == last { resume_unwind(Box::new(())) } else { Ok(()) };
                if catch_unwind(AssertUnwindSafe(|| act(&Injector::new(stop)))).is_ok() {
                    break;
                }
                left.push(home.text(client));
                home.find("").into_iter().for_each(|path| fs::remove_file(path).unwrap());
                for (contents, path) in &saved {
                    write(path, contents);
                }
            }
            let new = home.text(client);
            let unpadded: BTreeSet<_> = left.iter().map(|it| it.trim_end_matches(' ')).collect();
            assert_eq!(unpadded, BTreeSet::from([old.as_str(), new.as_str()]));
        }
    }
}

#[test]
fn another_programs_save_is_never_lost() {
    const THEIRS: &str = "{\"theirs\": true}";
    for original in [Some(JSON), Some(&long()), None] {
        let home = || original.map_or_else(Home::new, |text| Home::with(CLIENT, text));
        for their_step in 0..steps_to_add(&home()) {
            let home = home();
            let (file, theirs, saved) = (home.file(CLIENT), home.path("theirs"), Cell::new(false));
            let was_written = Cell::new(false);
            fs::write(&theirs, THEIRS).unwrap();
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            let guards = Injector::new(|step| {
                if step == their_step {
                    let text = fs::read_to_string(&file).unwrap_or_default();
                    was_written.set(text.contains("controlfreak"));
                    saved.set(fs::rename(&theirs, &file).is_ok());
                }
                Ok(())
            });
            let result = add(&home, &guards);
            if saved.get() {
                // Success is right only if they saved after our write, which they then replaced.
                let is_reported = matches!(result, Err(Fault::ChangedMeanwhile));
                assert!(is_reported || (result.is_ok() && was_written.get()), "{result:?}");
                assert_eq!(home.text(CLIENT), THEIRS, "step {their_step}");
            } else {
                assert_eq!((result.unwrap(), std::env::consts::OS), (Outcome::Added, "windows"));
            }
        }
    }
}

#[test]
fn an_encrypted_file_gets_no_plain_backup() {
    let home = Home::with(CLIENT, JSON);
    let guards = Injector { encrypted: true, ..failing(|_| false) };
    assert!(matches!(add(&home, &guards), Err(Fault::Encrypted)));
    assert_eq!(home.find(""), [home.file(CLIENT)]);
}
