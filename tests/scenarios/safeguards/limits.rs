//! The limits that the user sets on the command line.

use crate::prelude::*;

scenarios!(both:
    the_observing_profile_has_no_tool_that_acts,
    only_the_chosen_tools_are_served,
    a_denied_application_cannot_be_named_seen_or_driven,
    an_application_that_is_not_on_the_allowed_list_cannot_either,
    an_allowed_application_can_be_driven,
    a_limit_that_could_match_nothing_keeps_the_server_from_starting,
);

fn the_observing_profile_has_no_tool_that_acts(desktop: &Desktop) {
    let scene = Scene::of(desktop.server(&["--profile", "observe"]), desktop.fixture());
    let names = tool_names(&scene.server);
    for acting in
        ["begin_control_session", "click_mouse", "type_text", "focus_window", "run_actions"]
    {
        assert!(!names.contains(&acting), "{acting} is served");
    }
    scene.server.call("capture_window", json!({"window_id": scene.target})).ok();
    assert!(scene.click().is_error);
    assert_eq!(scene.app.input(Pane::Main), []);
}

fn only_the_chosen_tools_are_served(desktop: &Desktop) {
    let server = desktop.server(&["--tools", "list_windows,click_mouse"]);
    let scene = Scene::of(server, desktop.fixture());
    assert_eq!(tool_names(&scene.server), ["list_windows", "click_mouse"]);
    assert!(scene.press("a").is_error);
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}

fn a_denied_application_cannot_be_named_seen_or_driven(desktop: &Desktop) {
    assert_ruled_out(desktop, &["--deny-app", r#"keepass.exe, "C:\Tools\FIXTURE.exe""#]);
}

fn a_limit_that_could_match_nothing_keeps_the_server_from_starting(desktop: &Desktop) {
    for name in [" ", "keepass*", "/opt/keepass/"] {
        let run = desktop.server_command().args(["--print-tools", "--deny-app", name]).output();
        let output = run.expect("the server");
        assert!(!output.status.success(), "{name:?} is accepted");
        assert!(String::from_utf8_lossy(&output.stderr).contains("executable's name"));
    }
}

fn an_application_that_is_not_on_the_allowed_list_cannot_either(desktop: &Desktop) {
    assert_ruled_out(desktop, &["--allow-app", "notepad.exe"]);
}

fn an_allowed_application_can_be_driven(desktop: &Desktop) {
    let server = desktop.server(&["--allow-app", "notepad", "--allow-app", "fixture"]);
    let scene = Scene::of(server, desktop.fixture());
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}

fn assert_ruled_out(desktop: &Desktop, limit: &[&str]) {
    let (server, app) = (desktop.server(limit), desktop.fixture());
    let target = server.call("list_windows", json!({})).ok().at("/windows/0/id");
    let scene = Scene { server, app, target };
    scene.app.tell(Command::Retitle(Pane::Main, "Payroll".into()));
    let listing = scene.server.call("list_windows", json!({})).ok();
    assert!(!listing.to_string().contains("Payroll"), "{listing:?}");
    let search = json!({"title_contains": "Payroll", "timeout_ms": 0});
    assert_eq!(scene.server.call("wait_for_window", search).ok()["matched"], false);

    scene.click().refused("application_not_allowed");
    scene.press("a").refused("application_not_allowed");
    for tool in ["capture_window", "read_window", "focus_window"] {
        let reply = scene.server.call(tool, json!({"window_id": scene.target}));
        reply.refused("application_not_allowed");
    }
    assert_eq!(scene.app.input(Pane::Main), []);

    let Rect { left, top, width, height } = scene.app.pane(Pane::Main).bounds;
    let region = json!({
        "display_id": "primary", "x": left, "y": top, "width": width, "height": height,
        "include_cursor": false,
    });
    let image = scene.server.call("capture_region", region).ok().image();
    let pixels = image.bytes().as_chunks::<4>().0;
    assert!(pixels.iter().all(|pixel| *pixel == pixels[0]), "some of the window shows");
    assert_ne!(image.pixel(0, 0), Some(Pane::Main.colour()));
}

fn tool_names(server: &Client) -> Vec<&str> {
    server.tools.iter().map(|tool| &tool["name"]).filter_map(Value::as_str).collect()
}
