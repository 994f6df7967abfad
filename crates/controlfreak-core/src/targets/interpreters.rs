//! Finding, on an interpreter's command line, the program that it runs.

/// How one family of interpreters reads its options. All other options take no separate value.
pub(super) struct Interpreter {
    /// Its executables, in lower case and without a version or `.exe`.
    names: &'static [&'static str],
    /// Options whose value is the next word.
    with_value: &'static [&'static str],
    /// Options that give the code itself, so that a file after them is only a document.
    with_code: &'static [&'static str],
    /// Commands that may stand before the script.
    commands: &'static [&'static str],
}

/// What an interpreter was told to run.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Script<'a> {
    /// A script, a jar or a folder, as the command line spells it.
    File(&'a str),
    /// A Python module.
    Module(&'a str),
    /// A Java class, and the class path that it is in.
    Class(&'a str, &'a str),
}

const PLAIN: Interpreter =
    Interpreter { names: &[], with_value: &[], with_code: &[], commands: &[] };

const SHELLS: &[&str] = &["sh", "ash", "bash", "dash", "fish", "ksh", "zsh"];
const PYTHONS: &[&str] = &["python", "pythonw", "py", "pyw", "pypy", "platform-python"];
const JAVAS: &[&str] = &["java", "javaw"];
const POWERSHELLS: &[&str] = &["powershell", "pwsh"];
const CLASS_PATH_OPTIONS: &[&str] = &["-cp", "-classpath", "--class-path"];

/// Extensions that users leave out of a script's name.
pub(super) const SCRIPT_EXTENSIONS: &[&str] = &[
    "ahk", "asar", "cjs", "dll", "hta", "jar", "js", "lua", "mjs", "php", "pl", "ps1", "py", "pyc",
    "pyw", "pyz", "rb", "sh", "tcl", "tk", "vbs",
];

#[rustfmt::skip]
const INTERPRETERS: &[Interpreter] = &[
    Interpreter { names: PYTHONS, with_value: &["-W", "-X", "--check-hash-based-pycs"], ..PLAIN },
    Interpreter { names: SHELLS, with_value: &["-o", "-O", "--rcfile", "--init-file"], with_code: &["-c", "-s"], ..PLAIN },
    Interpreter {
        names: JAVAS,
        with_value: &[
            "-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path",
            "--add-modules", "--add-opens", "--add-exports", "--add-reads", "--limit-modules",
            "--patch-module", "--enable-native-access", "--source",
        ],
        ..PLAIN
    },
    Interpreter {
        names: &["node", "nodejs", "electron", "nw", "bun", "deno"],
        with_value: &["-r", "--require", "--import", "--loader", "-C", "--conditions", "--env-file", "--title"],
        with_code: &["-e", "--eval", "-p", "--print"],
        commands: &["run"],
    },
    Interpreter {
        names: &["wish", "tclsh", "tclkit"],
        with_value: &["-encoding", "-colormap", "-display", "-geometry", "-name", "-use", "-visual"],
        ..PLAIN
    },
    Interpreter {
        names: &["dotnet"],
        with_value: &["--depsfile", "--runtimeconfig", "--additionalprobingpath", "--additional-deps", "--fx-version", "--roll-forward"],
        commands: &["exec"],
        ..PLAIN
    },
    Interpreter { names: &["mono", "mono-sgen", "mono-boehm"], with_value: &["--config"], ..PLAIN },
    Interpreter { names: &["perl", "wperl", "ruby", "rubyw", "lua", "luajit"], with_value: &["-I", "-r", "-C"], with_code: &["-e", "-E"], ..PLAIN },
    Interpreter { names: &["gjs", "gjs-console"], with_value: &["-I", "--include-path"], with_code: &["-c", "--command"], ..PLAIN },
    Interpreter { names: &["php"], with_value: &["-c", "-d"], with_code: &["-r"], ..PLAIN },
    Interpreter { names: POWERSHELLS, ..PLAIN },
    Interpreter { names: &["wscript", "cscript", "mshta", "autohotkey", "autohotkeyu"], ..PLAIN },
];

impl Interpreter {
    /// The interpreter whose executable has this name, in lower case and without `.exe`.
    pub(super) fn named(executable: &str) -> Option<&'static Self> {
        let unversioned = executable.split(|c: char| c.is_ascii_digit()).next()?;
        let version = &executable[unversioned.len()..];
        // Tcl and Python mark a kind of build with one letter: `wish86t`, `python3.13t`.
        let is_version = version.chars().filter(|c| !c.is_ascii_digit() && *c != '.').count() <= 1;
        let name = unversioned.trim_end_matches('-');
        INTERPRETERS.iter().find(|known| is_version && known.names.contains(&name))
    }

    pub(super) fn is_shell(&self) -> bool {
        self.names == SHELLS
    }

    /// `None` if it runs code from the command line or from its input.
    pub(super) fn script<'a>(&self, arguments: &'a [String]) -> Option<Script<'a>> {
        let mut words = arguments.iter().map(String::as_str);
        if self.names == POWERSHELLS {
            return powershell_script(words);
        }
        let mut class_path = "";
        while let Some(word) = words.next() {
            if word == "-" || self.gives_code(word) {
                return None;
            }
            if self.with_value.contains(&word) {
                let value = words.next()?;
                if CLASS_PATH_OPTIONS.contains(&word) {
                    class_path = value;
                }
            } else if let Some(rest) = self.python_option(word) {
                let module = rest.strip_prefix('m')?;
                return Some(Script::Module(if module.is_empty() {
                    words.next()?
                } else {
                    module
                }));
            } else if self.names == JAVAS && word == "-jar" {
                return words.find(|word| !word.starts_with('-')).map(Script::File);
            } else if self.is_operand(word) {
                let is_class = self.names == JAVAS && word.rsplit('.').next() != Some("java");
                return Some(if is_class {
                    Script::Class(word, class_path)
                } else {
                    Script::File(word)
                });
            }
        }
        None
    }

    fn is_operand(&self, word: &str) -> bool {
        // `//` starts an option of Windows Script Host, and `@` a file of options for Java.
        !(word.starts_with(['-', '@']) || word.starts_with("//") || self.commands.contains(&word))
    }

    /// One-letter options may be run together, as in `sh -ec` and `perl -we`.
    fn gives_code(&self, word: &str) -> bool {
        let is_group = word.len() <= 4 && word.starts_with('-') && !word.starts_with("--");
        self.with_code.iter().any(|option| {
            word.split('=').next() == Some(option) || (is_group && word.contains(&option[1..]))
        })
    }

    /// `word` from its `c` or `m` on, if it is Python's `-c` or `-m`, as in `-um` and `-mvault`.
    fn python_option<'a>(&self, word: &'a str) -> Option<&'a str> {
        let letters = word.strip_prefix('-').filter(|_| self.names == PYTHONS)?;
        let rest = letters.trim_start_matches(|flag| "bBdEiIOPqsSuvx".contains(flag));
        rest.starts_with(['c', 'm']).then_some(rest)
    }
}

