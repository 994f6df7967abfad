//! A file that cannot be understood is left alone, with the cause and none of its contents.

use std::fs;
use std::time::{Duration, SystemTime};

use controlfreak_setup::{Client, Fault, FileGuards, NativeGuards};

use crate::home::{Home, JSON, SECRET, only};

#[test]
fn the_cause_and_the_line_are_named() {
    let cases: [(Client, &[u8], &str); 15] = [
        (Client::Pi, b"{\n// s3cret\n}", "line 2 is malformed (comments are not allowed)"),
        (Client::ClaudeCode, b"{\n// s3cret\n}", "line 2 is malformed (comments are not allowed)"),
        (Client::ClaudeDesktop, b"{\n\"s3cret\": 1,\n}", "line 2 is malformed (trailing commas"),
        (Client::Gemini, b"{ // fine\n\"s3cret\": 1,\n}", "line 2 is malformed (trailing commas"),
        (Client::Cursor, b"{\n\"a\": s3cret\n}", "line 2 is malformed"),
        (Client::Cursor, b"{\n\"a\": 1\n\"s3cret\": 2}", "line 2 is malformed (expected comma)"),
        (Client::Cursor, b"{\"a\":\n\"C:\\users\\s3cret\"}", "line 2 is malformed (a bad string"),
        (
            Client::Cursor,
            b"{\"a\": [{\"s3cret\": 1,\n\n\"s3cr\\u0065t\": 2}]}",
            "line 3 repeats a key",
        ),
        (Client::Cursor, b"\n[\"s3cret\"]", "the value on line 2 should be a table"),
        (
            Client::Cursor,
            b"{\n\"mcpServers\": \"s3cret\"}",
            "the value on line 2 should be a table",
        ),
        (Client::Cursor, b"\xff\xfe{\0}\0", "line 1 is not UTF-8"),
        (Client::Codex, b"a = 1\nb = 's3cret\xe9'", "line 2 is not UTF-8"),
        (Client::Codex, b"a = 1\nb = s3cret", "line 2 is malformed"),
        (Client::Codex, b"[s3cret]\n\n[s3cret]", "line 3 repeats a key"),
        (
            Client::Codex,
            b"\n[[mcp_servers]]\na = 's3cret'",
            "the value on line 2 should be a table",
        ),
    ];
    for (client, contents, expected) in cases {
        let home = Home::with(client, contents);
        let message = home.add(client).unwrap_err().to_string();
        assert!(message.starts_with(expected) && !message.contains(SECRET), "{message}");
        assert_eq!(fs::read(home.file(client)).unwrap(), contents);
        assert_eq!(home.find("").len(), 1);
    }
}

#[test]
fn a_damaged_file_names_the_latest_backup() {
    let home = Home::with(Client::Cursor, JSON);
    let add = |home: &Home| only(home.run(&NativeGuards, |setup| setup.add(Client::Cursor)));
    let older = fs::File::options().write(true).open(add(&home).backup.unwrap()).unwrap();
    older.set_modified(SystemTime::now() - Duration::from_mins(1)).unwrap();
    fs::write(home.file(Client::Cursor), JSON).unwrap();
    let latest = add(&home).backup.unwrap().display().to_string();

    fs::write(home.file(Client::Cursor), "{\"a\": 1}}").unwrap();
    let inspected = only(home.run(&NativeGuards, |setup| setup.inspect(Client::Cursor))).result;
    for fault in [add(&home).result.err(), home.remove(Client::Cursor).err(), inspected.err()] {
        let message = fault.unwrap().to_string();
        assert!(
            message.starts_with("line 1 is malformed") && message.ends_with(&latest),
            "{message}"
        );
    }
}

#[test]
fn what_pasting_brings_along_is_named() {
    for (client, contents, name) in [
        (Client::ClaudeDesktop, "{\n\u{a0} \"a\": 1\n}", "a no-break space"),
        (Client::Gemini, "{} // fine\n\u{a0}", "a no-break space"),
        (Client::Codex, "a = 1\nb\u{a0}= 2", "a no-break space"),
        (Client::Cursor, "{\n“a”: 1\n}", "a curly quote"),
        (Client::Cursor, "\n```json\n{}\n```", "a Markdown fence"),
    ] {
        let message = Home::with(client, contents).add(client).expect_err(contents).to_string();
        assert!(message.starts_with("line 2 is malformed") && message.contains(name), "{message}");
    }
    let home = Home::with(Client::Gemini, "{\"é\": \"“a\u{a0}b”\"} // \u{a0}");
    home.add(Client::Gemini).unwrap();
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    for (client, start) in [(Client::Cursor, "{\"a\":"), (Client::Codex, "a = ")] {
        let home = Home::with(client, start.to_owned() + &"[".repeat(100_000));
        assert!(matches!(home.add(client), Err(Fault::Malformed { line: 1, .. })));
    }
}

#[test]
fn a_huge_file_is_not_read() {
    let home = Home::with(Client::Cursor, "");
    let file = fs::File::create(home.file(Client::Cursor)).unwrap();
    file.set_len((64 << 20) + 1).unwrap();
    assert!(matches!(home.add(Client::Cursor), Err(Fault::TooLarge)));
}

#[test]
fn a_file_that_another_program_holds_is_left() {
    let home = Home::with(Client::Cursor, JSON);
    let held = NativeGuards.open_exclusive(&home.file(Client::Cursor)).unwrap();
    assert!(matches!(home.add(Client::Cursor), Err(Fault::Busy)));
    drop(held);
    assert_eq!(home.text(Client::Cursor), JSON);
}
