//! Points land on the exact pixel, however they are named.

use std::time::Duration;

use controlfreak_core::backend::{Axis, WHEEL_NOTCH, WindowState};
use controlfreak_core::geometry::{Point, Rect};
use controlfreak_testkit::scripted::{Event, World};
use controlfreak_testkit::with;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::rig::{APP, APP_BOUNDS, LEFT_BUTTON, Rig, assert_has, assert_mentions, seeded};

/// The target covers both displays.
fn spanning(left: Rect, main: Rect) -> Rig {
    Rig::on(|world| {
        (world.displays[0].bounds, world.displays[1].bounds) = (left, main);
        world.window(APP).facts.bounds = left.union(main);
        world.window(APP).widgets.clear();
    })
}

fn click_image(rig: &Rig, shot: &Value, x: i64, y: i64) -> Value {
    rig.act(
        "click_mouse",
        json!({"observation_id": shot["observation_id"], "image_x": x, "image_y": y}),
    )
}

fn last_click(rig: &Rig) -> Point {
    rig.places_of(Event::Down(LEFT_BUTTON)).pop().unwrap().0
}

#[test]
fn a_point_of_a_halved_4k_image_lands_at_twice_its_coordinates() {
    let rig = spanning(Rect::new(-320, 0, 320, 240), Rect::new(0, 0, 3840, 2160));
    let shot = rig.call("capture_display", json!({"max_width": 1920}));
    assert_has!(click_image(&rig, &shot, 900, 500), {"status": "completed"});
    let Point { x, y } = last_click(&rig);
    assert!((1800..=1801).contains(&x) && (1000..=1001).contains(&y), "{x}, {y}");
}

#[test]
fn both_sides_of_the_seam_between_displays_are_reachable() {
    let rig = spanning(Rect::new(-1920, -627, 1920, 1080), Rect::new(0, 0, 1920, 1080));
    for (display, local_x, x, y) in [
        ("left", 0, -1920, -622),
        ("left", 1919, -1, -622),
        ("main", 0, 0, 5),
        ("main", 1919, 1919, 5),
    ] {
        assert_has!(rig.click(local_x, 5, json!({"display_id": display})), {
            "position": {"display_id": display, "local_x": local_x, "local_y": 5, "virtual_x": x, "virtual_y": y},
        });
        assert_eq!(last_click(&rig), Point::new(x, y));
    }
    for outside in [-1, 1920] {
        assert_has!(rig.click(outside, 700, json!({"display_id": "left"})), {"error": {"code": "invalid_arguments"}});
    }
}

#[test]
fn bare_coordinates_are_refused_once_a_scaled_or_cropped_image_has_been_seen() {
    let bare = json!({"x": 250, "y": 250});
    for crop_or_scale in
        [json!({"max_width": 320}), json!({"x": 20, "y": 20, "width": 300, "height": 300})]
    {
        let rig = Rig::new();
        rig.call("capture_display", json!({}));
        assert_has!(rig.act("move_mouse", bare.clone()), {"status": "completed"});
        rig.call("capture_region", crop_or_scale);
        let result = rig.act("click_mouse", bare.clone());
        assert_has!(result, {"status": "not_started", "error": {"code": "invalid_arguments"}});
        assert_mentions(&result, &["observation_id", "display_id"]);
        assert_has!(rig.poke(), {"status": "completed"});
    }
}

#[test]
fn an_image_goes_stale_with_time_the_layout_or_the_targets_bounds() {
    let changes: [fn(&mut World); 3] = [
        |_| {},
        |world| world.displays[1].scale = 2.0,
        |world| world.window(APP).facts.bounds.left += 3,
    ];
    for (change, seconds) in changes.into_iter().zip([301, 0, 0]) {
        let mut rig = Rig::new();
        let shot = rig.call("capture_display", json!({}));
        rig.world(change);
        rig.desktop.advance(Duration::from_secs(seconds));
        rig.target = rig.id_of("App");
        assert_has!(click_image(&rig, &shot, 250, 250), {"status": "not_started"});
    }
}

