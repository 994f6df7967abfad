//! The Windows installer and uninstaller.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::user::{CODEX, Ran, User};
use crate::prelude::*;

scenarios!(windows:
    an_installation_serves_upgrades_and_leaves_cleanly,
    the_wizard_follows_its_checkboxes,
    the_installer_refuses_what_it_must,
    uninstalling_goes_on_whatever_the_entries_are_like,
);

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SETTINGS_ENTRY: &str =
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\ControlFreak";
const UNATTENDED: [&str; 4] = ["/VERYSILENT", "/SUPPRESSMSGBOXES", "/NORESTART", "/LOG=setup.log"];
const FOLDER: &str = "Control Freak";

/// An installer of the debug build, and a user to run it.
struct Machine<'a> {
    user: User<'a>,
    installer: PathBuf,
}

impl<'a> Machine<'a> {
    fn new(desktop: &'a Desktop) -> Self {
        let payload = desktop.folder().join("payload");
        fs::create_dir(&payload).expect("a folder");
        let server = build::server(Platform::Windows).expect("the server");
        let mut strip = Command::new("x86_64-w64-mingw32-strip");
        Ran::of(strip.arg(server).arg("-o").arg(payload.join("controlfreak.exe"))).with(0, "");
        for name in
            ["README.md", "LICENSE.txt", "THIRD-PARTY-LICENSES.txt", "controlfreak.cdx.json"]
        {
            fs::write(payload.join(name), name).expect("a document");
        }
        let installer = desktop.folder().join(format!("ControlFreak-{VERSION}.exe"));
        Ran::of(&mut build::installer(&payload, VERSION, &installer, false)).with(0, "");
        Self { user: User::new(desktop), installer }
    }

    /// The switch that installs in `name`, in the user's home.
    fn directory(&self, name: &str) -> String {
        format!("/DIR={}", self.user.desktop.path(&self.user.file(name)).display())
    }

    /// Runs `program` unattended. What it said is its log.
    fn unattended(&self, program: &std::path::Path, switches: &[&str]) -> Ran {
        let log = self.user.desktop.folder().join("setup.log");
        fs::write(&log, "").expect("a log");
        let code = Ran::of(self.user.command(program).args(UNATTENDED).args(switches)).code;
        Ran { code, said: fs::read_to_string(log).expect("the log") }
    }

    fn install(&self, switches: &[&str]) -> Ran {
        self.unattended(&self.installer, switches)
    }

    fn uninstall(&self, switches: &[&str]) -> Ran {
        self.unattended(&self.user.file(FOLDER).join("unins000.exe"), switches)
    }

    fn registry(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.user.command("reg").args(arguments))
    }

    fn pretend_version(&self, version: &str) {
        self.registry(&["add", SETTINGS_ENTRY, "/f", "/v", "DisplayVersion", "/d", version])
            .with(0, "");
    }

    fn serve(&self) -> Client {
        let mut server = self.user.desktop.serve(self.user.claude_command().as_ref());
        Client::start(&mut server, ClientOptions::default()).expect("the installed server")
    }

    #[track_caller]
    fn assert_uninstalled(&self) {
        self.registry(&["query", SETTINGS_ENTRY]).with(1, "");
        eventually("the folder is gone", || !self.user.file(FOLDER).exists());
    }
}

