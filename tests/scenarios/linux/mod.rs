//! What only Linux and X11 have.

mod accessx;
mod app_names;
mod grabs;
mod keymap;
mod late_listing;
mod leftover_pixels;
mod lockers;
mod managers;
mod modality;
mod named_desktops;
mod private_desktop;
mod screen;
mod session;
mod unread_keys;
mod visible_desktop;

use std::process::{Child, Stdio};

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xinput::{self, ConnectionExt as _, Device};
use x11rb::protocol::xproto::Window;
use x11rb::protocol::xtest::ConnectionExt as _;

use crate::prelude::*;

/// Runs a program on the desktop until it ends, and asserts that it succeeds.
#[track_caller]
fn run(desktop: &Desktop, command_line: &[&str]) {
    let output = desktop
        .linux_command(command_line[0])
        .args(&command_line[1..])
        .output()
        .expect("a program");
    assert!(output.status.success(), "{command_line:?}: {output:?}");
}

/// A program on the desktop, which ends when this is dropped.
struct Running(Child);

impl Running {
    #[track_caller]
    fn start(desktop: &Desktop, command_line: &[&str]) -> Self {
        let mut command = desktop.linux_command(command_line[0]);
        command.args(&command_line[1..]).stdout(Stdio::null()).stderr(Stdio::null());
        Self(command.spawn().expect("a program"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

/// Ends one of the desktop's own programs.
#[track_caller]
fn end(desktop: &Desktop, program: &str) {
    desktop.prevent_reuse();
    let find =
        || desktop.processes().into_iter().find(|process| process.command_line[0] == program);
    find().expect("the program").signal("TERM");
    eventually("the program has ended", || find().is_none());
}

fn root(desktop: &Desktop) -> Window {
    desktop.console().connection().setup().roots[0].root
}

/// The fixture's main window, as the X server names it.
fn main_window(scene: &Scene) -> Window {
    scene.app.pane(Pane::Main).handle.try_into().expect("an X window")
}

/// A shell command for xterm that copies what is typed to the file `$0`. It sets the title once it is ready.
const TRANSCRIBER: &str = r#"stty -icanon; printf '\033]2;Ready\007'; cat > "$0""#;

/// Types `text` into the xterm that runs [`TRANSCRIBER`] on `file`.
#[track_caller]
fn assert_xterm_gets(server: &Client, file: &std::path::Path, text: &str) {
    let ready = json!({"title_contains": "Ready", "timeout_ms": 30_000});
    let target = server.call("wait_for_window", ready).ok().at::<String>("/window/id");
    let typing = json!({"target_ref": target, "activate": true, "text": text, "observation": {"mode": "none"}});
    server.call("type_text", typing).completed();
    let typed = || std::fs::read_to_string(file).unwrap_or_default();
    poll(|| (typed().chars().count() >= text.chars().count()).then_some(()));
    assert_eq!(typed(), text);
}

/// The id of the input device with this name.
#[track_caller]
fn device(desktop: &Desktop, name: &str) -> u16 {
    let connection = desktop.console().connection();
    connection.xinput_xi_query_version(2, 2).expect("a request").reply().expect("XInput 2");
    let devices = connection.xinput_xi_query_device(Device::ALL).expect("a request").reply();
    let mut devices = devices.expect("the devices").infos.into_iter();
    devices.find(|device| device.name == name.as_bytes()).expect("the device").deviceid
}

/// Unlike the console's keys, this one comes from a keyboard with a keymap of its own.
#[track_caller]
fn tap_shift_on_the_users_keyboard(desktop: &Desktop) {
    const LEFT_SHIFT: u8 = 50;
    desktop.prevent_reuse();
    let connection = desktop.console().connection();
    let keyboard = device(desktop, "Xvfb keyboard").try_into().expect("a small id");
    let extension = connection.extension_information(xinput::X11_EXTENSION_NAME);
    let first_event = extension.expect("a reply").expect("XInput").first_event;
    for event in [xinput::DEVICE_KEY_PRESS_EVENT, xinput::DEVICE_KEY_RELEASE_EVENT] {
        let fake =
            connection.xtest_fake_input(first_event + event, LEFT_SHIFT, 0, 0, 0, 0, keyboard);
        fake.expect("a request").check().expect("a key");
    }
}
