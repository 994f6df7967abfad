//! An entry that is already there.

use controlfreak_setup::{Client, Fault, NativeGuards, Outcome, Registration};
use serde_json::json;

use crate::home::{Home, only, write};

#[test]
fn only_the_program_changes_in_a_users_entry() {
    for (client, before) in [
        (
            Client::Cursor,
            r#"{"mcpServers": {"ControlFreak": {"command": "OLD", /* mine */
                "args": ["--deny-app", "KeePass.exe"], "env": {"TOKEN": "s3cret"}}}}"#,
        ),
        (
            Client::OpenCode,
            r#"{"mcp": {"servers": {"controlfreak":
                {"type": "local", "command": ["OLD","--profile","observe"], "enabled": false}}}}"#,
        ),
    ] {
        let home = Home::with(client, before);
        assert_eq!(home.add(client).unwrap(), Outcome::Updated);
        assert_eq!(home.text(client), before.replace("OLD", "/opt/controlfreak"));
        assert_eq!(home.remove(client).unwrap(), Outcome::Kept);
    }
}

#[test]
fn a_toml_entry_is_updated_in_whichever_form_it_has() {
    for before in [
        "[mcp_servers.controlfreak]\n  command = 'OLD' # mine\n\n[mcp_servers.controlfreak.env]\nA = 'b'\n",
        "[mcp_servers.controlfreak]\nenv.A = 'b'\ncommand = 'OLD'\nenv_vars = ['MINE']\n[next]\n",
        "[mcp_servers.controlfreak.env]\nA = 'b'\n",
        "[mcp_servers]\ncontrolfreak = { command = 'OLD', env = { A = 'b' } }\n",
        "[mcp_servers]\ncontrolfreak.command = 'OLD'\ncontrolfreak.env.A = 'b'\nother = {}",
        "mcp_servers.\"controlfreak\".env = { A = 'b' }\n[next]\n",
    ] {
        let home = Home::with(Client::Codex, before);
        assert_eq!(home.add(Client::Codex).expect(before), Outcome::Updated);
        let after = home.text(Client::Codex);
        let document: toml_edit::DocumentMut = after.parse().unwrap();
        let entry = &document["mcp_servers"]["controlfreak"];
        assert_eq!(entry["command"].as_str(), Some("/opt/controlfreak"));
        assert_eq!(entry["env"]["A"].as_str(), Some("b"));
        assert!(entry["env_vars"].to_string().contains("CONTROLFREAK_OCR_MODELS"));
        for kept in ["# mine", "MINE"] {
            assert_eq!(after.contains(kept), before.contains(kept), "{after}");
        }
    }
}

#[test]
fn an_untouched_entry_follows_the_executable_and_the_environment() {
    let (mut home, client) = (Home::new(), Client::ClaudeDesktop);
    home.set("CONTROLFREAK_GLOW_HOLD_MS", "1");
    home.add(client).unwrap();
    home.set("CONTROLFREAK_GLOW_HOLD_MS", "");
    home.executable = "/new/controlfreak".into();
    assert_eq!(home.add(client).unwrap(), Outcome::Updated);
    let entry = json!({ "command": "/new/controlfreak", "args": [] });
    assert_eq!(home.json(client), json!({ "mcpServers": { "controlfreak": entry } }));
    assert_eq!(home.remove(client).unwrap(), Outcome::Removed);
    assert_eq!(home.json(client), json!({}));
}

#[test]
fn a_changed_entry_gets_new_values_only_for_the_variables_that_setup_gave_it() {
    const NAMES: [&str; 2] = ["CONTROLFREAK_GLOW_HOLD_MS", "CONTROLFREAK_GLOW_MAX_HOLD_MS"];
    let (mut home, client) = (Home::new(), Client::ClaudeDesktop);
    home.set(NAMES[0], "first");
    home.set(NAMES[1], "second");
    home.add(client).unwrap();
    write(&home.file(client), home.text(client).replace("second", "mine"));
    for name in NAMES {
        home.set(name, "new");
    }
    let state = only(home.run(&NativeGuards, |setup| setup.inspect(client))).result;
    assert_eq!(state.unwrap(), Registration::Incomplete);
    assert_eq!(home.add(client).unwrap(), Outcome::Updated);
    let variables = json!({ NAMES[0]: "new", NAMES[1]: "mine" });
    assert_eq!(home.json(client)["mcpServers"]["controlfreak"]["env"], variables);
}

