//! The shell outlives whatever a server does.

use super::access::socket_folder;
use crate::prelude::*;

scenarios!(gnome(Setup::STANDARD): the_shell_outlives_a_server_that_dies_with_input_on_its_way);
#[cfg(feature = "gnome")]
scenarios!(gnome(Setup::STANDARD): the_shell_outlives_requests_in_any_order);

/// Runs a script that talks to the extension in the server's place.
pub(super) fn play_servers(desktop: &Desktop, script: &str) {
    let mut python = desktop.python(script);
    python.arg(socket_folder(desktop).join("gnome-shell-wayland-0"));
    assert!(python.status().expect("Python").success());
}

fn the_shell_outlives_a_server_that_dies_with_input_on_its_way(desktop: &Desktop) {
    play_servers(desktop, include_str!("dying_servers.py"));
    let scene = Scene::new(desktop);
    scene.act("type_text", json!({"text": "alive"})).completed();
    scene.app.assert_text(Pane::Main, "alive");
}

#[cfg(feature = "gnome")]
fn the_shell_outlives_requests_in_any_order(desktop: &Desktop) {
    desktop.set_setting("org.gnome.desktop.interface", "enable-animations", "true");
    let _windows = (desktop.fixture(), Program::editor(desktop, None));
    play_servers(desktop, include_str!("random_requests.py"));
    desktop.console().gnome().wait_until("nothing is held", |it| it.held.is_empty()).expect("rest");
}
