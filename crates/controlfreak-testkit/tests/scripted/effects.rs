//! An effect is verified or contradicted only on evidence.

use controlfreak_core::backend::{DesktopEvent, Role};
use controlfreak_testkit::scripted::{Call, Fault, Widget, World};
use controlfreak_testkit::with;
use serde_json::{Value, json};

use crate::rig::{APP, OTHER, Rig, assert_has, ms, row};
use crate::waits::show_saved;

fn verdict(rig: &Rig, label: &str, expect: &Value) -> Value {
    let mut result = rig.observe("click_text", json!({"query": label, "expect": expect}));
    assert_has!(result, {"input": {"input_outcome": "input_sent"}});
    result["effect_verification"].take()
}

#[test]
fn false_before_and_true_after_is_verified() {
    assert_eq!(verdict(&Rig::new(), "Ask", &json!({"window_appears": "question"})), "verified");
    assert_eq!(verdict(&Rig::new(), "Ask", &json!({"window_appears": ""})), "verified");
    assert_eq!(verdict(&Rig::new(), "Menu", &json!({"text_appears": "Rename"})), "verified");
    assert_eq!(verdict(&Rig::new(), "Quit", &json!({"window_closes": true})), "verified");
    assert_eq!(verdict(&Rig::new(), "Quit", &json!({"text_disappears": "Agree"})), "verified");
    let rig = Rig::new();
    assert_eq!(
        verdict(&rig, "Agree", &json!({"element_ref": rig.element("Agree"), "checked": true})),
        "verified"
    );
}

#[test]
fn still_false_after_the_timeout_is_contradicted() {
    let rig = Rig::new();
    for expect in [
        json!({"window_appears": ""}),
        json!({"text_appears": "Saved"}),
        json!({"text_disappears": "Agree"}),
        json!({"window_closes": true}),
        json!({"element_ref": rig.element("Name"), "value": "Ada"}),
    ] {
        let began = rig.now();
        assert_eq!(verdict(&rig, "Idle", &expect), "contradicted", "{expect}");
        assert!((began + ms(3000)..began + ms(3500)).contains(&rig.now()));
    }
}

#[test]
fn what_was_true_already_proves_nothing() {
    let rig = Rig::new();
    for expect in [
        json!({"text_appears": "Agree"}),
        json!({"text_disappears": "Saved"}),
        json!({"element_ref": rig.element("Agree"), "checked": false}),
    ] {
        assert_eq!(verdict(&rig, "Idle", &expect), "unverified", "{expect}");
    }
    // Only a new window counts, and none has come.
    assert_eq!(verdict(&rig, "Idle", &json!({"window_appears": "Other"})), "contradicted");
}

#[test]
fn a_late_effect_is_awaited_and_no_longer() {
    let rig = Rig::new();
    rig.desktop.before(Call::Send, 1, |world| world.after(ms(1500), show_saved));
    let began = rig.now();
    assert_eq!(verdict(&rig, "Idle", &json!({"text_appears": "Saved"})), "verified");
    assert!(rig.now() < began + ms(2100));
}

#[test]
fn another_window_covering_the_target_is_no_evidence() {
    let cover = |world: &mut World| {
        world.after(ms(10), |world| {
            world.window(OTHER).facts.bounds = crate::rig::APP_BOUNDS;
            world.raise(OTHER);
        });
    };
    for expect in [json!({"text_disappears": "Agree"}), json!({"text_appears": "Secret"})] {
        let rig = Rig::on(|world| world.prints_windows = false);
        rig.desktop.before(Call::Send, 2, cover);
        assert_eq!(verdict(&rig, "Idle", &expect), "unverified", "{expect}");
    }
}

#[test]
fn a_blind_check_is_neither_proof_nor_disproof() {
    let rig = Rig::new();
    rig.desktop.at_nth(Call::Send, 2, |desktop| {
        desktop.fail(Call::Recognize, Fault::Error);
        desktop.with(crate::settling::repaint);
        None
    });
    assert_eq!(verdict(&rig, "Idle", &json!({"text_disappears": "Agree"})), "unverified");
}

#[test]
fn a_window_that_was_lost_sight_of_is_not_said_to_have_stayed_open() {
    let rig = Rig::new();
    rig.desktop.before(Call::Send, 2, |world| world.announce(DesktopEvent::DesktopSwitched));
    assert_eq!(verdict(&rig, "Quit", &json!({"window_closes": true})), "unverified");
}

#[test]
fn a_label_that_hovering_restyles_is_clicked_however_slowly_it_is_read_again() {
    let rig = Rig::on(|world| world.window(APP).has_tree = false);
    rig.desktop.before(Call::Send, 1, |world| world.window(APP).colour = [90; 3]);
    rig.desktop.at_nth(Call::Recognize, 2, |desktop| {
        desktop.advance(ms(3000));
        None
    });
    assert_has!(rig.act("click_text", json!({"query": "Idle"})), {"status": "completed"});
    assert_eq!(rig.desktop.count(Call::Recognize), 2);
}

