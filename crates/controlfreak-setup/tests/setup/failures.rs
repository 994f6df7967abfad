//! A failure, or another program's write, at each step of ours.

use std::cell::Cell;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use controlfreak_setup::{Client, Fault, FileGuards, NativeGuards, Outcome};

use crate::home::{Home, JSON, only};

const CLIENT: Client = Client::Cursor;

/// The real guards, with `before` called ahead of each step with its number.
struct Meddler<F> {
    before: F,
    steps: Cell<usize>,
    encrypted: bool,
}

impl<F: Fn(usize) -> io::Result<()>> Meddler<F> {
    fn new(before: F) -> Self {
        Self { before, steps: Cell::new(0), encrypted: false }
    }

    fn step(&self) -> io::Result<()> {
        (self.before)(self.steps.replace(self.steps.get() + 1))
    }
}

impl<F: Fn(usize) -> io::Result<()>> FileGuards for Meddler<F> {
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

    fn copy_permissions(&self, original: &File, copy: &File) -> io::Result<()> {
        self.step().and_then(|()| NativeGuards.copy_permissions(original, copy))
    }

    /// Fails as a full disk does: halfway.
    fn overwrite(&self, file: &File, contents: &[u8]) -> io::Result<()> {
        let step = self.step();
        let length = if step.is_ok() { contents.len() } else { contents.len() / 2 };
        NativeGuards.overwrite(file, &contents[..length]).and(step)
    }
}

fn failing(when: impl Fn(usize) -> bool) -> Meddler<impl Fn(usize) -> io::Result<()>> {
    Meddler::new(
        move |step| if when(step) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) },
    )
}

fn add(home: &Home, guards: &dyn FileGuards) -> Result<Outcome, Fault> {
    only(home.run(guards, |setup| setup.add(CLIENT))).result
}

/// Runs `attempt` for step 0, 1 and so on, until the step is past the last and it succeeds.
fn at_each_step(attempt: impl Fn(usize) -> bool) -> usize {
    (0..50).find(|&step| attempt(step)).unwrap()
}

fn assert_no_debris(home: &Home, original: &str) {
    assert!(home.find(".tmp").is_empty());
    for backup in home.find(".bak") {
        assert_eq!(fs::read_to_string(backup).unwrap(), original);
    }
}

#[test]
fn one_failure_while_adding_leaves_the_file_whole_and_claims_nothing() {
    let steps = at_each_step(|failing_step| {
        let home = Home::with(CLIENT, JSON);
        match add(&home, &failing(|step| step == failing_step)) {
            Ok(_) => return true,
            Err(Fault::NoReceipt(_)) => assert_eq!(home.add(CLIENT).unwrap(), Outcome::Unchanged),
            Err(_) => assert_eq!(home.text(CLIENT), JSON, "step {failing_step}"),
        }
        assert!(home.find("receipts").is_empty());
        assert_no_debris(&home, JSON);
        false
    });
    assert_eq!(steps, 10);
}

#[test]
fn a_new_file_appears_whole_or_not_at_all() {
    for failing_step in 0..2 {
        let home = Home::new();
        add(&home, &failing(|step| step == failing_step)).unwrap_err();
        assert!(home.find("").is_empty());
    }
}

#[test]
fn a_failed_rollback_names_a_backup_that_is_whole() {
    let named = Cell::new(0);
    at_each_step(|first| {
        let home = Home::with(CLIENT, JSON);
        match add(&home, &failing(|step| step >= first)) {
            Ok(_) => return true,
            Err(Fault::RollbackFailed { backup, .. }) => {
                assert_eq!(fs::read_to_string(backup).unwrap(), JSON);
                named.set(named.get() + 1);
            }
            Err(Fault::NoReceipt(_)) => {}
            Err(_) => assert_eq!(home.text(CLIENT), JSON),
        }
        false
    });
    assert_eq!(named.get(), 2);
}

#[test]
fn a_removal_that_failed_at_any_step_can_be_tried_again() {
    let steps = at_each_step(|failing_step| {
        let home = Home::with(CLIENT, JSON);
        let backup = only(home.run(&NativeGuards, |setup| setup.add(CLIENT))).backup;
        fs::remove_file(backup.unwrap()).unwrap();
        let installed = home.text(CLIENT);
        let guards = failing(|step| step == failing_step);
        let succeeded = only(home.run(&guards, |setup| setup.remove(CLIENT))).result.is_ok();
        if !succeeded {
            assert_eq!(home.text(CLIENT), installed);
            assert_eq!(home.remove(CLIENT).unwrap(), Outcome::Removed);
        }
        assert_eq!(home.text(CLIENT), JSON);
        assert_no_debris(&home, &installed);
        succeeded
    });
    assert_eq!(steps, 10);
}

#[test]
fn another_programs_save_is_never_lost() {
    const THEIRS: &str = "{\"theirs\": true}";
    for (original, last_step) in [(Some(JSON), 7), (None, 1)] {
        for their_step in 0..=last_step {
            let home = original.map_or_else(Home::new, |text| Home::with(CLIENT, text));
            let (file, theirs, saved) = (home.file(CLIENT), home.path("theirs"), Cell::new(false));
            fs::write(&theirs, THEIRS).unwrap();
            let guards = Meddler::new(|step| {
                saved
                    .set(saved.get() || (step == their_step && fs::rename(&theirs, &file).is_ok()));
                Ok(())
            });
            let result = add(&home, &guards);
            if saved.get() {
                assert!(matches!(result, Err(Fault::ChangedMeanwhile)), "{their_step}: {result:?}");
                assert_eq!(home.text(CLIENT), THEIRS);
            } else {
                assert_eq!((result.unwrap(), std::env::consts::OS), (Outcome::Added, "windows"));
            }
        }
    }
}

#[test]
fn an_encrypted_file_gets_no_plain_backup() {
    let home = Home::with(CLIENT, JSON);
    let guards = Meddler { encrypted: true, ..failing(|_| false) };
    assert!(matches!(add(&home, &guards), Err(Fault::Encrypted)));
    assert_eq!(home.find(""), [home.file(CLIENT)]);
}
