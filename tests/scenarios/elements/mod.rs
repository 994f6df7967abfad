//! Reading and operating the elements of real applications.

#[cfg(target_os = "linux")]
mod adwaita;
#[cfg(target_os = "linux")]
mod browser;
mod content;
mod fields;
mod forms;
#[cfg(target_os = "linux")]
mod gtk;
#[cfg(target_os = "linux")]
mod gtk4_popovers;
mod masked;
pub(crate) mod menus;
mod rows;
mod saving;
#[cfg(target_os = "linux")]
mod spin_button;
#[cfg(target_os = "linux")]
mod toolkits;
mod win32;
mod windows_toolkits;
#[cfg(target_os = "linux")]
mod wine;

use crate::prelude::*;

/// What is entered into every sign-up form.
const ENTRIES: [(&str, &str); 5] = [
    ("Name", "Zoë Müller"),
    ("Email", "zoe@example.org"),
    ("Street", "1 \"High\" St"),
    ("City", "京都"),
    ("Phone", "555 0100"),
];

/// Fills in and submits a form that is in the background, in three calls and under 6 KB.
fn sign_up_in_three_calls(desktop: &Desktop, form: &mut Program, expect: &Value) {
    form.outline_with("Submit");
    let _in_front = desktop.fixture();
    form.server = desktop.server(&[]);

    let listed = form.list();
    let read = form.read(json!({}));
    let outline = Outline::of(&read);
    assert!(ENTRIES.map(|(name, _)| outline.0.find(&format!("textbox \"{name}\""))).is_sorted());
    let step = |start: &str, verb: &str, value: Option<&str>| {
        let element = outline.find(start);
        json!({"action": "act_on_element", "element_ref": element, "element_action": verb, "value": value})
    };
    let fill = |(name, value)| step(&format!("textbox \"{name}\""), "set_value", Some(value));
    let mut steps = ENTRIES.map(fill).to_vec();
    steps.push(step("checkbox \"Subscribe\" unchecked", "toggle", None));
    steps.push(step(
        "combobox \"Country\" value=\"France\" options=\"France\",\"Japan\"",
        "select",
        Some("Japan"),
    ));
    steps.push(step("button \"Submit\"", "invoke", None));
    let expect = with(json!({"timeout_ms": 20000}), expect.clone());
    let ran = form.act("run_actions", json!({"steps": steps, "activate": true, "expect": expect}));

    let ran = ran.completed();
    assert_eq!(ran["effect_verification"], "verified", "{ran:?}");
    let bytes: usize = [listed, read, ran].iter().map(|reply| reply.body.to_string().len()).sum();
    assert!(bytes < 6000, "{bytes} bytes");
}
