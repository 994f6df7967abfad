//! Windows: types a note in Notepad and saves it over another file, in three calls.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use controlfreak_testkit::{Desktop, Platform, Setup};
use serde_json::json;

use super::agent::Agent;

const NOTE: &str = "Call Zoë at the café.\nBring the keys, and 20 €.";

pub(super) fn save(binary: &Path, screenshots: &Path) -> Result<()> {
    let desktop = Desktop::start(Platform::Windows, Setup::STANDARD)?;
    // Notepad keeps a file's encoding, which the byte order mark names.
    let [draft, note] = ["demo-draft.txt", "demo-note.txt"].map(|name| desktop.folder().join(name));
    fs::write(&draft, "\u{feff}")?;
    fs::write(&note, "\u{feff}An older note.")?;
    let mut notepad = desktop.command("notepad.exe").arg(desktop.path(&draft)).spawn()?;

    let agent = Agent::connect(&mut desktop.serve(binary), screenshots)?;
    agent.wait_for_window("demo-draft")?;
    agent.take_screenshot("before")?;

    let window = agent.find_window("demo-draft")?;
    agent.read_window(&window)?;
    let steps = [
        json!({"action": "type_text", "text": NOTE}),
        json!({"action": "click_text", "query": "File"}),
        json!({"action": "click_text", "query": "Save as", "exact_match": false}),
        json!({"action": "wait_for_window", "title_contains": "Save", "is_foreground": true}),
        json!({"action": "type_text", "text": format!("{}\n", desktop.path(&note).display())}),
        json!({"action": "wait_for_text", "query": "replace"}),
        json!({"action": "click_text", "query": "Yes"}),
    ];
    agent.run_actions(
        &window,
        &steps,
        &json!({"text_appears": "demo-note.txt - Notepad", "timeout_ms": 20_000}),
    )?;
    agent.take_screenshot("after")?;

    let saved = fs::read_to_string(&note)?.replace('\u{feff}', "").replace("\r\n", "\n");
    ensure!(saved == NOTE, "Notepad saved {saved:?}");
    println!("\nNotepad saved {saved:?}.");
    agent.finish()?;
    notepad.kill()?;
    notepad.wait()?;
    Ok(())
}