fn an_installation_serves_upgrades_and_leaves_cleanly(desktop: &Desktop) {
    let machine = Machine::new(desktop);
    let user = &machine.user;
    machine
        .install(&[&machine.directory(FOLDER), "/CLIENTS=codex,claude-code"])
        .with(0, "Codex: added");
    assert!(user.read("Control Freak/setup-results.txt").contains("Claude Code: added\r\n"));
    assert_eq!(
        user.claude_command(),
        machine.directory(FOLDER)[5..].to_owned() + r"\controlfreak.exe"
    );
    machine.registry(&["query", SETTINGS_ENTRY]).with(0, r#"Control Freak\unins000.exe""#);

    let server = machine.serve();
    assert_eq!(server.call("list_displays", json!({})).ok()["count"], 1);
    user.write("Control Freak/README.md", "of the old version");
    machine.pretend_version("0.0.1");
    machine.install(&[]).with(7, "This file is in use");
    machine.uninstall(&["/REMOVECONFIG=1"]).with(7, "This file is in use");
    assert_eq!(user.read("Control Freak/README.md"), "of the old version");
    server.call("list_displays", json!({})).ok();
    server.close();

    eventually("the upgrade succeeds", || machine.install(&[]).code == 0);
    assert_eq!(user.read("Control Freak/README.md"), "README.md");
    machine.registry(&["query", SETTINGS_ENTRY, "/v", "DisplayVersion"]).with(0, VERSION);

    machine.uninstall(&["/REMOVECONFIG=1"]).with(0, "Codex: removed");
    assert_eq!(user.read("codex/config.toml"), CODEX);
    machine.assert_uninstalled();
}

/// Waits for the page that has `words`, and presses `keys` there. ControlFreak does the reading.
fn on_page(desktop: &Desktop, reader: &Client, words: &str, keys: &[Keysym]) {
    eventually(&format!("a page says {words:?}"), || {
        let filter = json!({ "title_contains": "ControlFreak", "is_foreground": true });
        let window = reader.call("wait_for_window", filter).ok()["window"]["id"].clone();
        let page = reader.call("read_window", json!({ "window_id": window }));
        page["outline"].as_str().is_some_and(|outline| outline.contains(words))
    });
    for &key in keys {
        desktop.console().tap(key);
    }
}

fn the_wizard_follows_its_checkboxes(desktop: &Desktop) {
    let (machine, reader) = (Machine::new(desktop), desktop.server(&[]));
    let user = &machine.user;
    let mut installer = user.command(&machine.installer);
    let mut installer = installer.arg(machine.directory(FOLDER)).spawn().expect("the installer");
    on_page(desktop, &reader, "Destination Folder", &[Keysym::Return]);
    // The keyboard starts on Install. After it come Cancel, Codex and Claude Code.
    let keys = [Keysym::Tab, Keysym::Tab, Keysym::space, Keysym::Tab, Keysym::space];
    on_page(desktop, &reader, r#""Codex (found)" checked"#, &keys);
    on_page(desktop, &reader, r#""Claude Code" checked"#, &[Keysym::Return]);
    on_page(desktop, &reader, "Claude Code: added", &[Keysym::Return]);
    assert!(installer.wait().expect("its end").success());
    assert_eq!(user.read("codex/config.toml"), CODEX);

    let server = machine.serve();
    let uninstaller = user.command(user.file(FOLDER).join("unins000.exe")).spawn();
    on_page(desktop, &reader, "will be removed from", &[Keysym::Return]);
    on_page(desktop, &reader, "Try Again", &[]);
    server.close();
    on_page(desktop, &reader, "This file is in use", &[Keysym::Return]);
    on_page(desktop, &reader, "Claude Code: removed", &[Keysym::Return]);
    assert!(uninstaller.and_then(|mut it| it.wait()).expect("its end").success());
    machine.assert_uninstalled();
}

fn the_installer_refuses_what_it_must(desktop: &Desktop) {
    let machine = Machine::new(desktop);
    machine.install(&["/CLIENTS=emacs"]).with(1, "is not a client");
    machine.install(&["/DIR=relative"]).with(7, "is not a full path");
    machine.install(&[&machine.directory("codex/config.toml/below")]).with(4, "could not write");
    machine.user.write("tools/README.md", "mine");
    machine.install(&[&machine.directory("tools")]).with(7, "README.md that is not ControlFreak's");
    assert_eq!(machine.user.read("tools/README.md"), "mine");
    machine.registry(&["query", SETTINGS_ENTRY]).with(1, "");

    let default = r"\AppData\Local\Programs\ControlFreak\controlfreak.exe";
    machine.install(&[]).with(0, default).with(0, "No client was selected");
    assert_eq!(machine.user.read("codex/config.toml"), CODEX);
    machine.install(&[&machine.directory(FOLDER)]).with(1, "To move it, uninstall it first");
    machine.pretend_version("999.0.0-rc.1");
    machine.install(&[]).with(1, "does not downgrade");

    machine.pretend_version("0.0.1");
    machine
        .registry(&["add", r"HKCU\Software\Wine", "/f", "/v", "Version", "/d", "win81"])
        .with(0, "");
    machine.install(&[]).with(1, "");
    machine.registry(&["query", SETTINGS_ENTRY, "/v", "DisplayVersion"]).with(0, "0.0.1");
}

fn uninstalling_goes_on_whatever_the_entries_are_like(desktop: &Desktop) {
    let machine = Machine::new(desktop);
    let (user, directory) = (&machine.user, machine.directory(FOLDER));
    user.write("pi/mcp.json", "{,}");
    machine.install(&[&directory, "/CLIENTS=pi,codex,claude-code"]).with(10, "Pi: FAILED: line 1");
    let registered = user.read("codex/config.toml");
    machine.uninstall(&[]).with(0, "entries were left");
    machine.assert_uninstalled();

    machine.install(&[&directory]).with(0, "");
    let quarantine = || fs::remove_file(user.file("Control Freak/controlfreak.exe"));
    quarantine().expect("the executable");
    machine.install(&[]).with(0, "");
    quarantine().expect("the executable, back in the same folder");
    machine.uninstall(&["/REMOVECONFIG=1"]).with(0, "was missing or did not run");
    machine.assert_uninstalled();
    assert_eq!(user.read("codex/config.toml"), registered);

    machine.install(&[&directory]).with(0, "");
    let changed = registered + "args = ['--profile', 'observe']\r\n";
    user.write("codex/config.toml", &changed);
    user.write("claude/.claude.json", "{,}");
    user.write("Control Freak/notes.txt", "mine");
    machine.uninstall(&["/REMOVECONFIG=1"]).with(0, "Codex: kept").with(0, "Claude Code: FAILED");
    assert_eq!(user.read("codex/config.toml"), changed);
    eventually("only the user's file is left", || {
        fs::read_dir(user.file(FOLDER)).is_ok_and(|files| files.count() == 1)
    });
    assert_eq!(user.read("Control Freak/notes.txt"), "mine");
}