#[test]
fn displays_at_200_and_125_percent_share_one_space_and_a_move_between_them_spoils_the_old_image() {
    let (at_200, at_125) = (Rect::new(20, 20, 400, 320), Rect::new(-300, -40, 250, 200));
    let mut rig = Rig::on(|world| {
        (world.displays[0].scale, world.displays[1].scale) = (1.25, 2.0);
        world.window(APP).facts.bounds = at_200;
    });
    let capture = |rig: &Rig, bounds: Rect, scale: f64| {
        let shot = rig.call("capture_window", json!({"window_id": rig.target}));
        assert_has!(shot, {
            "window": {"bounds": bounds}, "source_bounds": bounds, "display": {"scale": scale},
            "image_width": bounds.width, "image_height": bounds.height,
        });
        shot
    };
    let before = capture(&rig, at_200, 2.0);
    assert_has!(click_image(&rig, &before, 240, 160), {"status": "completed"});

    rig.world(|world| world.window(APP).facts.bounds = at_125);
    rig.end_session();
    rig.target = rig.id_of("App");
    assert_has!(click_image(&rig, &before, 240, 160), {"status": "not_started"});
    rig.end_session();
    let after = capture(&rig, at_125, 1.25);
    assert_has!(click_image(&rig, &after, 150, 100), {"status": "completed"});
    let clicks = [Point::new(260, 180), Point::new(-150, 60)].map(|point| (point, APP));
    assert_eq!(rig.places_of(Event::Down(LEFT_BUTTON)), clicks);
}

#[test]
fn an_element_on_a_display_above_and_left_of_the_primary_is_clicked() {
    let rig = Rig::on(|world| {
        world.displays[0].bounds = Rect::new(-1080, -627, 1080, 1920);
        world.window(APP).facts.bounds = Rect { left: -1000, top: -600, ..APP_BOUNDS };
    });
    let element = json!({"element_ref": rig.element("Agree")});
    assert_has!(rig.act("click_mouse", element), {"status": "completed"});
    assert_eq!(last_click(&rig), Point::new(-940, -538));
}

#[test]
fn a_window_image_maps_even_where_the_window_hangs_off_the_screen() {
    let rig = Rig::on(|world| {
        world.window(APP).facts.bounds = Rect { left: 500, top: 300, ..APP_BOUNDS }
    });
    let shot = rig.call("capture_window", json!({"window_id": rig.target}));
    assert_has!(click_image(&rig, &shot, 120, 25), {"status": "completed"});
    assert_eq!(last_click(&rig), Point::new(620, 325));
    assert_has!(click_image(&rig, &shot, 300, 25), {"status": "not_started"});
}

#[test]
fn an_element_is_clicked_where_it_is_now() {
    let rig = Rig::new();
    let element = json!({"element_ref": rig.element("Agree")});
    rig.world(|world| world.window(APP).widget("Agree").bounds = Rect::new(200, 200, 20, 20));
    assert_has!(rig.act("click_mouse", element), {"status": "completed"});
    assert_eq!(last_click(&rig), Point::new(230, 230));
}

