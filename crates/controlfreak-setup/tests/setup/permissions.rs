//! Backups, links and permissions.

use std::fs;

use controlfreak_setup::{Client, NativeGuards};

use crate::home::{Home, JSON, only};

const CLIENT: Client = Client::Cursor;

#[test]
fn each_change_has_a_backup_of_its_own() {
    let home = Home::with(CLIENT, JSON);
    let backup = only(home.run(&NativeGuards, |setup| setup.add(CLIENT))).backup.unwrap();
    home.remove(CLIENT).unwrap();
    assert_eq!(home.find("mcp.json.controlfreak-backup-").len(), 2);
    assert_eq!(backup.parent(), home.file(CLIENT).parent());
    assert_eq!(backup.extension().unwrap(), "bak");
    assert_eq!(fs::read_to_string(backup).unwrap(), JSON);
}

#[test]
fn a_hard_link_sees_the_change() {
    let home = Home::with(CLIENT, JSON);
    fs::hard_link(home.file(CLIENT), home.path("link")).unwrap();
    home.add(CLIENT).unwrap();
    assert_eq!(fs::read_to_string(home.path("link")).unwrap(), home.text(CLIENT));
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;

    use controlfreak_setup::Fault;

    use super::*;
    use crate::home::write;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn the_file_and_its_backup_keep_the_mode_and_a_new_file_is_private() {
        for wanted in [0o600, 0o664] {
            let home = Home::with(CLIENT, JSON);
            fs::set_permissions(home.file(CLIENT), fs::Permissions::from_mode(wanted)).unwrap();
            home.add(CLIENT).unwrap();
            assert_eq!([mode(&home.file(CLIENT)), mode(&home.find(".bak")[0])], [wanted; 2]);
        }
        let home = Home::new();
        home.add(CLIENT).unwrap();
        assert_eq!(mode(&home.file(CLIENT)), 0o600);
    }

    #[test]
    fn a_symbolic_link_stays_one() {
        let home = Home::new();
        let (link, real) = (home.file(Client::ClaudeCode), home.path("dotfiles/claude.json"));
        symlink(&real, &link).unwrap();
        assert!(matches!(home.add(Client::ClaudeCode), Err(Fault::NotAFile)));

        write(&real, "{}");
        home.add(Client::ClaudeCode).unwrap();
        assert_eq!(fs::read_link(link).unwrap(), real);
        assert!(fs::read_to_string(&real).unwrap().contains("controlfreak"));
        assert_eq!(home.find(".bak")[0].parent(), real.parent());
    }
}
