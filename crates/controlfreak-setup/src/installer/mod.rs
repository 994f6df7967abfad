//! The decisions of the Windows installer and uninstaller.
//!
//! The scripts in `packaging/windows` show pages and copy files. For each step they run a temporary
//! copy of the executable, which answers with an exit code and two UTF-16 files: `message.txt` for
//! the user and, from the first step, `plan.ini` for the pages.

mod answer;
mod switches;

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub use answer::Answer;
use answer::with_crlf;
use semver::Version;
pub use switches::Switches;

use crate::setup::is_same_path;
use crate::{CLIENT_FAILED, Client, Environment, FileGuards, Outcome, Report, Setup};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const EXECUTABLE: &str = "controlfreak.exe";
const RESULTS: &str = "setup-results.txt";
/// The first file that is installed, and one that no other program has.
const BILL_OF_MATERIALS: &str = "controlfreak.cdx.json";
/// Files that show that a folder belongs to another program, which installing there would damage.
/// `unins000.dat` stands for its uninstaller. `unins000.exe` would not do: our own has that name,
/// and is still there for a moment after an uninstall.
const CONFLICTING_FILES: [&str; 5] =
    ["README.md", "LICENSE.txt", "THIRD-PARTY-LICENSES.txt", RESULTS, "unins000.dat"];

/// Inno Setup's exit code for a setup that could not start.
const REFUSED: u8 = 1;
/// Inno Setup's exit code for a setup that started and cannot go on.
const BLOCKED: u8 = 7;

/// The installation that Windows lists under Installed apps.
#[derive(Debug)]
pub struct Installed {
    /// Its version.
    pub version: String,
    /// Its folder.
    pub directory: PathBuf,
}

/// One run of the installer or the uninstaller.
pub struct Installer<'a> {
    /// Says where the user's files are.
    pub environment: &'a Environment,
    /// The platform's protection for files.
    pub guards: &'a dyn FileGuards,
    /// Its command line.
    pub switches: Switches,
    /// Where ControlFreak is, or is to be.
    pub directory: &'a Path,
}

impl Installer<'_> {
    /// Decides whether to go on, and what the pages start with.
    pub fn begin(&self, installed: Option<Installed>) -> Answer {
        // An installation whose folder was deleted by hand has nothing left to protect.
        let installed = installed.filter(|it| holds_installation(&it.directory));
        let directory =
            installed.as_ref().map(|it| &it.directory).or(self.switches.directory.as_ref());
        let plan =
            self.plan(directory.map_or(self.directory, PathBuf::as_path), installed.is_some());
        let refusal = (self.switches.mistake.clone())
            .or(self.start_log().err().map(|cause| format!("The log cannot be written: {cause}.")))
            .or_else(|| self.refusal_to_replace(installed.as_ref()?));
        let answer = refusal.map_or_else(Answer::default, |refusal| Answer::new(REFUSED, refusal));
        Answer { plan: Some(plan), ..answer }
    }

    /// Says whether the files can be replaced or deleted now, and if not, what is in the way.
    pub fn check(&self, processes_using: impl Fn(&Path) -> Vec<(String, u32)>) -> Answer {
        if !self.directory.is_absolute() {
            let directory = self.directory.display();
            return Answer::new(
                BLOCKED,
                format!(r"{directory} is not a full path such as C:\Tools."),
            );
        }
        let taken = CONFLICTING_FILES.into_iter().find(|name| self.directory.join(name).exists());
        if let Some(name) = taken.filter(|_| !holds_installation(self.directory)) {
            let directory = self.directory.display();
            return Answer::new(
                BLOCKED,
                format!(
                    "{directory} holds a {name} that is not ControlFreak's. Choose another folder."
                ),
            );
        }
        let executable = self.directory.join(EXECUTABLE);
        // A running program refuses writers. A virus scanner that is only reading it does not.
        if File::options().write(true).open(&executable).is_ok() || !executable.exists() {
            return Answer::default();
        }
        Answer::new(BLOCKED, describe_blockers(&executable, &processes_using(&executable)))
    }

    /// Registers the installed executable with `clients`, and writes `setup-results.txt`.
    pub fn configure(&self, clients: &[Client]) -> Answer {
        let setup = self.setup();
        let reports: Vec<_> = clients.iter().flat_map(|&client| setup.add(client)).collect();
        let failed = reports.iter().any(|report| report.result.is_err());
        let advice = if failed {
            "Mend what failed and run Setup again, or give that client the path above by hand."
        } else if reports.is_empty() {
            "No client was selected. To add one, run Setup again or run: controlfreak.exe setup"
        } else {
            "Quit and reopen these clients."
        };
        let mut message = format!(
            "ControlFreak {VERSION} is installed:\n  {}\n\n{}{advice}",
            setup.executable.display(),
            paragraphs(&reports),
        );
        if let Err(cause) = fs::write(self.directory.join(RESULTS), with_crlf(&message)) {
            let _ = write!(message, "\n{RESULTS} could not be written: {cause}.");
        }
        Answer::new(if failed { CLIENT_FAILED } else { 0 }, message)
    }

    /// Removes the entries that start this installation. No result stops the uninstaller.
    pub fn clean_up(&self) -> Answer {
        let setup = self.setup();
        let reports: Vec<_> = Client::ALL.into_iter().flat_map(|it| setup.remove_own(it)).collect();
        let stays = |report: &Report| matches!(report.result, Err(_) | Ok(Outcome::Kept));
        let advice = if reports.iter().any(stays) {
            "An entry that stays names a program that is gone. Remove it by hand."
        } else if reports.is_empty() {
            "Setup had written no client entry."
        } else {
            "Quit and reopen these clients."
        };
        Answer::new(0, paragraphs(&reports) + advice)
    }

    /// Logs `answer`, and leaves it in `folder` for the script.
    pub fn deliver(&self, answer: &Answer, folder: &Path) -> io::Result<()> {
        answer.deliver(folder, self.switches.log.as_deref())
    }

    fn start_log(&self) -> io::Result<()> {
        let title = with_crlf(&format!("ControlFreak {VERSION} Setup"));
        self.switches.log.as_ref().map_or(Ok(()), |log| fs::write(log, title))
    }

    fn refusal_to_replace(&self, installed: &Installed) -> Option<String> {
        let Installed { version, directory } = installed;
        if !may_replace(version, VERSION) {
            return Some(format!(
                "ControlFreak {version} is installed, and Setup does not downgrade it to {VERSION}. \
                 Uninstall it first."
            ));
        }
        let wanted = self.switches.directory.as_ref()?;
        (!is_same_path(wanted, directory)).then(|| {
            format!(
                "ControlFreak is installed in {}. To move it, uninstall it first.",
                directory.display()
            )
        })
    }

    fn plan(&self, directory: &Path, is_upgrade: bool) -> String {
        let Switches { silent, suppress_messages, remove_config, ref clients, .. } = self.switches;
        let mut plan = format!(
            "[plan]\nsilent={}\nquiet={}\nupgrade={}\nremove_config={}\ndirectory={}\n",
            u8::from(silent),
            u8::from(silent && suppress_messages),
            u8::from(is_upgrade),
            u8::from(remove_config.unwrap_or(!silent)),
            directory.display(),
        );
        for (index, client) in Client::ALL.into_iter().enumerate() {
            let found = self.environment.has(client);
            let checked =
                clients.as_ref().map_or(found && !silent, |named| named.contains(&client));
            let (id, note) = (client.id(), if found { " (found)" } else { "" });
            let checked = u8::from(checked);
            let _ = writeln!(plan, "[{index}]\nid={id}\nlabel={client}{note}\nchecked={checked}");
        }
        plan
    }

    fn setup(&self) -> Setup<'_> {
        let Self { environment, guards, .. } = *self;
        Setup { environment, guards, executable: self.directory.join(EXECUTABLE), dry_run: false }
    }
}

