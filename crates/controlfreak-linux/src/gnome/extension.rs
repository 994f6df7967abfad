//! The extension: its files, and why it does not answer.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, io};

use controlfreak_core::Error;
use zbus::OwnedVariant;

use super::session_bus::{ask_bus, call};

/// The extension's name in GNOME.
pub(crate) const UUID: &str = "controlfreak@controlfreak.dev";

/// The `version` in its metadata. Raise both with any change to the messages, and with a fix that
/// users must not go without.
pub(super) const VERSION: u32 = 5;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../extension/", $name)))),*]
    };
}

/// The name and the text of each of its files. The shell looks for the last, so that is written last.
pub const FILES: &[(&str, &str)] = files![
    "app_controls.js",
    "arrange.js",
    "capabilities.js",
    "capture.js",
    "channel.js",
    "client.js",
    "control.js",
    "desktop.js",
    "devices.js",
    "drawing.js",
    "drops.js",
    "escape_key.js",
    "events.js",
    "extension.js",
    "geometry.js",
    "grabs.js",
    "input_watch.js",
    "keymap.js",
    "listener.js",
    "overlay.js",
    "picking.js",
    "previews.js",
    "refusal.js",
    "repaints.js",
    "shell_parts.js",
    "subscriptions.js",
    "waits.js",
    "window_events.js",
    "window_identity.js",
    "windows.js",
    "metadata.json",
];

const SHELL: &str = "org.gnome.Shell";
const EXTENSIONS: &str = "org.gnome.Shell.Extensions";

/// Values of the shell's `ExtensionState`.
const FAILED: f64 = 3.0;
const NOT_FOR_THIS_SHELL: f64 = 4.0;

/// Why the extension cannot be used.
pub(crate) enum Fault {
    NotListening,
    Unreachable(io::Error),
    Untrusted,
    Outdated,
    Lacks(Vec<String>),
}

/// The folder that it is installed in.
pub fn folder() -> Option<PathBuf> {
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let data = data.or_else(|| Some(env::home_dir()?.join(".local/share")))?;
    Some(data.join("gnome-shell/extensions").join(UUID))
}

/// Whether the session is GNOME Shell's. Other desktops name GNOME too, but only it has the service.
pub(crate) fn is_running() -> bool {
    let reply = ask_bus("NameHasOwner", SHELL);
    reply.and_then(|reply| reply.body().deserialize()).unwrap_or_else(|_| is_current_desktop())
}

/// Its `ExtensionState`, if the running shell knows it.
pub(crate) fn state() -> Option<f64> {
    let reply = call(SHELL, "/org/gnome/Shell", EXTENSIONS, "GetExtensionInfo", &UUID).ok()?;
    let known: HashMap<String, OwnedVariant> = reply.body().deserialize().ok()?;
    known.get("state")?.try_into().ok()
}

pub(crate) fn is_current_desktop() -> bool {
    env::var("XDG_CURRENT_DESKTOP").is_ok_and(|names| names.split(':').any(|name| name == "GNOME"))
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let (reason, message) = match fault {
            Fault::NotListening => why_not_listening(),
            Fault::Unreachable(cause) => return Self::platform("Reaching GNOME Shell", cause),
            Fault::Untrusted => (
                "sandboxed",
                "serves only the desktop's own user, outside any sandbox or container. Ask the user \
                 to start the client that way."
                    .into(),
            ),
            Fault::Outdated => (
                "extension_outdated",
                "is from another version of ControlFreak. Ask the user to run `controlfreak setup \
                 --gnome`, and to log out and in again."
                    .into(),
            ),
            Fault::Lacks(missing) => unsuitable(&format!("lacks {}", missing.join(" and "))),
        };
        Self::unsupported(format!("ControlFreak's GNOME Shell extension {message}"))
            .with("reason", reason)
    }
}

fn why_not_listening() -> (&'static str, String) {
    let is_installed = folder().is_some_and(|folder| folder.join("metadata.json").exists());
    let (reason, message) = match state() {
        Some(FAILED | NOT_FOR_THIS_SHELL) => return unsuitable("cannot run it"),
        Some(_) if is_installed => (
            "extension_disabled",
            "is switched off. Ask the user to run `controlfreak setup --gnome`, which switches it \
             on.",
        ),
        None if is_installed => (
            "extension_not_loaded",
            "is installed, but GNOME loads it only at login. Ask the user to log out and in again.",
        ),
        _ => (
            "extension_missing",
            "is not installed, and on Wayland nothing works without it. Ask the user to run \
             `controlfreak setup --gnome`, and to log out and in again.",
        ),
    };
    (reason, message.into())
}

fn unsuitable(what: &str) -> (&'static str, String) {
    let message = format!(
        "is for GNOME 46 to 51, and this shell {what}. Ask the user to update ControlFreak and run \
         `controlfreak setup --gnome`, or to start the server with --private-desktop --visible."
    );
    ("extension_unsupported", message)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::Value;

    use super::*;

    #[test]
    fn every_script_is_carried_and_the_metadata_agrees() {
        let source = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/extension")).unwrap();
        for path in source.map(|entry| entry.unwrap().path()) {
            let is_carried = FILES.iter().any(|(name, _)| path.ends_with(name));
            assert!(is_carried || path.extension().unwrap() != "js", "{}", path.display());
        }
        let metadata: Value = serde_json::from_str(FILES.last().unwrap().1).unwrap();
        assert_eq!((&metadata["uuid"], &metadata["version"]), (&UUID.into(), &VERSION.into()));
    }
}