#[test]
fn a_wheel_turns_as_far_as_asked_in_steps_of_at_most_a_notch() {
    for (resolution, delta_x, delta_y) in [(1, 50, -250), (WHEEL_NOTCH, -240, 12_000)] {
        let rig = Rig::on(|world| world.wheel_resolution = resolution);
        rig.act(
            "scroll_mouse",
            json!({"x": 250, "y": 250, "delta_x": delta_x, "delta_y": delta_y}),
        );
        let mut turned = (0, 0);
        for received in rig.received() {
            if let Event::Wheel(axis, distance) = received.event {
                assert!(distance.abs() <= WHEEL_NOTCH && received.pointer == Point::new(250, 250));
                *if axis == Axis::Horizontal { &mut turned.0 } else { &mut turned.1 } += distance;
            }
        }
        assert_eq!(turned, (delta_x, delta_y));
    }
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

/// Whether `pixel` lies under the centre of the `index`th of `count` equal parts of a span.
fn is_under_centre(pixel: i32, index: i64, count: i64, start: &Value, length: &Value) -> bool {
    let offset = i64::from(pixel) - number(start);
    (2 * count * offset..=2 * count * (offset + 1)).contains(&((2 * index + 1) * number(length)))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_point_of_any_crop_or_zoom_lands_on_the_pixel_that_it_shows(
        (left, top) in (-3000..-400, -900..900),
        (x, y, width, height) in (0..100, 0..100, 1..300, 1..300),
        max_width in 1..400,
        zoom: bool,
        (column, line) in (0..1000i64, 0..1000i64),
    ) {
        let rig = spanning(Rect::new(left, top, 400, 400), Rect::new(0, 0, 64, 48));
        let region = json!({"display_id": "left", "x": x, "y": y, "width": width, "height": height});
        let mut shot = rig.call("capture_region", with(region, json!({"max_width": max_width})));
        assert_has!(shot, {"source_bounds": {"left": left + x, "top": top + y, "width": width, "height": height}});
        let size = |shot: &Value| (number(&shot["image_width"]), number(&shot["image_height"]));
        if zoom {
            let (width, height) = size(&shot);
            let corner = shot["source_bounds"].clone();
            shot = rig.call("capture_region", json!({
                "observation_id": shot["observation_id"],
                "image_x": width / 2, "image_y": height / 2,
                "image_width": width - width / 2, "image_height": height - height / 2,
            }));
            let right = |bounds: &Value| number(&bounds["left"]) + number(&bounds["width"]);
            prop_assert_eq!(right(&shot["source_bounds"]), right(&corner));
        }
        let ((width, height), source) = (size(&shot), &shot["source_bounds"]);
        let (column, line) = (column % width, line % height);
        assert_has!(click_image(&rig, &shot, column, line), {"status": "completed"});
        let landed = last_click(&rig);
        prop_assert!(is_under_centre(landed.x, column, width, &source["left"], &source["width"]));
        prop_assert!(is_under_centre(landed.y, line, height, &source["top"], &source["height"]));
        assert_has!(click_image(&rig, &shot, width, line), {"error": {"code": "invalid_arguments"}});
    }
}

#[test]
fn the_place_that_a_minimized_window_reports_is_never_clicked() {
    let rig = Rig::new();
    let element = json!({"element_ref": rig.element("Agree")});
    rig.world(|world| {
        let facts = &mut world.window(APP).facts;
        (facts.state, facts.bounds) = (WindowState::Minimized, Rect::new(-32000, -32000, 160, 280));
    });
    let minimized = json!({"target_ref": rig.id_of("App")});
    assert_has!(rig.act("click_mouse", with(element, minimized)), {"status": "not_started"});
    assert_eq!(rig.received(), []);
}

#[test]
fn frames_may_have_more_pixels_than_the_desktop_has_units() {
    let rig = Rig::on(|world| world.pixels_per_unit = 2);
    let button = crate::rig::row(2).offset_by(APP_BOUNDS.origin());
    let found = rig.call("find_text_on_screen", json!({"query": "Idle"}));
    assert_has!(found, {"matches": [{"x": button.left, "y": button.top, "width": button.width}]});
    assert_has!(rig.act("click_text", json!({"query": "Idle"})), {"status": "completed"});

    let image = rig.call("capture_window", json!({"window_id": rig.target, "native": true}));
    assert_has!(image, {"image_width": 2 * APP_BOUNDS.width});
    let inside = button.centre().relative_to(APP_BOUNDS.origin());
    let point = json!({
        "observation_id": image["observation_id"], "image_x": 2 * inside.x, "image_y": 2 * inside.y,
    });
    assert_has!(rig.act("click_mouse", point), {"status": "completed"});
    assert_eq!(rig.places_of(Event::Down(LEFT_BUTTON)), [(button.centre(), APP); 2]);
}
