//! Finding a command on `PATH` or a desktop file by its id, and following it to the real program.

use std::path::{Path, PathBuf};
use std::{env, fs};

use controlfreak_core::backend::{Installed, Launch};

use super::wrapper;

/// The longest chain of wrappers that is followed, which also ends a cycle.
const MOST_WRAPPERS: usize = 4;

/// Clients often start a server with a shorter `PATH` than the user's.
const USUAL_FOLDERS: &[&str] =
    &["~/.local/bin", "~/bin", "/usr/local/bin", "/usr/bin", "/usr/games", "/snap/bin"];

/// Clients often leave `XDG_DATA_DIRS` out too.
const USUAL_DATA_FOLDERS: &[&str] = &[
    "~/.local/share",
    "~/.local/share/flatpak/exports/share",
    "/var/lib/flatpak/exports/share",
    "/var/lib/snapd/desktop",
    "/usr/local/share",
    "/usr/share",
];

pub(super) fn find(name: &str) -> Vec<Installed> {
    let mut files = commands_named(name);
    if !name.contains('/') {
        let file = format!("{}.desktop", name.strip_suffix(".desktop").unwrap_or(name));
        let folders = folders(&["XDG_DATA_HOME", "XDG_DATA_DIRS"], USUAL_DATA_FOLDERS);
        files.extend(folders.filter_map(|it| real_file(&it.join("applications").join(&file))));
    }
    let mut found: Vec<Installed> = Vec::new();
    for path in files {
        if found.iter().all(|known| known.path != path) {
            found.push(Installed { commands: handed_over_to(&path, MOST_WRAPPERS), path });
        }
    }
    found
}

/// The real paths of the files that `name` may start, the likeliest first.
fn commands_named(name: &str) -> Vec<PathBuf> {
    if name.contains('/') {
        return Vec::from_iter(fs::canonicalize(with_home(name)));
    }
    folders(&["PATH"], USUAL_FOLDERS).filter_map(|folder| real_file(&folder.join(name))).collect()
}

fn folders(variables: &[&str], usual: &[&str]) -> impl Iterator<Item = PathBuf> {
    let lists = variables.iter().filter_map(env::var_os);
    let listed = lists.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>());
    listed.chain(usual.iter().map(|folder| with_home(folder))).filter(|it| it.is_absolute())
}

fn with_home(path: &str) -> PathBuf {
    let in_home = path.strip_prefix("~/").zip(env::home_dir());
    in_home.map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

fn real_file(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().filter(|path| path.is_file())
}

/// The commands that a desktop file or a wrapper script runs, and those that they run in turn.
fn handed_over_to(file: &Path, wrappers_left: usize) -> Vec<Launch> {
    let commands = if file.extension().is_some_and(|extension| extension == "desktop") {
        Vec::from_iter(fs::read_to_string(file).ok().and_then(|entry| desktop_command(&entry)))
    } else {
        wrapper::commands(file)
    };
    let folder = file.parent().unwrap_or(file);
    let mut launches = Vec::new();
    for command in commands {
        let [program, arguments @ ..] = without_prefixes(&command) else { continue };
        let executable = if program.contains('/') {
            real_file(&folder.join(with_home(program)))
        } else {
            // A wrapper may have the name of the program that it wraps.
            commands_named(program).into_iter().find(|path| path != file)
        };
        let Some(executable) = executable else { continue };
        if wrappers_left > 0 {
            for mut inner in handed_over_to(&executable, wrappers_left - 1) {
                inner.arguments.get_or_insert_default().extend_from_slice(arguments);
                launches.push(inner);
            }
        }
        launches.push(Launch {
            executable: Some(executable),
            arguments: Some(arguments.to_vec()),
            directory: Some(folder.to_owned()),
            package_names: Vec::new(),
        });
    }
    launches
}

/// `command` from the program's name on, without the variables and commands that only prepare for it.
fn without_prefixes(mut command: &[String]) -> &[String] {
    loop {
        command = match command {
            [option, _value, rest @ ..] if ["-a", "-u", "-n"].contains(&option.as_str()) => rest,
            [word, rest @ ..] if word.starts_with('-') || word.contains('=') => rest,
            [word, rest @ ..]
                if ["exec", "env", "nice", "nohup", "setsid"]
                    .contains(&word.rsplit('/').next().unwrap_or(word)) =>
            {
                rest
            }
            _ => return command,
        };
    }
}

/// The `Exec` line of a desktop file, without placeholders such as `%U`.
fn desktop_command(entry: &str) -> Option<Vec<String>> {
    let mut words = shell_words::split(value_in(entry, "[Desktop Entry]", "Exec")?).ok()?;
    if let [_shell, option, code, ..] = &words[..]
        && option == "-c"
        && words[0].ends_with("sh")
    {
        words = shell_words::split(code.rsplit(['&', ';']).next()?).ok()?;
    }
    words.retain(|word| !word.starts_with('%'));
    Some(words)
}

/// The value of `key` under `heading`, in a file of the kind that desktop files are.
pub(super) fn value_in<'a>(text: &'a str, heading: &str, key: &str) -> Option<&'a str> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let group = lines.skip_while(|line| *line != heading).skip(1);
    let mut pairs =
        group.take_while(|line| !line.starts_with('[')).filter_map(|it| it.split_once('='));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_desktop_file_is_followed_through_a_wrapper_to_the_program() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = fs::canonicalize(temporary.path()).unwrap();
        let [entry, wrapper, program] =
            ["a.desktop", "my wrapper", "real"].map(|it| folder.join(it));
        let exec = format!("Exec = env A=1 \"{}\" new %U", wrapper.display());
        let text = format!("[Desktop Action x]\r\nExec=sh\r\n[Desktop Entry]\r\n{exec}\r\n");
        fs::write(&entry, text).unwrap();
        fs::write(&wrapper, "#!/bin/sh\nexec -a \"$0\" ./real --safe \"$@\"\n").unwrap();
        fs::write(&program, "").unwrap();

        let commands = find(entry.to_str().unwrap()).remove(0).commands;
        assert_eq!(commands[0].executable, Some(program));
        assert_eq!(commands[0].arguments, Some(vec!["--safe".into(), "new".into()]));
    }
}