#[test]
fn the_report_says_that_an_entry_is_switched_off() {
    for enabled in [true, false] {
        let before = format!("[mcp_servers.controlfreak]\nenabled = {enabled}\n");
        let home = Home::with(Client::Codex, before);
        let report = only(home.run(&NativeGuards, |setup| setup.add(Client::Codex)));
        assert_eq!(report.to_string().contains("switched off"), !enabled);
    }
}

#[test]
fn an_entry_that_leads_to_another_desktop_is_not_pointed_at_this_one() {
    let scripts = Home::new();
    write(&scripts.path("controlfreak"), "#!/bin/sh\nexec ssh sandbox controlfreak\n");
    for entry in [
        json!({ "command": scripts.path("controlfreak") }),
        json!({ "command": r"C:\Tools\controlfreak-in-vm.CMD" }),
        json!({ "command": "docker", "args": ["--context", "vm", "run", "controlfreak:latest"] }),
        json!({ "command": "ssh", "args": ["sandbox", "controlfreak"] }),
        json!({ "command": "xvfb-run", "args": ["--auto-servernum", "/bin/controlfreak"] }),
        json!({ "url": "http://sandbox.invalid/mcp" }),
    ] {
        let before = json!({ "mcpServers": { "controlfreak": entry } }).to_string();
        let home = Home::with(Client::Cursor, &before);
        assert!(matches!(home.add(Client::Cursor), Err(Fault::ForeignEntry { line: 1 })));
        assert_eq!(home.text(Client::Cursor), before);
    }
}

#[test]
fn inspection_tells_the_states_apart() {
    let ours = "/opt/controlfreak";
    for (entry, expected) in [
        (json!({ "other": {} }), Registration::Missing),
        (
            json!({ "controlfreak": { "command": ours, "exposure": "deferred" } }),
            Registration::Current,
        ),
        (json!({ "controlfreak": { "command": ours } }), Registration::Incomplete),
        (json!({ "controlfreak": { "command": ours, "disabled": true } }), Registration::Disabled),
        (json!({ "controlfreak": { "command": "/a" } }), Registration::Elsewhere("/a".into())),
        (json!({ "controlfreak": { "url": "a" } }), Registration::Custom),
    ] {
        let home = Home::with(Client::Pi, json!({ "mcpServers": entry }).to_string());
        let report = only(home.run(&NativeGuards, |setup| setup.inspect(Client::Pi)));
        assert_eq!(report.result.unwrap(), expected);
    }
}

#[test]
fn pis_entry_of_0_1_0_gains_exposure_and_keeps_lifecycle_only_for_the_adapter() {
    for (settings, lifecycle) in
        [("{}", json!(null)), (r#"{"packages": ["npm:pi-mcp-adapter"]}"#, json!("lazy-keep-alive"))]
    {
        let home = Home::as_0_1_0_left_it(
            Client::Pi,
            include_str!("../samples/0.1.0/pi.json"),
            include_str!("../samples/0.1.0/pi-receipt.json"),
        );
        std::fs::write(home.path(".pi/agent/settings.json"), settings).unwrap();
        let report = only(home.run(&NativeGuards, |setup| setup.inspect(Client::Pi)));
        assert_eq!(report.result.unwrap(), Registration::Incomplete);
        assert_eq!(home.add(Client::Pi).unwrap(), Outcome::Updated);
        let entry = &home.json(Client::Pi)["mcpServers"]["controlfreak"];
        assert_eq!((&entry["exposure"], &entry["lifecycle"]), (&json!("direct"), &lifecycle));
        assert_eq!(home.remove(Client::Pi).unwrap(), Outcome::Removed);
    }
}
