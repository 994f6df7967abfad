//! The entry that tells a client how to start ControlFreak.

use serde_json::{Map, Value, json};

use crate::{Client, Environment, Fault};

/// The entry's name in every client.
pub(crate) const NAME: &str = "controlfreak";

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

/// The entry that set-up writes where there is none.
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
        // Left to idle, Pi would restart the server, which forgets references and a user's stop.
        Client::Pi => json!({ "command": executable, "args": [], "lifecycle": "lazy-keep-alive" }),
        Client::ClaudeDesktop | Client::Cursor | Client::Gemini => {
            json!({ "command": executable, "args": [] })
        }
    };
    let passed = passed_variables(client, environment);
    if !passed.is_empty() {
        entry["env"] = passed.into();
    }
    Ok(entry)
}

/// The variables that are set now and that `client` would keep from the server: by reference where
/// it can expand one, since the values change from login to login.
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

/// The start of something in `path` that `client` would replace. No client has an escape for it.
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

/// Whether `entry` goes through a URL or a launcher such as `ssh`. Pointing that at this executable
/// would break it, or move the agent from another desktop to the user's own.
pub(crate) fn is_foreign(entry: &Value) -> bool {
    let is_remote = ["url", "httpUrl", "serverUrl"].iter().any(|key| entry.get(key).is_some());
    let file_name = program(entry).and_then(|path| path.rsplit(['/', '\\']).next());
    let is_ours = file_name.is_some_and(|name| name.to_ascii_lowercase().starts_with(NAME));
    let first_argument = entry["command"].get(1).or(entry["args"].get(0)).and_then(Value::as_str);
    let arguments = entry["command"].as_array().or(entry["args"].as_array());
    let names_us = |argument: &Value| {
        let argument = argument.as_str().unwrap_or_default().to_ascii_lowercase();
        argument.trim_end_matches(".exe").ends_with(NAME)
    };
    let launches = first_argument.is_some_and(|argument| !argument.starts_with("--"))
        || arguments.is_some_and(|arguments| arguments.iter().any(names_us));
    is_remote || (!is_ours && launches)
}

/// The user's `existing` entry with the program of `generated`, and whatever else of it is missing.
pub(crate) fn merge(existing: &Value, generated: &Value) -> Value {
    let mut merged = existing.clone();
    for (key, wanted) in generated.as_object().into_iter().flatten() {
        match (key.as_str(), &mut merged[key], wanted) {
            ("command", Value::Array(line), Value::Array(program)) if !line.is_empty() => {
                line[0].clone_from(&program[0]);
            }
            ("command", held, _) | (_, held @ Value::Null, _) => held.clone_from(wanted),
            (_, Value::Array(held), Value::Array(wanted)) => {
                let missing: Vec<_> = wanted.iter().filter(|name| !held.contains(name)).collect();
                held.extend(missing.into_iter().cloned());
            }
            (_, Value::Object(held), Value::Object(wanted)) => {
                for (name, value) in wanted {
                    held.entry(name).or_insert_with(|| value.clone());
                }
            }
            _ => {}
        }
    }
    merged
}
