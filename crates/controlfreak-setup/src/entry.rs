//! The entry that tells a client how to start ControlFreak.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::{Client, Environment, Fault};

/// The entry's name in every client.
pub(crate) const NAME: &str = "controlfreak";

/// The settings, besides the command, that an entry needs in order to work well.
pub(crate) const NEEDED_SETTINGS: [&str; 4] = ["env", "env_vars", "exposure", "lifecycle"];

const SCRIPT_EXTENSIONS: [&str; 6] = ["bat", "cmd", "js", "ps1", "py", "sh"];

const OWN_VARIABLES: &[&str] = &[
    "CONTROLFREAK_GLOW_HOLD_MS",
    "CONTROLFREAK_GLOW_MAX_HOLD_MS",
    "CONTROLFREAK_GLOW_ERROR_LOG",
    "CONTROLFREAK_OCR_MODELS",
];

/// What the server needs to find the desktop, its session and the OCR models. None holds a secret.
const DESKTOP_VARIABLES: &[&str] = if cfg!(windows) {
    &[]
} else {
    &[
        "DISPLAY",
        "XAUTHORITY",
        "WAYLAND_DISPLAY",
        "DBUS_SESSION_BUS_ADDRESS",
        "XDG_SESSION_TYPE",
        "XDG_RUNTIME_DIR",
        "XDG_DATA_HOME",
    ]
};

/// The entry that setup writes where there is none.
pub(crate) fn generate(
    client: Client,
    executable: &str,
    environment: &Environment,
) -> Result<Value, Fault> {
    if let Some(placeholder) = placeholder_in(executable, client, environment) {
        return Err(Fault::PathWouldExpand(placeholder));
    }
    let mut entry = match client {
        Client::Codex => {
            let names = [DESKTOP_VARIABLES, OWN_VARIABLES].concat();
            json!({ "command": executable, "env_vars": names })
        }
        Client::OpenCode => json!({ "type": "local", "command": [executable], "enabled": true }),
        Client::ClaudeCode | Client::VsCode => {
            json!({ "type": "stdio", "command": executable, "args": [] })
        }
        // With any other exposure, Pi shows its model neither the tools nor their images.
        Client::Pi => json!({ "command": executable, "args": [], "exposure": "direct" }),
        Client::ClaudeDesktop | Client::Cursor | Client::Gemini => {
            json!({ "command": executable, "args": [] })
        }
    };
    if client == Client::Pi && environment.has_pi_adapter() {
        // The adapter would restart an idle server, which forgets references and a user's stop.
        entry["lifecycle"] = "lazy-keep-alive".into();
    }
    let passed = passed_variables(client, environment);
    if !passed.is_empty() {
        entry["env"] = passed.into();
    }
    Ok(entry)
}

/// The `env` of an entry: the variables that are set now and that `client` would hide from the
/// server. Values change between logins, so a client that can expand a reference gets one.
fn passed_variables(client: Client, environment: &Environment) -> Map<String, Value> {
    let pass = |&name: &&str| {
        let value = environment.get(name)?.to_str()?;
        let passed = match client {
            Client::ClaudeDesktop => value.to_owned(),
            Client::Cursor => format!("${{env:{name}}}"),
            // Gemini CLI withholds only what sounds like a credential.
            Client::Gemini if name == "XAUTHORITY" => format!("${name}"),
            _ => return None,
        };
        Some((name.to_owned(), passed.into()))
    };
    DESKTOP_VARIABLES.iter().chain(OWN_VARIABLES).filter_map(pass).collect()
}

/// The start of a part of `path` that `client` would expand as a variable. None can escape it.
fn placeholder_in(path: &str, client: Client, environment: &Environment) -> Option<String> {
    let openers: &[&str] = match client {
        Client::Codex => &[],
        Client::OpenCode => &["{env:", "{file:"],
        _ => &["${"],
    };
    if let Some(&opener) = openers.iter().find(|&opener| path.contains(opener)) {
        return Some(opener.to_owned());
    }
    let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let mut names = path.split('$').skip(1).filter_map(|rest| rest.split(ends_name).next());
    let set = names.find(|name| client == Client::Gemini && environment.get(name).is_some())?;
    Some(format!("${set}"))
}

/// The program that `entry` starts.
pub(crate) fn program(entry: &Value) -> Option<&str> {
    let command = &entry["command"];
    command.get(0).unwrap_or(command).as_str()
}

/// Whether `entry` goes through a URL, a script or a launcher such as `ssh`. Pointing that at this
/// executable would break it, or move the agent from another desktop to the user's own.
pub(crate) fn is_foreign(entry: &Value) -> bool {
    let is_remote = ["url", "httpUrl", "serverUrl"].iter().any(|key| entry.get(key).is_some());
    let file_name = program(entry).and_then(|path| path.rsplit(['/', '\\']).next());
    let is_ours = file_name.is_some_and(|name| name.to_ascii_lowercase().starts_with(NAME));
    let arguments = match &entry["command"] {
        Value::Array(line) => line.get(1..),
        _ => entry["args"].as_array().map(Vec::as_slice),
    };
    let arguments: Vec<_> = arguments.into_iter().flatten().filter_map(Value::as_str).collect();
    let launches = arguments.first().is_some_and(|first| !first.starts_with("--"))
        || arguments.iter().any(|argument| argument.to_ascii_lowercase().contains(NAME));
    is_remote || program(entry).map(Path::new).is_some_and(is_script) || (!is_ours && launches)
}

fn is_script(program: &Path) -> bool {
    let extension = program.extension().unwrap_or_default();
    let mut start = [0; 2];
    SCRIPT_EXTENSIONS.iter().any(|script| extension.eq_ignore_ascii_case(script))
        || (program.is_file()
            && File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"#!")
}

/// Whether the user has switched `entry` off.
pub(crate) fn is_disabled(entry: &Value) -> bool {
    entry["enabled"] == false || entry["disabled"] == true
}

/// The user's `existing` entry with the program of `generated`, and whatever else of it is missing.
/// A variable that still has the value that setup gave it `earlier` is brought up to date.
pub(crate) fn merge(existing: &Value, generated: &Value, earlier: Option<&Value>) -> Value {
    let mut merged = existing.clone();
    for (key, wanted) in generated.as_object().into_iter().flatten() {
        match (key.as_str(), &mut merged[key], wanted) {
            ("command", Value::Array(line), Value::Array(program)) if !line.is_empty() => {
                line[0].clone_from(&program[0]);
            }
            ("command", current, _) | (_, current @ Value::Null, _) => current.clone_from(wanted),
            (_, Value::Array(current), Value::Array(wanted)) => {
                let missing: Vec<_> =
                    wanted.iter().filter(|name| !current.contains(name)).collect();
                current.extend(missing.into_iter().cloned());
            }
            (_, Value::Object(current), Value::Object(wanted)) => {
                for (name, value) in wanted {
                    let given = earlier.and_then(|earlier| earlier[key].get(name));
                    if current.get(name).is_none_or(|current| Some(current) == given) {
                        current.insert(name.clone(), value.clone());
                    }
                }
            }
            _ => {}
        }
    }
    merged
}