/// PowerShell takes its options in any case, and abbreviated.
fn powershell_script<'a>(words: impl Iterator<Item = &'a str>) -> Option<Script<'a>> {
    let is_command = |word: &str| word.len() > 1 && "-command".starts_with(&word.to_lowercase());
    let mut before_code = words.take_while(|word| !is_command(word));
    before_code.find(|word| word.to_lowercase().rsplit('.').next() == Some("ps1")).map(Script::File)
}

#[cfg(test)]
mod tests {
    use super::Script::{Class, File, Module};
    use super::*;

    #[test]
    fn the_script_is_told_from_options_and_documents() {
        for (command, expected) in [
            ("python3.11 -u -W ignore vault.py notes.py", Some(File("vault.py"))),
            ("pythonw -um vault.gui notes.py", Some(Module("vault.gui"))),
            ("python3 -mvault", Some(Module("vault"))),
            ("python3 -Bc pass notes.py", None),
            ("python3 - notes.py", None),
            ("wish8.6 -name notes diary.tcl", Some(File("diary.tcl"))),
            ("java -Xmx1g --add-opens a/b=c -jar vault.jar notes.jar", Some(File("vault.jar"))),
            ("javaw -cp vault.jar org.Vault -jar notes.jar", Some(Class("org.Vault", "vault.jar"))),
            ("node -r notes.js vault.js", Some(File("vault.js"))),
            ("node --eval=1 notes.js", None),
            ("electron25 --no-sandbox /opt/vault", Some(File("/opt/vault"))),
            ("dotnet exec --depsfile a.json vault.dll", Some(File("vault.dll"))),
            ("mono-sgen --debug KeePass.exe", Some(File("KeePass.exe"))),
            ("bash -ec true notes.sh", None),
            ("pwsh -ExecutionPolicy Bypass -File Vault.PS1", Some(File("Vault.PS1"))),
            ("powershell -c notepad notes.ps1", None),
            ("wscript //nologo vault.vbs", Some(File("vault.vbs"))),
        ] {
            let words: Vec<_> = command.split(' ').map(str::to_owned).collect();
            let interpreter = Interpreter::named(&words[0]).unwrap();
            assert_eq!(interpreter.script(&words[1..]), expected, "{command}");
        }
    }

    #[test]
    fn a_name_that_only_starts_like_an_interpreters_is_none() {
        for name in ["shotwell", "python3-editor", "nodepad", "7z"] {
            assert!(Interpreter::named(name).is_none(), "{name}");
        }
    }
}
