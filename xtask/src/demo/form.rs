//! Linux: fills in a GTK form on a private desktop, in three calls.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use controlfreak_testkit::paths;
use serde_json::json;

use super::agent::Agent;

pub(super) const PACKAGES: &[&str] = &["at-spi2-core", "yad"];

/// The form saves what it is given and shows it. Another window opens over it when we signal it.
const APPLICATIONS: &str = r"
    yad --title=Order --geometry=460x320+200+160 --borders=12 --form --separator='\n' \
        --field=Name --field=Email --field=Street --field=City --field=Note \
        --field='Gift wrap:CHK' --field=Delivery:CB '' '' '' '' '' FALSE 'Standard!Express!Pickup' \
        --button=Submit >order.txt &&
    yad --title='Thank you' --geometry=460x320+200+160 --text-info <order.txt &
    until [ -e cover ]; do sleep 0.05; done
    yad --title=Chat --geometry=380x200+520+360 --borders=12 --text='This window has the focus.'
";

const FIELDS: [(&str, &str); 5] = [
    ("Name", "Zoë Müller"),
    ("Email", "zoe@example.com"),
    ("Street", "12 Rue de l’Été"),
    ("City", "東京"),
    ("Note", "Ring twice 🔔"),
];

pub(super) fn fill(binary: &Path, screenshots: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut server = Command::new(binary);
    server
        .arg("--ocr-models")
        .arg(paths::ocr_models())
        .current_dir(&folder)
        .env("LC_ALL", "C.UTF-8");
    server.args(["--private-desktop=1280x720", "--", "sh", "-c", APPLICATIONS]);
    let agent = Agent::connect(&mut server, screenshots)?;
    agent.wait_for_window("Order")?;
    fs::write(folder.path().join("cover"), "")?;
    agent.wait_for_window("Chat")?;
    agent.take_screenshot("before")?;

    let window = agent.find_window("Order")?;
    let outline = agent.read_window(&window)?;
    let act = |start: &str, verb: &str, value: Option<&str>| {
        let reference = outline.find(start);
        let mut step =
            json!({"action": "act_on_element", "element_ref": reference, "element_action": verb});
        if let Some(value) = value {
            step["value"] = value.into();
        }
        step
    };
    let mut steps = Vec::new();
    for (label, value) in FIELDS {
        steps.push(act(&format!("textbox \"{label}\""), "set_value", Some(value)));
    }
    steps.push(act("checkbox \"Gift wrap\"", "toggle", None));
    steps.push(act("combobox", "select", Some("Express")));
    steps.push(json!({"action": "click_text", "query": "Submit"}));
    agent.run_actions(
        &window,
        &steps,
        &json!({"window_appears": "Thank you", "timeout_ms": 20_000}),
    )?;
    agent.take_screenshot("after")?;

    let saved = fs::read_to_string(folder.path().join("order.txt"))?;
    let saved: Vec<_> = saved.trim_end().lines().collect();
    let expected: Vec<_> =
        FIELDS.iter().map(|(_, value)| *value).chain(["TRUE", "Express"]).collect();
    ensure!(saved == expected, "the application saved {saved:?}");
    println!("\nThe application saved {}.", saved.join(" | "));
    agent.finish()
}
