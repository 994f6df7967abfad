//! A capture that comes back black is taken another way, or named for what it is.

use serde_json::{Value, json};

use crate::rig::{APP, OTHER, Rig, assert_has};

fn rig(is_black_on_screen: bool, is_black_when_asked: bool) -> Rig {
    Rig::on(|world| {
        let app = world.window(APP);
        app.is_black_on_screen = is_black_on_screen;
        app.is_black_when_asked = is_black_when_asked;
    })
}

fn capture(rig: &Rig) -> Value {
    rig.call("capture_window", json!({"window_id": rig.target}))
}

fn cover(rig: &Rig) {
    rig.world(|world| {
        world.window(OTHER).facts.bounds.left = 200;
        world.raise(OTHER);
    });
}

#[test]
fn a_window_that_is_black_on_screen_is_asked_for_its_own_pixels() {
    let shot = capture(&rig(true, false));
    assert_has!(shot, {"capture_method": "window_surface", "warning": null});
}

#[test]
fn a_covered_window_that_draws_itself_black_is_taken_from_the_screen() {
    let rig = rig(false, true);
    cover(&rig);
    assert_has!(capture(&rig), {"capture_method": "scripted", "occluded": true, "warning": null});
}

#[test]
fn a_window_that_is_black_either_way_gives_a_blank_frame_warning_in_every_image() {
    let rig = rig(true, true);
    let warned = json!({"warning": "blank_frame"});
    assert_has!(capture(&rig), (warned));
    assert_has!(rig.call("capture_display", json!({})), (warned));
    let pressed = rig.observe("press_keys", json!({"keys": ["a"]}));
    assert_has!(pressed, {"observation": {"screenshot": warned}});
    cover(&rig);
    assert_has!(capture(&rig), {"occluded": false, "warning": "blank_frame"});
}
