//! The names by which `--allow-app` and `--deny-app` know a program.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::Running;
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD): a_rule_matches_a_program_by_the_names_that_its_user_knows);

fn a_rule_matches_a_program_by_the_names_that_its_user_knows(desktop: &Desktop) {
    let folder = desktop.folder().join("programs");
    fs::create_dir_all(folder.join("applications")).expect("a folder");
    let path = |name: &str| folder.join(name).to_str().expect("text").to_owned();
    let write = |name: &str, text: &str| {
        fs::write(path(name), text).expect("a file");
        fs::set_permissions(path(name), fs::Permissions::from_mode(0o755)).expect("a mode");
    };
    write("diary.tcl", "wm title . Diary");
    write("notes.tcl", "wm title . Notes");
    write("journal", "#!/bin/sh\nexec wish \"$(dirname \"$0\")/diary.tcl\" \"$@\"\n");
    write("applications/org.example.Diary.desktop", "[Desktop Entry]\nExec=journal %U\n");
    symlink(path("diary.tcl"), path("link")).expect("a link");
    let _diary = Running::start(desktop, &["sh", &path("journal")]);
    // It has the other script as a document, and calls itself by a name that is not its own.
    let _notes = Running::start(
        desktop,
        &["wish", &path("notes.tcl"), &path("diary.tcl"), "-name", "alias"],
    );

    let titles = |rule: &[&str]| {
        let mut command = desktop.server_command();
        command
            .args(rule)
            .env("PATH", format!("{}:/usr/bin", path("")))
            .env("XDG_DATA_HOME", &folder);
        let server = Client::start(&mut command, ClientOptions::default()).expect("a server");
        let listed = server.call("list_windows", json!({})).ok().to_string();
        ["\"Diary\"", "\"Notes\""].map(|title| listed.contains(&format!("\"title\":{title}")))
    };
    eventually("both have opened", || titles(&[]) == [true, true]);
    for name in ["diary", &path("diary.tcl"), "link", "journal", "org.example.Diary"] {
        assert_eq!(titles(&["--deny-app", name]), [false, true], "denying {name}");
        assert_eq!(titles(&["--allow-app", name]), [true, false], "allowing {name}");
    }
    assert_eq!(titles(&["--deny-app", "wish"]), [false, false]);
    assert_eq!(titles(&["--deny-app", "alias"]), [true, false]);
    assert_eq!(titles(&["--allow-app", "alias"]), [false, false]);
}
