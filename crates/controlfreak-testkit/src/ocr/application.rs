//! Real applications, whose accessibility trees say what their labels are.

use std::collections::BTreeSet;
use std::process::Stdio;

use controlfreak_core::text::{self, MatchMode, Query};
use serde_json::{Value, json};

use super::{Score, lines};
use crate::{Client, Desktop, Platform, poll};

/// The roles whose name is drawn on them, unless they show an icon.
const LABELLED: [&str; 11] = [
    "button", "cell", "checkbox", "group", "header", "link", "listitem", "menuitem", "radio",
    "tab", "text",
];

/// A program to read.
#[derive(Clone, Copy)]
pub struct Application {
    /// What to call it.
    pub name: &'static str,
    /// Where it runs.
    pub platform: Platform,
    program: &'static str,
    theme: &'static str,
    title: &'static str,
    /// The chord that opens a menu.
    menu: Option<&'static str>,
    /// A name that its tree has once it is ready to be read.
    landmark: &'static str,
    /// The names in its tree that are shown as icons, or not at all.
    unwritten: &'static [&'static str],
}

impl Application {
    /// GTK's showcase of controls.
    pub const GTK: Self = Self {
        name: "GTK widget factory, light",
        platform: Platform::X11,
        program: "gtk3-widget-factory",
        theme: "Adwaita",
        title: "widget-factory",
        menu: None,
        landmark: "Andrea",
        unwritten: &["Close", "Maximize", "Menu", "Minimize"],
    };
    /// The same in its dark theme.
    pub const DARK_GTK: Self =
        Self { name: "GTK widget factory, dark", theme: "Adwaita:dark", ..Self::GTK };
    /// Wine's Notepad.
    pub const NOTEPAD: Self = Self {
        name: "Wine's Notepad, File menu open",
        platform: Platform::Windows,
        program: "notepad",
        theme: "",
        title: "Notepad",
        menu: Some("alt+f"),
        landmark: "Page Setup...",
        unwritten: &[],
    };
    /// Wine's settings.
    pub const WINECFG: Self = Self {
        name: "winecfg, version list open",
        program: "winecfg",
        title: "Wine configuration",
        menu: Some("alt+w f4"),
        landmark: "Windows 7",
        ..Self::NOTEPAD
    };

    /// Starts it, and counts the distinct names in its tree that an exact search of the screen finds.
    #[track_caller]
    pub fn score(self, desktop: &Desktop, server: &Client) -> Score {
        let mut command = desktop.command(self.program);
        let child = command.env("GTK_THEME", self.theme).stderr(Stdio::null()).spawn();
        let mut child = child.expect("run `cargo xtask provision`");
        let window = || {
            let wanted =
                json!({"title_contains": self.title, "is_foreground": true, "timeout_ms": 30000});
            server.call("wait_for_window", wanted).ok()["window"]["id"].clone()
        };
        let names = |window: &Value| {
            let tree =
                server.call("read_window", json!({"window_id": window, "timeout_ms": 30000}));
            shown_names(
                tree["outline"].as_str().filter(|_| tree["source"] != "ocr").unwrap_or_default(),
            )
        };
        let id = poll(|| Some(window()).filter(|id| !names(id).is_empty())).expect("its tree");
        for chord in self.menu.into_iter().flat_map(str::split_whitespace) {
            server
                .call(
                    "press_keys",
                    json!({"target_ref": id, "keys": [chord], "allow_popups": true}),
                )
                .ok();
        }
        let names = poll(|| Some(names(&id)).filter(|it| it.contains(self.landmark)))
            .unwrap_or_else(|| panic!("{} is not among {:?}", self.landmark, names(&id)));
        server.call("wait_for_text", json!({"query": self.landmark, "timeout_ms": 30000})).ok();
        let lines = lines(&server.call("read_text_in_region", json!({})).ok());
        if std::env::var("SHOT").is_ok() {
            // KNOB
            std::fs::write(
                format!("/tmp/ocrw/app-{}.png", self.program),
                server.call("capture_display", json!({"native": true})).image_file().unwrap(),
            )
            .unwrap(); // KNOB
            std::fs::write(
                format!("/tmp/ocrw/app-{}.txt", self.program),
                server
                    .call("read_window", json!({"window_id": id}))
                    .body
                    .to_string()
                    .replace("\\n", "\n"),
            )
            .unwrap(); // KNOB
        } // KNOB
        server.call("end_control_session", json!({})).ok();
        _ = child.kill().and_then(|()| child.wait());

        let mut score = Score::default();
        for name in names.iter().filter(|name| !self.unwritten.contains(&name.as_str())) {
            let query = Query::new(name, false, MatchMode::Exact, false).expect("a name");
            let is_found = text::find(&lines, &query).tier.is_some();
            score.exact.add(is_found);
            score.faults.extend((!is_found).then(|| format!("{name:?} was not found")));
        }
        score
    }
}

fn shown_names(outline: &str) -> BTreeSet<String> {
    let name = |line: &str| {
        let (role, rest) = line.trim_start().split_once(' ')?;
        let mut quoted = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let name = quoted.next()?.ok()?;
        let is_hidden = rest[quoted.byte_offset()..].split(' ').any(|state| state == "hidden");
        (LABELLED.contains(&role) && !is_hidden).then_some(name)
    };
    outline.lines().filter_map(name).collect()
}