/// Either file is enough, since an antivirus program may have removed the executable.
fn holds_installation(directory: &Path) -> bool {
    [EXECUTABLE, BILL_OF_MATERIALS].iter().any(|name| directory.join(name).exists())
}

/// An unreadable version is not replaced, since it might be newer.
fn may_replace(installed: &str, offered: &str) -> bool {
    match (Version::parse(installed), Version::parse(offered)) {
        (Ok(installed), Ok(offered)) => installed.cmp_precedence(&offered).is_le(),
        _ => false,
    }
}

fn describe_blockers(executable: &Path, processes: &[(String, u32)]) -> String {
    let mut message =
        format!("This file is in use, or cannot be changed:\n  {}\n\n", executable.display());
    if processes.is_empty() {
        return message
            + "Windows did not say which program uses it. Close the MCP clients that use this \
               installation, and check the folder's permissions.";
    }
    message += "Stop these processes, or disconnect the MCP clients that started them:";
    for (name, id) in processes {
        let _ = write!(message, "\n  {name} (PID {id})");
    }
    message
}

fn paragraphs(reports: &[Report]) -> String {
    reports.iter().map(|report| report.to_string() + "\n\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_or_a_newer_version_replaces_one() {
        let rising = ["0.9.0", "0.10.0-alpha.2", "0.10.0-alpha.10", "0.10.0-rc.1", "0.10.0"];
        for (low, installed) in rising.iter().enumerate() {
            for (high, offered) in rising.iter().enumerate() {
                assert_eq!(may_replace(installed, offered), low <= high, "{installed} {offered}");
            }
        }
        assert!(may_replace("1.0.0+9", "1.0.0+1"));
        assert!(!may_replace("unknown", "1.0.0"));
    }

    #[test]
    fn each_blocker_has_a_line_with_its_id() {
        let processes = [("ControlFreak".to_owned(), 41), ("ControlFreak".to_owned(), 42)];
        let message = describe_blockers(Path::new(EXECUTABLE), &processes);
        assert!(
            message.ends_with(":\n  ControlFreak (PID 41)\n  ControlFreak (PID 42)"),
            "{message}"
        );
    }
}