#[test]
fn without_ocr_text_is_looked_for_among_the_elements() {
    for (button, expect, expected) in [
        ("Ask", json!({"text_appears": "confirm"}), "verified"),
        ("Quit", json!({"text_disappears": "Agree"}), "verified"),
        ("Idle", json!({"text_appears": "Secret"}), "contradicted"),
        ("Idle", json!({"text_appears": "Agree"}), "unverified"),
    ] {
        let rig = Rig::on(|world| {
            world.has_ocr = false;
            world.window(APP).widget("Name").value = Some("Name".into());
        });
        let click = json!({"element_ref": rig.element(button), "expect": expect});
        let result = rig.observe("click_mouse", click);
        assert_has!(result, {"status": "completed", "effect_verification": expected}, "{expect}");
    }

    let rig = Rig::on(|world| (world.has_ocr, world.window(APP).has_tree) = (false, false));
    let result = rig.click(250, 250, json!({"expect": {"text_appears": "Saved"}}));
    rig.assert_refused(&result, "ocr_unavailable");
}

#[test]
fn an_expected_value_matches_whatever_its_line_breaks_are() {
    let rig = Rig::new();
    let expect = json!({"element_ref": rig.element("Name"), "value": "a\nb"});
    rig.desktop.before(Call::Send, 1, |world| {
        world.window(APP).widget("Name").value = Some("a\r\nb".into());
    });
    assert_eq!(verdict(&rig, "Idle", &expect), "verified");
}

#[test]
fn typed_text_is_read_back() {
    for (shown, expected) in [
        ("Ada Lovelace", "verified"),
        ("Ada Leeeeeee", "contradicted"),
        ("ADA LOVELACE", "unverified"),
    ] {
        let rig = Rig::new();
        rig.desktop.before(Call::Restore, 1, move |world| {
            world.window(APP).widget("Name").value = Some(shown.into());
        });
        let result = rig.observe("type_text", json!({"text": "Ada Lovelace"}));
        assert_has!(result, {"status": "completed", "effect_verification": expected}, "{shown}");
    }
}

#[test]
fn a_password_is_never_read_back_or_shown() {
    let rig =
        Rig::on(|world| world.window(APP).widgets[0] = Widget::new(Role::Password, "Name", row(0)));
    let result =
        rig.observe("type_text", json!({"text": "hunter2", "observation": {"mode": "changes"}}));
    assert_has!(result, {"status": "completed", "effect_verification": "unverified"});
    assert!(!format!("{result}{}", rig.status()).contains("hunter2"));
}

#[test]
fn mode_changes_gives_the_outlines_difference_and_no_image() {
    let result =
        Rig::new().act("click_text", json!({"query": "Agree", "observation": {"mode": "changes"}}));
    assert_has!(result, {"observation": {"screenshot": null}});
    let changes = result["observation"]["changes"].as_str().unwrap();
    assert!(changes.contains("\"Agree\" checked") && !changes.contains("Quit"), "{changes}");
}

#[test]
fn a_text_click_needs_exactly_one_match_in_the_target() {
    let rig =
        Rig::on(|world| world.window(APP).widgets.push(Widget::button("idle", row(8), |_| {})));
    let result = rig.act("click_text", json!({"query": "Idle"}));
    rig.assert_refused(&result, "ocr_ambiguous_match");
    assert_has!(result, {"error": {"details": {"candidate_count": 2}}});
    rig.assert_refused(&rig.act("click_text", json!({"query": "Secret"})), "ocr_no_match");

    assert_has!(rig.act("click_text", json!({"query": " Idle ", "case_sensitive": true})), {"action": {
        "match_tier": "exact",
        "matched_text": {"text": "Idle", "display_id": "main", "x": 30, "y": 98, "width": 100, "height": 16},
    }});
}

#[test]
fn a_label_that_moves_while_it_is_being_read_is_not_clicked_at_its_old_place() {
    let rig = Rig::new();
    rig.desktop.before(Call::Recognize, 1, |world| {
        let app = world.window(APP);
        (app.widget("Idle").bounds, app.widget("Quit").bounds) = (row(5), row(2));
    });
    let result = rig.act("click_text", json!({"query": "Idle"}));
    assert_eq!(rig.world(|world| world.titled("App")), Some(APP), "{result}");
}

#[test]
fn an_element_of_another_window_or_one_that_is_gone_is_refused() {
    let rig = Rig::new();
    let toggle = json!({"element_ref": rig.element("Agree"), "action": "toggle"});
    rig.world(|world| world.raise(OTHER));
    let foreign = with(toggle.clone(), json!({"target_ref": rig.id_of("Other")}));
    assert_has!(rig.act("act_on_element", foreign), {"status": "not_started"});
    rig.end_session();

    rig.world(|world| {
        world.raise(APP);
        world.window(APP).widgets.clear();
    });
    rig.assert_refused(&rig.act("act_on_element", toggle), "element_stale");
    assert_eq!(rig.desktop.count(Call::Perform), 0);
}
