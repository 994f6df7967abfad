//! However a file is written, every byte outside the entry stays.

use controlfreak_setup::{Client, Outcome};
use proptest::prelude::*;
use proptest::sample::select;

use crate::home::{Home, JSON, TOML};

/// Adding only inserts, a second run sees the entry, and removing gives the original back.
fn assert_round_trip(client: Client, original: &str) {
    let home = Home::with(client, original);
    assert_eq!(home.add(client).expect(original), Outcome::Added);
    let edited = home.text(client);
    let mut rest = edited.chars();
    assert!(original.chars().all(|old| rest.any(|new| new == old)), "{edited}");
    if original.contains("\r\n") {
        assert!(!edited.replace("\r\n", "").contains('\n'), "{edited:?}");
    }
    assert_eq!(home.add(client).unwrap(), Outcome::Unchanged);
    assert_eq!(home.remove(client).expect(&edited), Outcome::Removed);
    assert_eq!(home.text(client), original, "after {edited}");
}

fn assert_round_trips_as_editors_save(client: Client, text: &str) {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for saved in [text, &windows, text.trim_end(), &text.replace("    ", "\t")] {
        assert_round_trip(client, saved);
    }
}

#[test]
fn json_survives() {
    for text in [
        JSON,
        "{}\n",
        r#"{"a":1,"mcpServers":{"b":{}}}"#,
        r#"{ "mcpServers": {}, "a": 1 }"#,
        "{\n    \"mcpServers\": {}\n}\n",
        "{\n    \"mcpServers\": {\n    }\n}\n",
        "{\n    \"mcpServers\": { }\n}\n",
        "{\n\n}\n",
        "{\n    \"mcpServers\": {\n        \"a\": {},\n    },\n}\n",
        "{\n    \"mcpServers\": { // none yet\n    }\n}\n",
        "{\n    \"a\": 1 // no comma, yet  \n\n    // the end\n}\n",
        "{\n    \"cut\": \"\\ud83d\\\\ud83d \\ude00\"\n}",
    ] {
        assert_round_trips_as_editors_save(Client::Cursor, text);
    }
}

#[test]
fn a_null_is_no_table_yet_and_is_put_back() {
    for text in ["{\n  \"mcpServers\": null,\n  \"a\": 1\n}\n", r#"{"mcpServers":null}"#] {
        let mut home = Home::with(Client::Cursor, text);
        assert_eq!(home.add(Client::Cursor).unwrap(), Outcome::Added);
        assert!(home.json(Client::Cursor)["mcpServers"]["controlfreak"].is_object());
        home.executable = "/moved/controlfreak".into();
        assert_eq!(home.add(Client::Cursor).unwrap(), Outcome::Updated);
        assert_eq!(home.remove(Client::Cursor).unwrap(), Outcome::Removed);
        assert_eq!(home.text(Client::Cursor), text);
    }
    let home = Home::with(Client::Cursor, r#"{"mcpServers":{"controlfreak":null}}"#);
    assert_eq!(home.add(Client::Cursor).unwrap(), Outcome::Added);
}

#[test]
fn a_null_is_not_put_back_over_a_later_server() {
    let home = Home::with(Client::Cursor, r#"{"mcpServers":null}"#);
    home.add(Client::Cursor).unwrap();
    let text = home.text(Client::Cursor).replace(r#"{"control"#, r#"{"later":{},"control"#);
    std::fs::write(home.file(Client::Cursor), text).unwrap();
    home.remove(Client::Cursor).unwrap();
    assert_eq!(home.text(Client::Cursor), r#"{"mcpServers":{"later":{}}}"#);
}

#[test]
fn toml_survives() {
    for text in [
        TOML,
        "",
        "# only a comment\n",
        "a = nan\n\n\n",
        "[mcp_servers]\n",
        "mcp_servers.other.command = 'x'\n",
        "mcp_servers = {}\n",
        "mcp_servers = { other = { command = 'x' } }\n",
        "note = '''\n[mcp_servers.controlfreak]\n'''\n[[list]]\n",
    ] {
        assert_round_trips_as_editors_save(Client::Codex, text);
    }
}

#[test]
fn mixed_line_ends_survive() {
    for (client, text) in [(Client::Codex, TOML), (Client::Cursor, JSON)] {
        let mixed = text.replacen('\n', "\r\n", 2);
        let home = Home::with(client, &mixed);
        home.add(client).unwrap();
        home.remove(client).unwrap();
        assert_eq!(home.text(client), mixed);
    }
}

#[test]
fn the_entry_is_indented_like_its_neighbours() {
    let home = Home::with(Client::Cursor, JSON);
    home.add(Client::Cursor).unwrap();
    let expected = r#"} }, /* stays */ // here
        "controlfreak": {
            "command": "/opt/controlfreak",
            "args": []
        }
    },"#;
    assert_eq!(
        home.text(Client::Cursor),
        JSON.replace("} } /* stays */ // here\n    },", expected)
    );
}

#[test]
fn a_json_file_without_a_value_gets_one() {
    for text in ["", "\u{feff}", " \n", "// nothing yet"] {
        let home = Home::with(Client::Cursor, text);
        home.add(Client::Cursor).unwrap();
        assert!(home.text(Client::Cursor).starts_with(text));
        assert_eq!(home.add(Client::Cursor).unwrap(), Outcome::Unchanged);
    }
}

#[test]
fn an_entry_is_removed_from_between_later_ones() {
    let home = Home::new();
    home.add(Client::Codex).unwrap();
    let later = "# about the next\n[mcp_servers.later]\ncommand = 'x'\n";
    std::fs::write(home.file(Client::Codex), home.text(Client::Codex) + later).unwrap();
    home.remove(Client::Codex).unwrap();
    assert_eq!(home.text(Client::Codex), later);

    home.add(Client::Cursor).unwrap();
    let text = home.text(Client::Cursor).replace("    }\n", "    },\n    \"later\": {}\n");
    std::fs::write(home.file(Client::Cursor), text).unwrap();
    home.remove(Client::Cursor).unwrap();
    assert_eq!(home.text(Client::Cursor), "{\n  \"mcpServers\": {\n    \"later\": {}\n  }\n}\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..Default::default() })]

    #[test]
    fn json_survives_any_blanks_and_comments(
        gaps in prop::collection::vec(select(&["", " ", "\n", "\n\t", "/*,}*/", " // ,}\n"][..]), 14),
        comma in select(&["", ","][..]),
    ) {
        let tokens =
            ["{", "\"mcpServers\"", ":", "{", "\"a\"", ":", "{}", comma, "}", ",", "\"b\"", ":", "1", "}"];
        let text: String = gaps.iter().zip(tokens).flat_map(|(gap, token)| [gap, token]).collect();
        assert_round_trip(Client::Cursor, &text);
    }
}
