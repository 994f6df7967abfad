//! What a text click refuses, and what it then tells.

use controlfreak_core::backend::Role;
use controlfreak_core::geometry::Rect;
use controlfreak_testkit::scripted::Widget;
use serde_json::json;

use crate::rig::{APP, Rig, assert_has, row};

#[test]
fn a_label_whose_end_may_be_covered_is_no_exact_match() {
    let rig = Rig::on(|world| {
        world.window(APP).has_tree = false;
        let cover = world.window(APP).menu(Rect::new(100, 96, 90, 20));
        world.open(cover);
    });
    let result = rig.act("click_text", json!({"query": "Idle"}));
    rig.assert_refused(&result, "ocr_no_match");
    assert_has!(result, {"error": {"details": {"reason": "text_covered"}}});
    let result = rig.act("click_text", json!({"query": "Idle", "exact_match": false}));
    assert_has!(result, {"status": "completed"});
}

#[test]
fn candidates_are_limited_and_their_count_is_not() {
    let rig = Rig::on(|world| {
        world.window(APP).widgets.extend((0..25).map(|index| {
            let name = format!("{index} {}", "é".repeat(300));
            Widget::new(Role::Text, &name, Rect::new(150, 30 + index * 10, 100, 6))
        }));
    });
    let result = rig.act("click_text", json!({"query": "ééé", "exact_match": false}));
    rig.assert_refused(&result, "ocr_ambiguous_match");
    let details = &result["error"]["details"];
    assert_has!(*details, {"candidate_count": 25, "candidates_truncated": true, "text_truncated": true});
    let candidates = details["candidates"].as_array().unwrap();
    assert_eq!(candidates.len(), 20);
    assert!(candidates.iter().all(|it| it["text"].as_str().unwrap().chars().count() == 256));
}

#[test]
fn a_script_that_ocr_lacks_is_clicked_from_the_tree_or_is_unreadable() {
    let with_tree = |has_tree| {
        Rig::on(|world| {
            world.window(APP).has_tree = has_tree;
            world.window(APP).widgets.push(Widget::button("Удалить всё", row(7), |_| {}));
        })
    };
    let query = json!({"query": "удалить всё"});
    assert_has!(with_tree(true).act("click_text", query.clone()), {
        "status": "completed",
        "action": {"source": "accessibility", "matched_text": {"text": "Удалить всё"}},
    });
    let rig = with_tree(false);
    rig.assert_refused(&rig.act("click_text", query), "text_unreadable");
}

#[test]
fn an_element_that_is_drawn_over_is_not_clicked() {
    let rig =
        Rig::on(|world| world.window(APP).widgets.push(Widget::new(Role::Image, "Banner", row(5))));
    rig.assert_refused(&rig.act("click_text", json!({"query": "Quit"})), "ocr_no_match");
}

#[test]
fn text_that_only_ocr_finds_counts_against_a_match_in_the_tree() {
    let rig =
        Rig::on(|world| world.window(APP).widgets.push(Widget::new(Role::Image, "Quit", row(7))));
    let result = rig.act("click_text", json!({"query": "Quit"}));
    rig.assert_refused(&result, "ocr_ambiguous_match");
    assert_has!(result, {"error": {"details": {"candidate_count": 2}}});
}
