//! Switching virtual desktops, which Wine does not have.

use crate::prelude::*;

scenarios!(x11(Setup::STANDARD): a_switch_ends_the_session_and_can_be_undone_with_no_target);
scenarios!(wine(Setup::STANDARD): without_virtual_desktops_a_switch_is_refused);

fn a_switch_ends_the_session_and_can_be_undone_with_no_target(desktop: &Desktop) {
    desktop.prevent_reuse();
    let mut scene = Scene::new(desktop);
    let away = scene.act("switch_virtual_desktop", json!({"direction": "right"})).completed();
    assert_eq!(away["action"]["changed"], true);
    assert_eq!(scene.status()["session"]["state"], "dormant");
    scene.act("type_text", json!({"text": "away"})).refused("target_invalidated");

    let back =
        scene.server.call("switch_virtual_desktop", json!({"direction": "left"})).completed();
    assert_eq!(back["action"]["completed_steps"], 1);
    scene.start_over(Pane::Main);
    scene.act("type_text", json!({"text": "back", "activate": true})).completed();
    scene.app.assert_text(Pane::Main, "back");
}

fn without_virtual_desktops_a_switch_is_refused(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let result = scene.act("switch_virtual_desktop", json!({"direction": "right"}));
    assert_eq!(result.refused("unsupported_platform_operation")["action"]["changed"], false);
    scene.app.assert_input(Pane::Main, &[]);
}
