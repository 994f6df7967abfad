//! Each client's file and entry.

use controlfreak_setup::{Client, Fault, NativeGuards, Outcome};
use serde_json::json;

use crate::home::{Home, only, write};

const SETTINGS: &str = if cfg!(windows) { "AppData/Roaming" } else { ".config" };

#[test]
fn each_client_gets_its_entry_in_its_file() {
    let home = Home::new();
    let desktop = format!("{SETTINGS}/Claude/claude_desktop_config.json");
    let vscode = format!("{SETTINGS}/Code/User/mcp.json");
    let path = "/opt/controlfreak";
    let plain = json!({ "command": path, "args": [] });
    let typed = json!({ "type": "stdio", "command": path, "args": [] });
    let direct = json!({ "command": path, "args": [], "exposure": "direct" });
    let local = json!({ "type": "local", "command": [path], "enabled": true });
    for (client, file, section, entry) in [
        (Client::ClaudeCode, ".claude.json", "mcpServers", &typed),
        (Client::ClaudeDesktop, &desktop, "mcpServers", &plain),
        (Client::Pi, ".pi/agent/mcp.json", "mcpServers", &direct),
        (Client::OpenCode, ".config/opencode/opencode.json", "mcp", &local),
        (Client::Cursor, ".cursor/mcp.json", "mcpServers", &plain),
        (Client::VsCode, &vscode, "servers", &typed),
        (Client::Gemini, ".gemini/settings.json", "mcpServers", &plain),
    ] {
        assert!(!home.environment().has(client), "{client}");
        assert_eq!(home.add(client).unwrap(), Outcome::Added);
        assert_eq!(home.file(client), home.path(file));
        assert_eq!(home.json(client), json!({ section: { "controlfreak": entry } }));
        assert!(home.environment().has(client), "{client}");
        assert_eq!(home.add(client).unwrap(), Outcome::Unchanged);
    }
    home.add(Client::Codex).unwrap();
    assert_eq!(home.file(Client::Codex), home.path(".codex/config.toml"));
    let start = "[mcp_servers.controlfreak]\ncommand = \"/opt/controlfreak\"\nenv_vars = [";
    assert!(home.text(Client::Codex).starts_with(start));
    assert!(home.find(".bak").is_empty());
}

#[test]
fn overrides_are_followed_if_absolute() {
    for (client, variable, file) in [
        (Client::Codex, "CODEX_HOME", "there/config.toml"),
        (Client::ClaudeCode, "CLAUDE_CONFIG_DIR", "there/.claude.json"),
        (Client::Pi, "PI_CODING_AGENT_DIR", "there/mcp.json"),
        (Client::OpenCode, "XDG_CONFIG_HOME", "there/opencode/opencode.json"),
        (Client::OpenCode, "OPENCODE_CONFIG_DIR", "there/opencode.json"),
        (Client::OpenCode, "OPENCODE_CONFIG", "there"),
        (Client::Gemini, "GEMINI_CLI_HOME", "there/.gemini/settings.json"),
    ] {
        let mut home = Home::new();
        let default = home.file(client);
        home.set(variable, home.path("there"));
        assert_eq!(home.file(client), home.path(file));
        home.set(variable, "");
        assert_eq!(home.file(client), default);
        home.set(variable, "there");
        assert!(matches!(home.add(client), Err(Fault::Relative(name)) if name == variable));
    }
}

#[test]
fn opencode_keeps_its_jsonc_file_but_two_files_are_refused() {
    let home = Home::new();
    let jsonc = home.path(".config/opencode/opencode.jsonc");
    write(&jsonc, "{}");
    assert_eq!(home.file(Client::OpenCode), jsonc);
    write(&jsonc.with_extension("json"), "{}");
    assert!(matches!(home.add(Client::OpenCode), Err(Fault::TwoOpenCodeFiles(_))));
}

#[test]
fn a_path_stays_text() {
    let mut home = Home::new();
    let path = r#"C:\new "folder"\O'Brien $PRICE 100%\工具\controlfreak.exe"#;
    home.executable = path.into();
    home.add(Client::Gemini).unwrap();
    assert_eq!(home.json(Client::Gemini)["mcpServers"]["controlfreak"]["command"], path);
    home.add(Client::Codex).unwrap();
    let codex: toml_edit::DocumentMut = home.text(Client::Codex).parse().unwrap();
    assert_eq!(codex["mcp_servers"]["controlfreak"]["command"].as_str(), Some(path));
}

#[test]
fn a_path_that_the_client_would_expand_is_refused() {
    let mut home = Home::new();
    home.set("PRICE", "1");
    for (client, path) in [
        (Client::Gemini, "/$PRICE/cf"),
        (Client::Cursor, "/${a}/cf"),
        (Client::OpenCode, "/{file:a}"),
    ] {
        home.executable = path.into();
        assert!(matches!(home.add(client), Err(Fault::PathWouldExpand(_))), "{client}");
    }
}

#[test]
fn a_dry_run_writes_nothing() {
    let mut home = Home::new();
    home.dry_run = true;
    let report = only(home.run(&NativeGuards, |setup| setup.add(Client::Codex)));
    assert!(report.to_string().starts_with("Codex: would be added\n"));
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 0);

    home.dry_run = false;
    home.add(Client::Codex).unwrap();
    let before = (home.text(Client::Codex), home.find(""));
    home.dry_run = true;
    assert_eq!(home.remove(Client::Codex).unwrap(), Outcome::Removed);
    assert_eq!((home.text(Client::Codex), home.find("")), before);
}

#[cfg(target_os = "linux")]
#[test]
fn the_display_reaches_a_server_whose_client_would_drop_it() {
    let mut home = Home::new();
    home.set("DISPLAY", ":7");
    home.set("XAUTHORITY", "/run/cookie");
    home.set("API_KEY", "private");
    for (client, expected) in [
        (Client::ClaudeDesktop, json!({ "DISPLAY": ":7", "XAUTHORITY": "/run/cookie" })),
        (Client::Cursor, json!({ "DISPLAY": "${env:DISPLAY}", "XAUTHORITY": "${env:XAUTHORITY}" })),
        (Client::Gemini, json!({ "XAUTHORITY": "$XAUTHORITY" })),
    ] {
        home.add(client).unwrap();
        assert_eq!(home.json(client)["mcpServers"]["controlfreak"]["env"], expected);
    }
    home.add(Client::Codex).unwrap();
    assert!(home.text(Client::Codex).contains(r#"env_vars = ["DISPLAY", "XAUTHORITY", "#));
}

#[cfg(windows)]
#[test]
fn the_packaged_claude_desktop_gets_the_file_that_it_reads() {
    let home = Home::new();
    let packaged =
        home.path("AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude");
    std::fs::create_dir_all(&packaged).unwrap();
    assert!(home.environment().has(Client::ClaudeDesktop));
    assert_eq!(home.file(Client::ClaudeDesktop), packaged.join("claude_desktop_config.json"));

    let ordinary = home.path("AppData/Roaming/Claude/claude_desktop_config.json");
    write(&ordinary, "{}");
    assert_eq!(home.file(Client::ClaudeDesktop), ordinary, "a new file would hide this one");

    write(&packaged.join("claude_desktop_config.json"), "{}");
    let reports = home.run(&NativeGuards, |setup| setup.add(Client::ClaudeDesktop));
    let outcomes: Vec<_> = reports.into_iter().map(|report| report.result.unwrap()).collect();
    assert_eq!(outcomes, [Outcome::Added; 2]);
}
