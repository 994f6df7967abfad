//! The names by which a user knows a program.

use std::path::{Path, PathBuf};

use super::interpreters::{Interpreter, SCRIPT_EXTENSIONS, Script};
use crate::backend::{Launch, Process, Programs};

/// Files whose name says nothing, so that the application is known by their folder.
const ENTRY_POINTS: &[&str] = &["app.asar", "__main__.py"];

/// A program that is running, or that a launcher would run. Every name is a [`short_name`].
pub(super) struct Program {
    /// The executable's name.
    pub name: Option<String>,
    pub launch: Launch,
    pub interpreter: Option<&'static Interpreter>,
    /// What it runs as an interpreter, and then the shell script that started it.
    pub scripts: Vec<KnownScript>,
}

/// A script, jar, module or class.
pub(super) struct KnownScript {
    /// Its full name first.
    pub names: Vec<String>,
    /// The real path, if it is a file that can be found.
    pub path: Option<PathBuf>,
}

impl Program {
    pub(super) fn running(process: &Process, programs: &dyn Programs) -> Self {
        let mut program = Self::new(process.name.as_deref(), programs.launch(process), programs);
        let parent = programs.parent_launch(process).map(|it| Self::started_by(it, programs));
        if let Some(shell) = parent.filter(|it| it.interpreter.is_some_and(Interpreter::is_shell)) {
            program.scripts.extend(shell.scripts);
        }
        program
    }

    pub(super) fn started_by(launch: Launch, programs: &dyn Programs) -> Self {
        let name = launch.executable.as_ref().map(|path| path.to_string_lossy().into_owned());
        Self::new(name.as_deref(), launch, programs)
    }

    fn new(executable: Option<&str>, launch: Launch, programs: &dyn Programs) -> Self {
        let name = executable.map(short_name);
        let interpreter = name.as_deref().and_then(Interpreter::named);
        let script = interpreter.and_then(|it| it.script(launch.arguments.as_deref()?));
        let script = script.map(|it| KnownScript::new(&it, launch.directory.as_deref(), programs));
        Self { name, launch, interpreter, scripts: Vec::from_iter(script) }
    }

    pub(super) fn arguments(&self) -> &[String] {
        self.launch.arguments.as_deref().unwrap_or_default()
    }
}

impl KnownScript {
    fn new(script: &Script<'_>, directory: Option<&Path>, programs: &dyn Programs) -> Self {
        match *script {
            Script::File(file) => Self::file(file, directory, programs),
            Script::Module(module) => {
                let package = module.split('.').next().unwrap_or(module);
                Self { names: vec![module.to_lowercase(), package.to_lowercase()], path: None }
            }
            Script::Class(class, class_path) => {
                // A Java module's class is written `module/class`.
                let mut names: Vec<_> = class.rsplit('/').map(str::to_lowercase).collect();
                // Of several jars, any may be a library that other programs use too.
                let is_one_jar = class_path.to_lowercase().matches(".jar").count() == 1;
                let jar = is_one_jar.then(|| Self::file(class_path, directory, programs));
                names.extend(jar.iter().flat_map(|jar| jar.names.clone()));
                Self { names, path: jar.and_then(|jar| jar.path) }
            }
        }
    }

    fn file(file: &str, directory: Option<&Path>, programs: &dyn Programs) -> Self {
        let given = directory.map_or_else(|| file.into(), |directory| directory.join(file));
        let path = given.has_root().then(|| programs.real_path(&given)).flatten();
        let real = path.as_ref().map(|path| path.to_string_lossy());
        let mut names = Vec::new();
        for spelling in [file].into_iter().chain(real.as_deref()) {
            let name = short_name(spelling);
            let folder = spelling.rsplit(['/', '\\']).nth(1).map(short_name);
            let folder = folder.filter(|_| ENTRY_POINTS.contains(&name.as_str()));
            let bare = without_script_extension(&name).map(str::to_owned);
            names.extend([name].into_iter().chain(bare).chain(folder));
        }
        Self { names, path }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (&self.path, &other.path) {
            (None, None) => self.names.first() == other.names.first(),
            (ours, theirs) => ours == theirs,
        }
    }
}

/// `name` in lower case, without its folder or an extension that only says how it is started.
pub(super) fn short_name(name: &str) -> String {
    let file = name.trim().rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let bare = [".exe", ".appimage"].into_iter().find_map(|ending| file.strip_suffix(ending));
    bare.unwrap_or(&file).to_owned()
}

/// `None` if `name` does not end as a script's does.
pub(super) fn without_script_extension(name: &str) -> Option<&str> {
    let (bare, extension) = name.rsplit_once('.')?;
    SCRIPT_EXTENSIONS.contains(&extension).then_some(bare)
}
