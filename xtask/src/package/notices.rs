//! The licences of everything that is linked in.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use controlfreak_testkit::{Platform, paths};

use super::dependencies::{Crate, Id};

const LICENCE_FILES: [&str; 6] =
    ["licen", "copying", "copyright", "notice", "unlicense", "authors"];

/// What each platform's files hold besides crates, and where its licence is.
const OTHER_PARTS: [(Platform, &str, &str); 3] = [
    (Platform::Windows, "the mingw-w64 runtime", "/usr/share/doc/mingw-w64-common/copyright"),
    (Platform::Windows, "NSIS, in the installer", "/usr/share/doc/nsis-common/copyright"),
    (
        Platform::X11,
        "the Open Sans font, copyright 2010-2011 Google Corporation",
        "crates/controlfreak-linux/assets/LICENSE-APACHE",
    ),
];

/// A list of the crates, then each distinct text once, with those that it belongs to.
pub(super) fn render(crates: &BTreeMap<Id, Crate>, platform: Platform) -> Result<String> {
    let mut notices =
        "ControlFreak contains Rust's standard library (MIT OR Apache-2.0) and these crates.\n\n"
            .to_owned();
    let mut texts = BTreeMap::<String, Vec<&str>>::new();
    for ((name, version), it) in crates.iter().filter(|(_, it)| it.checksum.is_some()) {
        let repository = it.repository.as_deref().unwrap_or_default();
        writeln!(notices, "{name} {version}: {}  {repository}", it.licence)?;
        let shipped = licence_texts(&it.folder)?;
        if shipped.is_empty() {
            let authors =
                if it.authors.is_empty() { "its authors" } else { &it.authors.join(", ") };
            writeln!(notices, "    Copyright {authors}, under that licence's standard text.")?;
        }
        for text in shipped {
            texts.entry(text).or_default().push(name);
        }
    }
    for (_, part, file) in OTHER_PARTS.into_iter().filter(|&(of, ..)| of == platform) {
        let text = fs::read_to_string(paths::workspace().join(file)).context(file)?;
        texts.entry(text).or_default().push(part);
    }
    for (text, owners) in texts {
        writeln!(notices, "\n{}\nFor {}:\n\n{text}", "=".repeat(80), owners.join(", "))?;
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.path().is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
            let text = fs::read(entry.path())?;
            texts.push(String::from_utf8_lossy(&text).trim().replace("\r\n", "\n"));
        }
    }
    Ok(texts)
}
