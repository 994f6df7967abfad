//! Whether one name from `--allow-app` or `--deny-app` means a given program.

use std::path::{Path, PathBuf};

use super::program::{Program, short_name, without_script_extension};
use crate::backend::Programs;

/// A name, with what is installed under it now.
pub(super) struct Rule {
    name: String,
    has_folder: bool,
    /// The real paths of what is installed.
    pub paths: Vec<PathBuf>,
    /// What those files hand over to.
    commands: Vec<Program>,
}

impl Rule {
    pub(super) fn resolve(given: &str, programs: &dyn Programs) -> Self {
        let (mut paths, mut commands) = (Vec::new(), Vec::new());
        for installed in programs.installed(given.trim()) {
            paths.push(installed.path);
            let started = installed.commands.into_iter();
            commands.extend(started.map(|launch| Program::started_by(launch, programs)));
        }
        Self { name: short_name(given), has_folder: given.contains(['/', '\\']), paths, commands }
    }

    /// Whether the system shows that `program` is the one named. Allowing takes this much.
    pub(super) fn names(&self, program: &Program) -> bool {
        // Many scripts are called `main.py`, so a script's folder counts where one is given.
        let is_script = program.scripts.iter().any(|it| it.names.contains(&self.name));
        program.name.as_ref() == Some(&self.name)
            || (is_script && !self.has_folder)
            || self.paths.iter().any(|path| runs_file(program, path))
            || program.launch.package_names.iter().any(|name| self.is_called(name))
            || self.commands.iter().any(|command| {
                // A launcher for `xterm -e htop` does not stand for every xterm.
                let mut operands = command.arguments().iter().filter(|word| !word.starts_with('-'));
                is_same_program(command, program)
                    && (command.interpreter.is_some()
                        || operands.all(|word| program.arguments().contains(word)))
            })
    }

    /// Whether `program` may be the one named. Denying takes only this much.
    pub(super) fn may_name(&self, program: &Program, claimed_names: &[String]) -> bool {
        let is_namesake = program.scripts.iter().any(|script| {
            script.names.contains(&self.name) && (script.path.is_none() || self.paths.is_empty())
        });
        let runs_unknown_script =
            program.interpreter.is_some() && program.launch.arguments.is_none();
        self.names(program)
            || is_namesake
            || (runs_unknown_script && without_script_extension(&self.name).is_some())
            || claimed_names.iter().any(|name| self.is_called(name))
            || self.commands.iter().any(|command| is_same_program(command, program))
    }

    /// Whether `id` is this name, or the name of a file that it links to.
    fn is_called(&self, id: &str) -> bool {
        let id = short_name(id);
        let linked = self.paths.iter().map(|path| short_name(&path.to_string_lossy()));
        let mut names = linked.chain([self.name.clone()]);
        names.any(|name| name == id || name.strip_suffix(".desktop") == Some(&id))
    }
}

fn runs_file(program: &Program, path: &Path) -> bool {
    let scripts = program.scripts.iter().map(|script| &script.path);
    scripts.chain([&program.launch.executable]).any(|file| file.as_deref() == Some(path))
}

/// An interpreter is the same program only while it runs the same script.
fn is_same_program(command: &Program, program: &Program) -> bool {
    if command.interpreter.is_some() {
        command.scripts.iter().any(|ours| program.scripts.iter().any(|it| it.is_same(ours)))
    } else {
        command.launch.executable.as_ref().is_some_and(|path| runs_file(program, path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Result;
    use crate::backend::{Installed, Integrity, Launch, Process, WindowFacts};

    /// A machine on which this command line is running, from `/home`.
    struct Machine(&'static str);

    fn launch(command: &str) -> Launch {
        let mut words = command.split(' ').map(str::to_owned);
        Launch {
            executable: words.next().map(PathBuf::from),
            arguments: Some(words.collect()).filter(|_| !command.ends_with('?')),
            directory: Some("/home".into()),
            package_names: Vec::new(),
        }
    }

    impl Programs for Machine {
        fn launch(&self, _: &Process) -> Launch {
            launch(self.0)
        }

        fn parent_launch(&self, _: &Process) -> Option<Launch> {
            Some(launch("/bin/dash /bin/starter"))
        }

        fn parent(&self, _: &Process) -> Option<Process> {
            None
        }

        fn claimed_names(&self, _: &WindowFacts) -> Result<Vec<String>> {
            Ok(Vec::new())
        }

        fn installed(&self, name: &str) -> Vec<Installed> {
            let (path, command) = match name {
                "wish" => ("/bin/wish8.6", None),
                "/home/main.py" => (name, None),
                "wrapper" => ("/bin/wrapper", Some("/bin/java -jar /opt/vault.jar")),
                "any-python" => ("/bin/any-python", Some("/bin/python3")),
                "monitor" => ("/share/monitor.desktop", Some("/bin/xterm -e htop")),
                _ => return Vec::new(),
            };
            vec![Installed { path: path.into(), commands: Vec::from_iter(command.map(launch)) }]
        }

        fn real_path(&self, path: &Path) -> Option<PathBuf> {
            Some(path.into())
        }
    }

    #[test]
    fn allowing_takes_proof_and_denying_takes_a_possibility() {
        let (both, neither, only_denied) = ((true, true), (false, false), (false, true));
        for (name, command, expected) in [
            ("wish", "/bin/wish8.6 diary.tcl", both),
            ("Diary", "/bin/wish8.6 diary.tcl", both),
            ("diary.tcl", "/bin/wish8.6 other.tcl diary.tcl", neither),
            ("diary.tcl", "/bin/editor diary.tcl", neither),
            ("/home/main.py", "/bin/python3 main.py", both),
            ("/home/main.py", "/bin/python3 /opt/main.py", neither),
            ("vault", "/bin/python3 -m vault.gui", both),
            ("vault", "/bin/electron /lib/vault/app.asar", both),
            ("wrapper", "/jdk/java -Xmx1g -jar /opt/vault.jar", both),
            ("wrapper", "/bin/java -jar /opt/notes.jar", neither),
            ("any-python", "/bin/python3 main.py", neither),
            ("starter", "/bin/yad", both),
            ("monitor", "/bin/xterm -e htop", both),
            ("monitor", "/bin/xterm", only_denied),
            ("org.example.Claimed.desktop", "/bin/editor", only_denied),
            ("vault.py", "/bin/python3 ?", only_denied),
            ("keepass", "/bin/python3 ?", neither),
        ] {
            let machine = Machine(command);
            let executable = command.split(' ').next().map(str::to_owned);
            let integrity = Integrity::NotApplicable;
            let process = Process { id: Some(7), started: Some(1), name: executable, integrity };
            let (rule, program) =
                (Rule::resolve(name, &machine), Program::running(&process, &machine));
            let claims = ["org.example.Claimed".to_owned()];
            let verdicts = (rule.names(&program), rule.may_name(&program, &claims));
            assert_eq!(verdicts, expected, "{name} for {command}");
        }
    }
}
