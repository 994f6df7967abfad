//! The installer's command line, which follows Inno Setup's.

use std::env;
use std::path::PathBuf;

use crate::Client;

const KNOWN: &str =
    "/VERYSILENT /SUPPRESSMSGBOXES /NORESTART /DIR= /CLIENTS= /LOG[=] /REMOVECONFIG=";

/// What the user asked for.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Switches {
    pub(super) silent: bool,
    pub(super) suppress_messages: bool,
    pub(super) directory: Option<PathBuf>,
    pub(super) clients: Option<Vec<Client>>,
    pub(super) log: Option<PathBuf>,
    pub(super) remove_config: Option<bool>,
    /// The error in the first bad switch. Later ones are still read: they say how to report it.
    pub(super) mistake: Option<String>,
}

impl Switches {
    /// Reads a whole command line, which starts with the program.
    pub fn parse(command_line: &str) -> Self {
        let mut switches = Self::default();
        for word in words(command_line).skip(1) {
            if let Err(mistake) = switches.apply(&word) {
                switches.mistake.get_or_insert(mistake);
            }
        }
        switches
    }

    fn apply(&mut self, word: &str) -> Result<(), String> {
        let (name, value) = word.split_once('=').map_or((word, None), |(n, v)| (n, Some(v)));
        match (name.to_ascii_uppercase().as_str(), value) {
            ("/VERYSILENT" | "/SILENT" | "/S", None) => self.silent = true,
            ("/SUPPRESSMSGBOXES", None) => self.suppress_messages = true,
            // Package managers pass these, and they ask for what happens anyway.
            ("/NORESTART" | "/SP-" | "/CURRENTUSER", None) => {}
            ("/DIR", Some("")) => return Err("/DIR= names no folder.".into()),
            ("/DIR", Some(path)) => {
                self.directory = Some(PathBuf::from(path).components().collect());
            }
            ("/CLIENTS", Some(list)) => {
                self.clients = Some(Client::parse_list(list).map_err(|error| format!("{error}."))?);
            }
            ("/LOG", Some(path)) => self.log = Some(path.into()),
            ("/LOG", None) => self.log = Some(env::temp_dir().join("ControlFreak-setup.log")),
            ("/REMOVECONFIG", Some(flag @ ("0" | "1"))) => self.remove_config = Some(flag == "1"),
            _ => return Err(format!("Setup does not understand {word}. It takes {KNOWN}")),
        }
        Ok(())
    }
}

/// Splits at whitespace outside quotes, and drops the quotes. A backslash escapes nothing, so
/// `/DIR="C:\a b\"` works.
fn words(command_line: &str) -> impl Iterator<Item = String> {
    let mut quoted = false;
    let ends_word = move |letter: char| {
        quoted ^= letter == '"';
        !quoted && letter.is_whitespace()
    };
    command_line.split(ends_word).filter(|word| !word.is_empty()).map(|word| word.replace('"', ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_may_be_quoted_either_way() {
        for spelling in [r#"/DIR="C:/O'Brien $x/工具/""#, r#""/dir=C:/O'Brien $x/工具""#] {
            let switches =
                Switches::parse(&format!(r#""C:\a b\setup.exe" {spelling} /verysilent"#));
            let directory = Some("C:/O'Brien $x/工具".into());
            assert_eq!(switches, Switches { directory, silent: true, ..Switches::default() });
        }
    }

    #[test]
    fn a_backslash_does_not_escape_a_quote() {
        assert!(Switches::parse(r#"setup /DIR="C:\Tools\" /VERYSILENT"#).silent);
    }

    #[test]
    fn a_mistake_does_not_hide_the_switches_after_it() {
        for mistaken in ["/CLIENT=codex", "/CLIENTS=codex,emacs", "/REMOVECONFIG=yes", r#"/DIR="""#]
        {
            let switches = Switches::parse(&format!("setup {mistaken} /SUPPRESSMSGBOXES"));
            assert!(switches.mistake.is_some() && switches.suppress_messages, "{mistaken}");
        }
    }
}
