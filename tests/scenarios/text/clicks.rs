//! `click_text`.

use super::*;

scenarios!(both:
    a_text_click_lands_on_its_words,
    a_text_click_needs_exactly_one_whole_label,
    a_label_that_changes_before_the_press_is_not_clicked,
    a_substring_is_not_clicked_once_the_rest_of_its_line_has_changed,
);

/// Where the main window has been pressed, once that is `count` times.
#[track_caller]
fn presses(scene: &Scene<'_>, count: usize) -> Vec<Point> {
    let pressed =
        |event| if let Event::ButtonDown(_, point, _) = event { Some(point) } else { None };
    let so_far = || scene.app.input(Pane::Main).into_iter().filter_map(pressed).collect::<Vec<_>>();
    poll(|| Some(so_far()).filter(|points| points.len() == count)).expect("so many presses")
}

fn a_text_click_lands_on_its_words(desktop: &Desktop) {
    let scene = form(desktop);
    let (edit, license) = (Rect::new(58, 100, 32, 20), Rect::new(126, 240, 56, 20));
    let clicks = [
        (json!({"query": "SAVE"}), "Save", "exact", SAVE),
        (json!({"query": "Edit"}), "Edit", "exact", edit),
        (json!({"query": "licen", "exact_match": false}), LINES[7], "substring", license),
        (
            with(region(&scene, DELETES[1]), json!({"query": "Delete"})),
            "Delete",
            "exact",
            DELETES[1],
        ),
    ];
    for (index, (arguments, text, tier, place)) in clicks.into_iter().enumerate() {
        let clicked = scene.act("click_text", arguments).completed();
        let matched = &clicked["action"]["matched_text"];
        assert!(matched["text"] == text && clicked["action"]["match_tier"] == tier, "{clicked:?}");
        assert!(lies_in(&scene, matched, place), "{clicked:?}");
        assert!(place.contains(presses(&scene, index + 1)[index]), "{text}");
    }
}

fn a_text_click_needs_exactly_one_whole_label(desktop: &Desktop) {
    let scene = form(desktop);
    let twice = scene.act("click_text", json!({"query": "Delete"})).refused("ocr_ambiguous_match");
    let details = &twice["error"]["details"];
    assert_eq!(details["candidate_count"], 2);
    for (index, button) in DELETES.into_iter().enumerate() {
        assert!(lies_in(&scene, &details["candidates"][index], button), "{twice:?}");
    }

    let part = scene.act("click_text", json!({"query": "license"})).refused("ocr_no_match");
    assert_eq!(part["error"]["details"]["candidates"][0]["text"], LINES[7]);

    // The region ends in the space of "Save As...".
    let cut = with(region(&scene, Rect { width: 64, ..SAVE_AS }), json!({"query": "Save"}));
    scene.act("click_text", cut).refused("ocr_no_match");
    let read = search(&scene, "read_text_in_region", region(&scene, Rect { width: 64, ..SAVE_AS }));
    assert!(read["text"] == "" && read["truncated"] == true, "{read:?}");
    scene.app.assert_input(Pane::Main, &[]);
}

fn a_label_that_changes_before_the_press_is_not_clicked(desktop: &Desktop) {
    let scene = form(desktop);
    scene.act("move_mouse", scene.point(Pane::Main, Point::new(550, 350))).completed();
    scene.app.tell(Command::On(Trigger::Motion, vec![Command::Patch(SAVE, WHITE)]));
    let click = scene.act("click_text", json!({"query": "Save", "duration_ms": 2000}));
    assert_eq!(click["error"]["details"]["reason"], "text_changed", "{click:?}");
    assert_eq!(click["status"], "partially_sent", "the pointer has moved");
    scene.app.assert_input(Pane::Main, &[]);
}

fn a_substring_is_not_clicked_once_the_rest_of_its_line_has_changed(desktop: &Desktop) {
    let scene = form(desktop);
    scene.act("move_mouse", scene.point(Pane::Main, Point::new(550, 350))).completed();
    let ending = Rect::new(230, 238, 200, 24);
    scene.app.tell(Command::On(Trigger::Motion, vec![Command::Patch(ending, WHITE)]));
    let click = json!({"query": "Please", "exact_match": false, "duration_ms": 2000});
    let click = scene.act("click_text", click);
    assert_eq!(click["error"]["details"]["reason"], "text_changed", "{click:?}");
    scene.app.assert_input(Pane::Main, &[]);
}
