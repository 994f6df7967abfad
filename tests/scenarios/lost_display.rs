//! Displays that change, go away or were never there.

use crate::prelude::*;

scenarios!(simulated(Setup::TWO_DISPLAYS): unplugging_a_display_retires_references_and_images);
scenarios!(simulated(Setup::STANDARD): losing_the_display_server_in_mid_text_leaves_no_process);
scenarios!(x11(Setup::STANDARD): without_a_display_the_server_answers_and_says_what_is_missing);

fn unplugging_a_display_retires_references_and_images(desktop: &Desktop) {
    let mut scene = Scene::new(desktop);
    let shot = scene.server.call("capture_display", json!({})).ok();
    let mut xrandr = desktop.linux_command("xrandr");
    xrandr.args(["--output", "DUMMY1", "--off"]);
    assert!(xrandr.status().is_ok_and(|status| status.success()));
    eventually("one display is left", || {
        scene.server.call("list_displays", json!({}))["count"] == 1
    });
    scene.act("type_text", json!({"text": "stale"})).refused("target_invalidated");

    scene.app.tell(Command::Close(Pane::Main));
    scene.app.tell(Command::Open(Pane::Main, Pane::Main.spec()));
    eventually("it is active", || desktop.console().active_title().is_some_and(|t| t == "Fixture"));
    scene.app.place(Pane::Main, Pane::Main.spec().bounds);
    scene.app.focus(Pane::Main);
    scene.start_over(Pane::Main);
    let stale = json!({"observation_id": shot["observation_id"], "image_x": 200, "image_y": 160});
    assert_eq!(scene.act("click_mouse", stale)["status"], "not_started");
    scene.start_over(Pane::Main);
    scene.act("click_mouse", scene.spot()).completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}

fn losing_the_display_server_in_mid_text_leaves_no_process(desktop: &Desktop) {
    desktop.spoil();
    let scene = Scene::new(desktop);
    let typing = scene.begin_long_text();
    let display = desktop.processes().into_iter().find(|process| process.command_line[0] == "Xvfb");
    display.expect("the display server").signal("TERM");

    // Wine ends every program that has a window; a Linux server lives to tell.
    let answer = typing.wait_for(PATIENCE);
    if desktop.platform == Platform::X11 {
        let result = answer.expect("an answer").ok();
        assert!(
            ["partially_sent", "unknown"].contains(&&*result.at::<String>("/status")),
            "{result:?}"
        );
        scene.server.call("capture_display", json!({})).refused("control_environment_unavailable");
        assert_eq!(scene.status()["status"], "degraded");
    } else if let Ok(result) = answer {
        assert_ne!(result["status"], "completed");
    }
    scene.server.close();
    eventually("every helper has gone", || scene.server.processes().is_empty());
}

fn without_a_display_the_server_answers_and_says_what_is_missing(desktop: &Desktop) {
    let server = Client::start(desktop.server_command().env_remove("DISPLAY"), Manner::default());
    let server = server.expect("a server");
    server.call("get_server_status", json!({})).ok();
    let refusal =
        server.call("capture_display", json!({})).refused("control_environment_unavailable");
    assert!(refusal.at::<String>("/error/message").contains("--private-desktop"), "{refusal:?}");
}
