//! A client that is not our own.

use crate::prelude::*;

scenarios!(both: the_official_typescript_client_completes_a_task);

fn the_official_typescript_client_completes_a_task(desktop: &Desktop) {
    let text = "Grüße from TypeScript";
    let (script, app) = (typescript::compile().expect("the script"), desktop.fixture());
    let server = desktop.server_command();
    let mut node = std::process::Command::new("node");
    node.arg(script.path().join("client.mjs")).arg(text);
    node.arg(server.get_program()).args(server.get_args());
    for (name, value) in server.get_envs() {
        match value {
            Some(value) => node.env(name, value),
            None => node.env_remove(name),
        };
    }
    let output = node.output().expect("Node.js");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    app.assert_text(Pane::Main, text);
}
