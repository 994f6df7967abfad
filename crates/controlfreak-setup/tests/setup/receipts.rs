//! Removal takes out what setup wrote, and nothing else.

use std::fs;

use controlfreak_setup::{Client, Fault, NativeGuards, Outcome};
use serde_json::{Value, json};

use crate::home::{Home, SECRET, TOML, write};

/// As the first release wrote it. Never change this sample: add one for each new format.
const FORMAT_1: &str = include_str!("../samples/receipt-format-1.json");
const ITS_ENTRY: &str = r"
[mcp_servers.controlfreak]
command = 'C:\Tools\ControlFreak\controlfreak.exe'
env_vars = ['CONTROLFREAK_OCR_MODELS']
";
const FOLDER: &str =
    if cfg!(windows) { "AppData/Local/ControlFreak" } else { ".local/state/controlfreak" };

fn with_stored_receipt(change: impl FnOnce(&mut Value)) -> Home {
    let home = Home::with(Client::Codex, format!("{TOML}{ITS_ENTRY}"));
    let mut receipt: Value = serde_json::from_str(FORMAT_1).unwrap();
    receipt["file"] = json!(home.file(Client::Codex));
    change(&mut receipt);
    write(
        &home.path(&format!("{FOLDER}/receipts/codex.0123456789abcdef.json")),
        receipt.to_string(),
    );
    home
}

#[test]
fn a_receipt_of_format_1_opens_even_with_later_fields() {
    let home = with_stored_receipt(|receipt| receipt["added_later"] = json!(1));
    assert_eq!(home.remove(Client::Codex).unwrap(), Outcome::Removed);
    assert_eq!(home.text(Client::Codex), TOML);
    assert!(!home.path(FOLDER).exists());
}

/// The samples are the bytes that 0.1.0 wrote on Linux, but for the two paths. Never change them.
#[test]
fn the_entries_and_receipts_of_0_1_0_are_updated_and_removed_whole() {
    let cursor = (
        Client::Cursor,
        include_str!("../samples/0.1.0/cursor.json"),
        include_str!("../samples/0.1.0/cursor-receipt.json"),
        "{\n  \"theme\": \"dark\"\n}\n",
    );
    let codex = (
        Client::Codex,
        include_str!("../samples/0.1.0/codex.toml"),
        include_str!("../samples/0.1.0/codex-receipt.json"),
        "",
    );
    let pi = (
        Client::Pi,
        include_str!("../samples/0.1.0/pi.json"),
        include_str!("../samples/0.1.0/pi-receipt.json"),
        "{\n  \"theme\": \"dark\"\n}\n",
    );
    for (client, entry, receipt, original) in [cursor, codex, pi] {
        for is_updated in [false, true] {
            let mut home = Home::as_0_1_0_left_it(client, entry, receipt);
            if is_updated {
                home.executable = "/moved/controlfreak".into();
                assert_eq!(home.add(client).unwrap(), Outcome::Updated);
            }
            assert_eq!(home.remove(client).unwrap(), Outcome::Removed);
            assert_eq!(home.text(client), original);
        }
    }
}

#[test]
fn a_receipt_that_proves_nothing_leaves_the_entry() {
    for (field, value, expected) in [
        ("format", json!(2), Fault::NewerReceipt(2)),
        ("committed", json!(false), Fault::Uncommitted),
        ("key", json!([]), Fault::DamagedReceipt),
        ("syntax", json!(null), Fault::DamagedReceipt),
    ] {
        let home = with_stored_receipt(|receipt| receipt[field] = value);
        assert_eq!(home.remove(Client::Codex).unwrap_err().to_string(), expected.to_string());
        assert!(home.text(Client::Codex).ends_with(ITS_ENTRY));
        assert_eq!(home.find("receipts").len(), 1);
    }
}

#[test]
fn a_new_receipt_has_the_stored_fields_and_no_secret() {
    let home = Home::with(Client::Codex, format!("{TOML}{ITS_ENTRY}env.TOKEN = '{SECRET}'\n"));
    home.add(Client::Codex).unwrap();
    let text = fs::read_to_string(&home.find("receipts")[0]).unwrap();
    assert!(!text.contains(SECRET));
    let fields = |text| -> Vec<_> {
        serde_json::from_str::<serde_json::Map<_, _>>(text).unwrap().keys().cloned().collect()
    };
    assert_eq!(fields(&text), fields(FORMAT_1));
}

#[test]
fn an_entry_without_a_receipt_is_the_users() {
    let home = Home::new();
    assert_eq!(home.remove(Client::Cursor).unwrap(), Outcome::Absent);
    home.add(Client::Cursor).unwrap();
    let twin = Home::with(Client::Cursor, home.text(Client::Cursor));
    assert_eq!(twin.add(Client::Cursor).unwrap(), Outcome::Unchanged);
    assert_eq!(twin.remove(Client::Cursor).unwrap(), Outcome::Kept);
}

#[test]
fn an_entry_that_the_client_reformatted_is_still_ours() {
    let home = Home::new();
    home.add(Client::Cursor).unwrap();
    let sorted = r#"{"mcpServers":{"controlfreak":{"args":[],"command":"\/opt\/controlfreak"}}}"#;
    write(&home.file(Client::Cursor), sorted);
    assert_eq!(home.remove(Client::Cursor).unwrap(), Outcome::Removed);
    assert_eq!(home.text(Client::Cursor), "{}");
}

#[test]
fn every_profile_is_cleaned_but_not_of_another_installations_entry() {
    let mut home = Home::new();
    for (profile, executable) in [("a", "/one"), ("b", "/two"), ("c", "/two")] {
        home.set("CODEX_HOME", home.path(profile));
        home.executable = executable.into();
        home.add(Client::Codex).unwrap();
    }
    assert_eq!(home.run(&NativeGuards, |setup| setup.remove_own(Client::Codex)).len(), 2);
    let is_empty = |profile| fs::read(home.path(profile).join("config.toml")).unwrap().is_empty();
    assert_eq!(["a", "b", "c"].map(is_empty), [false, true, true]);
}

#[test]
fn a_deleted_installation_is_known_however_its_path_was_spelled() {
    let mut home = Home::new();
    write(&home.path("tools/unins000.exe"), "");
    let spelled = if cfg!(windows) { "TOOLS" } else { "tools/../tools" };
    home.executable = home.path(spelled).join("controlfreak.EXE");
    home.add(Client::Codex).unwrap();
    home.executable = home.path("tools/controlfreak.exe");
    assert_eq!(home.run(&NativeGuards, |setup| setup.remove_own(Client::Codex)).len(), 1);
    assert_eq!(home.text(Client::Codex), "");
}
