//! The options that limit which applications the agent may see and use.

use controlfreak_core::engine::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Let the agent see and use only this program, script or application id (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = name)]
    allow_app: Vec<String>,

    /// Hide this program's windows from the agent, and send them no input (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = name)]
    deny_app: Vec<String>,
}

impl Options {
    pub(crate) fn added_to(&self, settings: Settings) -> Settings {
        Settings {
            allowed_apps: self.allow_app.clone(),
            denied_apps: self.deny_app.clone(),
            ..settings
        }
    }
}

/// A rule that can match no program would silently protect nothing.
fn name(name: &str) -> Result<String, &'static str> {
    let name = name.trim().trim_matches(['"', '\'']);
    if name.is_empty() || name.ends_with(['/', '\\']) || name.contains(['*', '?']) {
        return Err("give an executable's name, such as keepass.exe, a script's name or an \
                    application id, without wildcards");
    }
    Ok(name.to_owned())
}
