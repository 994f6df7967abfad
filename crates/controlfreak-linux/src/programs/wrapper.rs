//! Reading which program a shell script hands over to. The script is never run.
//!
//! After `exec`, nothing in the process says which script started it. This follows plain variables
//! and the usual ways in which a script finds its own folder, and takes every branch.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// A longer script is read only this far.
const MOST_BYTES: u64 = 64 << 10;
/// A longer value is dropped, since a script can double one on each line.
const LONGEST_VALUE: usize = 4096;
/// Words that may stand before a command.
const KEYWORDS: &[&str] = &["then", "else", "do", "{", "export", "readonly", "local"];

/// The commands that `script` runs with `exec`, or passes its arguments to. None for any other file.
pub(super) fn commands(script: &Path) -> Vec<Vec<String>> {
    let mut bytes = Vec::new();
    let file = script.is_file().then(|| File::open(script).ok()).flatten();
    if file.is_none_or(|file| file.take(MOST_BYTES).read_to_end(&mut bytes).is_err()) {
        return Vec::new();
    }
    commands_in(&String::from_utf8_lossy(&bytes), &script.to_string_lossy())
}

fn commands_in(text: &str, path: &str) -> Vec<Vec<String>> {
    let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    if !interpreter.is_some_and(|line| line.split_whitespace().any(|word| word.ends_with("sh"))) {
        return Vec::new();
    }
    let own = ["0", "BASH_SOURCE", "BASH_SOURCE[0]"].map(|name| (name.to_owned(), path.to_owned()));
    let mut variables = Variables(HashMap::from(own));
    let mut commands = Vec::new();
    for line in text.replace("\\\n", " ").lines().filter(|it| !it.trim_start().starts_with('#')) {
        for statement in statements(line) {
            let Ok(mut words) = shell_words::split(&variables.expand(statement)) else { continue };
            let is_syntax =
                |word: &&String| KEYWORDS.contains(&word.as_str()) || word.ends_with(')');
            words.drain(..words.iter().take_while(is_syntax).count());
            words.truncate(words.iter().take_while(|word| !word.contains(['<', '>'])).count());
            if let [assignment] = &words[..]
                && let Some((name, value)) = assignment.split_once('=')
            {
                variables.set(name, value);
            } else if words.iter().find(|word| !word.contains('=')).is_some_and(|it| it == "exec")
                || (statement.contains("\"$@\"") && !statement.contains("$("))
            {
                commands.push(words);
            }
        }
    }
    commands
}

/// The parts of `line` between `;`, `&` and `|`, apart from those in parentheses or quotes.
fn statements(line: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0_u32, false);
    line.split(move |character| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '"' | '`' if depth == 0 => is_quoted = !is_quoted,
            _ => {}
        }
        depth == 0 && !is_quoted && matches!(character, ';' | '&' | '|')
    })
}

struct Variables(HashMap<String, String>);

impl Variables {
    fn set(&mut self, name: &str, value: &str) {
        if !value.is_empty() && value.len() <= LONGEST_VALUE {
            self.0.insert(name.to_owned(), value.to_owned());
        }
    }

    /// `text` with its variables and substitutions filled in. An unknown one is empty.
    fn expand(&self, text: &str) -> String {
        let mut text = text.replace("\"$@\"", "");
        // From the right, so that an inner substitution is done before the one around it.
        let mut end = text.len();
        while let Some(start) = text[..end].rfind('$') {
            let rest = &text[start + 1..];
            let enclosed = |closer| rest[1..].split_once(closer).map(|(inside, _)| inside);
            let (length, value) = match rest.chars().next() {
                Some('(') => enclosed(')').map_or((0, None), |it| (it.len() + 2, output_of(it))),
                Some('{') => enclosed('}').map_or((0, None), |it| (it.len() + 2, self.value(it))),
                Some('@' | '*') => (1, None),
                _ => {
                    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
                    let name = rest.split(|c| !is_name(c)).next().unwrap_or_default();
                    (name.len(), self.value(name))
                }
            };
            text.replace_range(start..=start + length, &value.unwrap_or_default());
            end = start;
        }
        let parts = text.split('`').enumerate();
        parts
            .filter_map(|(nth, it)| if nth % 2 == 0 { Some(it.into()) } else { output_of(it) })
            .collect()
    }

    /// The value of `NAME`, `NAME:-default` or `NAME%/*`.
    fn value(&self, expression: &str) -> Option<String> {
        if let Some(name) = expression.strip_suffix("%/*") {
            return Some(self.0.get(name)?.rsplit_once('/')?.0.to_owned());
        }
        let (name, default) = expression.split_once(":-").unwrap_or((expression, ""));
        let known = self.0.get(name).cloned().or_else(|| std::env::var(name).ok());
        Some(known.unwrap_or_else(|| default.to_owned()))
    }
}

/// What one of the commands that work on paths would print.
fn output_of(command: &str) -> Option<String> {
    let words = shell_words::split(statements(command).next()?).ok()?;
    let operand = words.iter().skip(1).find(|word| !word.starts_with('-'))?;
    let path = Path::new(operand);
    let output = match words[0].as_str() {
        "dirname" => path.parent()?.to_owned(),
        "basename" => path.file_name()?.into(),
        "readlink" | "realpath" => fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
        // `cd` is followed by `pwd`, and the others name a command that is looked up later.
        "cd" | "which" | "command" => path.to_owned(),
        _ => return None,
    };
    Some(output.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_wrappers_give_their_program() {
        for (body, expected) in [
            ("LIB=/lib/v\nNAME=real\nexec $LIB/${NAME} $UNSET_FLAGS \"$@\"", "exec /lib/v/real"),
            (
                "HERE=\"$(dirname \"$(readlink -f \"$0\")\")\"\nexec \"$HERE/real\"",
                "exec /opt/v/real",
            ),
            ("D=$(cd \"$(dirname \"$0\")\" && pwd); exec \"$D/real\" 2>&1", "exec /opt/v/real"),
            ("export D=\"`dirname \"$0\"`\"\n\"$D/real\" \"$@\"", "/opt/v/real"),
            ("# exec old\nif true; then exec \\\n ${0%/*}/real; fi", "exec /opt/v/real"),
            ("cd /x && A=1 exec ${UNSET_JAVA:-java} -jar v.jar", "A=1 exec java -jar v.jar"),
        ] {
            let commands = commands_in(&format!("#!/usr/bin/env bash\n{body}\n"), "/opt/v/run");
            assert_eq!(commands.concat().join(" "), expected, "{body}");
        }
    }

    #[test]
    fn only_a_shell_script_is_read() {
        assert!(commands_in("#!/usr/bin/python3\nexec code\n", "/opt/v/run").is_empty());
    }
}
