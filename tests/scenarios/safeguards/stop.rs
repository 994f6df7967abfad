//! A client stops all work, one request, or the whole connection.

use super::moves::DRAG;
use crate::prelude::*;

scenarios!(both:
    a_stop_ends_a_drag_and_nothing_clears_it,
    a_cancelled_drag_lets_go_and_later_actions_work,
    closing_the_connection_ends_a_drag_and_drops_what_was_queued,
);

fn a_stop_ends_a_drag_and_nothing_clears_it(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let drag = scene.begin_long_drag();
    let queued = scene.begin("type_text", json!({"text": "queued"}));
    scene.server.call("stop_desktop_work", json!({})).ok();

    let drag = drag.wait();
    assert_eq!(drag["status"], "partially_sent");
    assert_eq!(drag["input"]["cleanup"], "succeeded");
    queued.wait().refused("desktop_work_stopped");
    scene.app.assert_nothing_held();
    assert_eq!(scene.wait_for_status("/stop_state", "stopped")["stop_reason"], "client_stop");

    scene.end_session();
    let begin = json!({"target_ref": scene.target});
    scene.server.call("begin_control_session", begin).refused("desktop_work_stopped");
    scene.press("a").refused("desktop_work_stopped");
    for tool in ["list_windows", "list_displays", "capture_display"] {
        scene.server.call(tool, json!({})).ok();
    }
    assert_eq!(scene.app.pane(Pane::Main).text, "");
    assert_eq!(scene.server.notifications().len(), 0, "only the user's stop is announced");
}

fn a_cancelled_drag_lets_go_and_later_actions_work(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.begin_long_drag().cancel();
    scene.app.assert_nothing_held();
    assert_drag_was_cut_short(&scene);
    assert_eq!(scene.status()["stop_state"], "ready");
    scene.press("a").completed();
    scene.app.assert_text(Pane::Main, "a");
}

fn closing_the_connection_ends_a_drag_and_drops_what_was_queued(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let _unanswered =
        (scene.begin_long_drag(), scene.begin("type_text", json!({"text": "queued"})));
    let status = scene.server.close();
    assert!(status.success(), "{status}");
    scene.app.assert_nothing_held();
    assert_drag_was_cut_short(&scene);
    assert_eq!(scene.app.pane(Pane::Main).text, "");
    eventually("every helper has exited", || scene.server.processes().is_empty());
}

fn assert_drag_was_cut_short(scene: &Scene<'_>) {
    let end = Event::ButtonUp(MouseButton::Left, SPOT.offset_by(DRAG));
    assert!(!scene.app.input(Pane::Main).contains(&end), "the drag ran to its end");
}
