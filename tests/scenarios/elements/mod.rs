//! Reading and operating the elements of real applications.

#[cfg(target_os = "linux")]
mod browser;
mod forms;
#[cfg(target_os = "linux")]
mod gtk;
mod menus;
mod rows;
mod saving;
mod win32;

use std::io::Read;
use std::process::{Child, Command, Stdio};

use crate::prelude::*;

/// An application with one window, which ends when this is dropped.
struct Program {
    child: Child,
    server: Client,
    target: String,
    title: &'static str,
}

impl Program {
    /// Waits for a window whose title has `title` in it.
    #[track_caller]
    fn start(desktop: &Desktop, command: &mut Command, title: &'static str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let child = command.spawn().expect("run `cargo xtask provision`");
        let mut program = Self { child, server: desktop.server(&[]), target: String::new(), title };
        let wanted = json!({"title_contains": title, "is_foreground": true, "timeout_ms": 30000});
        let found = program.server.call("wait_for_window", wanted).ok();
        assert_eq!(found["matched"], true, "{title} did not open");
        program.list();
        program
    }

    /// The Win32 fixture of that `kind`, or `yad` with these arguments.
    fn dialog(desktop: &Desktop, kind: &str, title: &'static str, yad: &[&str]) -> Self {
        let mut command = match desktop.platform {
            Platform::Windows => desktop.command(build::form().expect("the form")),
            Platform::X11 => desktop.command("yad"),
        };
        match desktop.platform {
            Platform::Windows => command.arg(kind),
            Platform::X11 => {
                command.args(["--title", title, "--geometry=400x540+900+200"]).args(yad)
            }
        };
        Self::start(desktop, &mut command, title)
    }

    /// Mousepad or Notepad, with an empty document.
    fn editor(desktop: &Desktop) -> Self {
        let title = if desktop.platform == Platform::X11 { "Mousepad" } else { "Notepad" };
        let mut editor = Self::start(desktop, &mut desktop.command(title.to_lowercase()), title);
        editor.outline_with("textbox");
        editor
    }

    /// Takes a fresh reference to the window.
    #[track_caller]
    fn list(&mut self) -> Reply {
        let listed = self.server.call("list_windows", json!({})).ok();
        let is_it =
            |window: &Value| window["title"].as_str().is_some_and(|t| t.contains(self.title));
        let window = listed.at::<Vec<Value>>("/windows").into_iter().find(is_it);
        self.target = window.expect("the window")["id"].as_str().expect("an id").into();
        listed
    }

    #[track_caller]
    fn read(&self, arguments: Value) -> Reply {
        let defaults = json!({"window_id": self.target, "timeout_ms": 30000});
        self.server.call("read_window", with(defaults, arguments)).ok()
    }

    /// The outline, once it has `text` in it.
    #[track_caller]
    fn outline_with(&mut self, text: &str) -> Outline {
        let mut outline = String::new();
        poll(|| {
            self.list();
            let read = self.server.call("read_window", json!({"window_id": self.target}));
            outline = read["outline"].as_str().map_or_else(|| read.body.to_string(), Into::into);
            outline.contains(text).then_some(())
        })
        .unwrap_or_else(|| panic!("{text} never showed in\n{outline}"));
        Outline(outline)
    }

    /// Calls an action on the window. It observes no image.
    #[track_caller]
    fn act(&self, tool: &str, arguments: Value) -> Reply {
        let defaults = json!({"target_ref": self.target, "observation": {"mode": "metadata"}});
        self.server.call(tool, with(defaults, arguments))
    }

    #[track_caller]
    fn on(&self, element: &str, verb: &str, more: Value) -> Reply {
        self.act("act_on_element", with(json!({"element_ref": element, "action": verb}), more))
    }

    /// What it printed before it exited.
    fn output(&mut self) -> String {
        eventually("it has exited", || self.child.try_wait().is_ok_and(|ended| ended.is_some()));
        let mut output = String::new();
        self.child.stdout.take().expect("a pipe").read_to_string(&mut output).expect("text");
        output.trim().into()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

struct Outline(String);

impl Outline {
    #[track_caller]
    fn of(reply: &Reply) -> Self {
        Self(reply.at("/outline"))
    }

    /// The reference of the first line that starts with `start`.
    #[track_caller]
    fn find(&self, start: &str) -> String {
        let line = self.0.lines().find(|line| line.trim_start().starts_with(start));
        let line = line.unwrap_or_else(|| panic!("no {start} in\n{}", self.0));
        line[line.rfind('[').expect("a reference") + 1..line.rfind(']').expect("its end")].into()
    }
}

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
