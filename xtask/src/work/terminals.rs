//! Terminals, which have no field that keeps what is typed.

use std::fs;

use controlfreak_testkit::{Desktop, Outline, Program, assert_saved, eventually};
use serde_json::json;

use crate::provision;

pub(super) fn run_a_command(desktop: &Desktop) {
    let mut xterm = desktop.command("xterm");
    xterm.args(["-T", "Shell", "-fa", "Liberation Mono", "-fs", "12", "-e", "sh"]);
    let terminal = Program::start(desktop, xterm.env("PS1", "Ready: "), "Shell");
    terminal.run(&json!([
        {"action": "wait_for_text", "query": "Ready", "timeout_ms": 20_000},
        {"action": "type_text", "text": "echo Sleeping | tr S s; sleep 600\n"},
        {"action": "wait_for_text", "query": "sleeping", "case_sensitive": true, "timeout_ms": 20_000},
        {"action": "press_keys", "keys": ["ctrl+c"]},
        {"action": "type_text", "text": "echo \"Zoë owes {$((6 * 7))} €\" > debt.txt; echo Total $((6 * 7))\n"},
        {"action": "wait_for_text", "query": "Total 42", "timeout_ms": 20_000},
    ]));
    assert_saved(&desktop.folder().join("debt.txt"), "Zoë owes {42} €\n");
    Outline::of(&terminal.read(json!({}))).find("text \"Total 42\"");
}

/// xterm.js, the terminal of VS Code and of many web consoles. The page's title tells what it got.
pub(super) fn type_into_a_page(desktop: &Desktop) {
    let packages = provision::npm("xterm-js", &["@xterm/xterm@6.0.0"]).expect("xterm.js");
    let library = packages.join("node_modules/@xterm/xterm");
    let page = desktop.folder().join("console.html");
    let html = include_str!("console.html").replace("LIBRARY", &library.to_string_lossy());
    fs::write(&page, html).expect("a file");
    let mut browser = Program::browser(desktop, &page, "Console");
    browser.outline_with("textbox \"Terminal input\"");

    // A field that seemed to have lost the text would end the run before Enter.
    browser.run(&json!([
        {"action": "type_text", "text": "make test"},
        {"action": "press_keys", "keys": ["enter"]},
    ]));
    let title = || desktop.console().active_title().unwrap_or_default();
    eventually("the page has the line", || title().starts_with("make%20test%0D"));
}
