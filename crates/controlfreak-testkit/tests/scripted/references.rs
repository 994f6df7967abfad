//! Window references: opaque, stable, short-lived and bounded.

use std::time::Duration;

use controlfreak_core::engine::Settings;
use controlfreak_core::geometry::Rect;
use controlfreak_testkit::scripted::{Call, Window};
use serde_json::json;

use crate::rig::{APP, OTHER, Rig, assert_has};

#[test]
fn an_unchanged_window_keeps_its_id_whatever_its_title() {
    let rig = Rig::new();
    rig.world(|world| world.window(APP).facts.title = "App *".into());
    assert_eq!(rig.id_of("App *"), rig.target);
    rig.world(|world| world.window(APP).facts.bounds.left += 1);
    assert_ne!(rig.id_of("App *"), rig.target);
}

#[test]
fn handles_and_other_servers_references_name_nothing() {
    let rig = Rig::new();
    let foreign = Rig::with(Settings { seed: 99, ..Settings::default() }, |_| {}).target.clone();
    for made_up in [json!(APP.0.to_string()), json!(format!("{:#x}", APP.0)), json!("w1"), foreign]
    {
        rig.assert_refused(
            &rig.click(250, 250, json!({"target_ref": made_up})),
            "target_invalidated",
        );
    }
    assert_eq!(rig.desktop.count(Call::ShowGlow), 0);
}

#[test]
fn a_reference_lasts_five_minutes_from_its_latest_observation() {
    let rig = Rig::new();
    rig.desktop.advance(Duration::from_secs(299));
    assert_eq!(rig.id_of("App"), rig.target);
    rig.desktop.advance(Duration::from_secs(299));
    rig.element("Name");
    rig.desktop.advance(Duration::from_secs(299));
    assert_has!(rig.poke(), {"status": "completed"});

    let rig = Rig::new();
    rig.desktop.advance(Duration::from_secs(301));
    rig.assert_refused(&rig.poke(), "target_invalidated");
}

#[test]
fn the_cache_forgets_the_oldest_but_never_a_window_that_is_still_observed() {
    let crowd = |world: &mut controlfreak_testkit::scripted::World| {
        let handles = (0..100).map(|_| world.open(Window::new("Crowd", Rect::new(0, 400, 9, 9))));
        let handles: Vec<_> = handles.collect();
        world.raise(APP);
        handles
    };
    let rig = Rig::new();
    let oldest = rig.id_of("Other");
    let handles = rig.world(|world| {
        world.window(OTHER).facts.bounds.left += 1;
        crowd(world)
    });
    for _ in 0..50 {
        rig.world(|world| handles.iter().for_each(|&w| world.window(w).facts.bounds.left += 1));
        rig.desktop.advance(Duration::from_millis(1));
        assert_eq!(rig.id_of("App"), rig.target);
    }
    rig.world(|world| world.window(OTHER).facts.bounds.left -= 1);
    let result = rig.call("begin_control_session", json!({"target_ref": oldest}));
    assert_has!(result, {"error": {"code": "target_invalidated"}});
    assert_has!(rig.poke(), {"status": "completed"});
}

#[test]
fn a_screenshot_has_a_reference_only_if_the_foreground_held_still() {
    for tool in ["capture_display", "read_text_in_region"] {
        let rig = Rig::new();
        assert_has!(rig.call(tool, json!({})), {"target_ref": rig.target});
        rig.desktop.before(Call::Capture, 1, |world| world.window(APP).facts.bounds.left += 1);
        assert_has!(rig.call(tool, json!({})), {"target_ref": null, "error": null}, "{tool}");
        rig.desktop.before(Call::Capture, 1, |world| world.raise(OTHER));
        assert_has!(rig.call(tool, json!({})), {"target_ref": null, "error": null}, "{tool}");
    }
}

#[test]
fn a_list_that_is_cut_short_says_so_and_keeps_the_window_in_front() {
    let rig = Rig::new();
    assert_has!(rig.call("list_windows", json!({})), {"truncated": false});
    rig.world(|world| {
        for _ in 0..300 {
            world.open(Window::new("Crowd", Rect::new(0, 400, 9, 9)));
        }
        world.foreground = Some(APP);
    });
    let list = rig.call("list_windows", json!({}));
    assert_has!(list, {"count": 256, "truncated": true});
    assert_eq!(list["windows"][0]["id"], rig.target);
}
