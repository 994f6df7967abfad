//! Applications and clients that misbehave. Each day ends with a truthful result, nothing held,
//! and a server that still works.

use crate::prelude::*;

scenarios!(both:
    an_application_that_dies_in_mid_text_gets_no_more,
    an_application_that_dies_in_mid_drag_leaves_nothing_held,
    an_application_that_hangs_in_mid_text_blocks_neither_status_nor_stop,
    two_hundred_calls_at_once_are_all_answered_and_actions_keep_their_order,
    a_client_that_stops_reading_loses_no_answer,
    cancelling_in_mid_text_never_garbles_text_or_leaves_a_key_down,
    lines_that_are_no_requests_do_not_end_the_connection,
    two_servers_that_act_at_once_never_mix_their_text,
);

/// Asserts that the server can still drive a new application.
#[track_caller]
fn assert_still_works(desktop: &Desktop, scene: Scene) {
    drop(scene.app);
    scene.server.call("end_control_session", json!({})).ok();
    let scene = Scene::of(scene.server, desktop.fixture());
    scene.app.assert_nothing_held();
    scene.act("type_text", json!({"text": "Well again"})).completed();
    scene.app.assert_text(Pane::Main, "Well again");
}

fn an_application_that_dies_in_mid_text_gets_no_more(desktop: &Desktop) {
    let behind = rival(desktop);
    let scene = Scene::new(desktop);
    scene.app.tell(Command::On(Trigger::Keys(5), vec![Command::Crash]));
    let result = scene.act("type_text", json!({"text": "x".repeat(200), "interval_ms": 100})).ok();
    assert_eq!(result["status"], "partially_sent", "{result:?}");
    assert!(behind.pane(Pane::Rival).text.len() <= 1, "the window behind got the text");
    assert_still_works(desktop, scene);
}

fn an_application_that_dies_in_mid_drag_leaves_nothing_held(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let path = drag(&scene.spot(), &scene.point(Pane::Main, Point::new(400, 300)));
    scene.app.tell(Command::On(Trigger::Press, vec![Command::Crash]));
    let result =
        scene.act("drag_mouse", with(path, json!({"duration_ms": 10_000, "modifiers": ["ctrl"]})));
    assert_eq!(
        [&result["status"], &result["input"]["cleanup"]],
        ["partially_sent", "succeeded"],
        "{result:?}"
    );
    assert_still_works(desktop, scene);
}

fn an_application_that_hangs_in_mid_text_blocks_neither_status_nor_stop(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.app.tell(Command::On(Trigger::Keys(3), vec![Command::Hang]));
    let text = "abcdefghij".repeat(200);
    let typing = scene.begin("type_text", json!({"text": text}));
    let is_press = |event: &&Event| matches!(event, Event::KeyDown(..));
    eventually("it hangs", || scene.app.reported(Pane::Main).iter().filter(is_press).count() == 3);

    scene.status();
    scene.server.call("capture_display", json!({})).ok();
    scene.server.call("stop_desktop_work", json!({})).ok();
    let result = typing.wait().ok();
    assert_eq!(result["status"], "partially_sent", "{result:?}");

    scene.app.tell(Command::Resume);
    scene.app.assert_text(Pane::Main, &text[..result.at::<usize>("/action/sent_utf16_units")]);
    scene.app.assert_nothing_held();
}

fn two_hundred_calls_at_once_are_all_answered_and_actions_keep_their_order(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let region = scene.region(Rect::new(0, 0, 64, 64));
    let call = |number: u32| match number % 4 {
        0 => scene.begin("type_text", json!({"text": format!("{number} ")})),
        1 => scene.server.begin("list_windows", json!({})),
        2 if number % 20 == 2 => scene.server.begin("capture_region", region.clone()),
        _ => scene.server.begin("get_server_status", json!({})),
    };
    for pending in (0..200).map(call).collect::<Vec<_>>() {
        pending.wait().ok();
    }
    let numbers: Vec<_> = (0..200).step_by(4).map(|number| format!("{number} ")).collect();
    scene.app.assert_text(Pane::Main, &numbers.concat());
}

fn a_client_that_stops_reading_loses_no_answer(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let deaf = scene.server.stop_reading();
    // Far more than the pipes hold.
    let mut calls: Vec<_> = (0..8).map(|_| scene.server.request("tools/list", json!({}))).collect();
    calls.push(scene.begin("type_text", json!({"text": "Unheard"})));
    scene.app.assert_text(Pane::Main, "Unheard");
    scene.app.assert_nothing_held();

    drop(deaf);
    for pending in calls {
        pending.wait().ok();
    }
}

fn cancelling_in_mid_text_never_garbles_text_or_leaves_a_key_down(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    // It would take 20 seconds, so every cancellation finds it under way.
    let text = "AbCdEfGhIj".repeat(1000);
    let field = |state: &State| state.panes[&Pane::Main].text.clone();
    for least in 1..=10 {
        let typing = scene.begin("type_text", json!({"text": text, "interval_ms": 2}));
        scene.app.wait_until("typing is under way", |state| field(state).len() >= least);
        typing.cancel();
        // Actions run in order, so this one marks the end of the first.
        scene.act("type_text", json!({"text": "."})).completed();
        let state = scene.app.wait_until("the mark has come", |state| field(state).ends_with('.'));
        let typed = field(&state).replace('.', "");
        assert!(typed.len() < text.len() && text.starts_with(&typed), "{typed}");
        scene.app.assert_nothing_held();
        scene.app.tell(Command::Erase(Pane::Main));
    }
}

fn lines_that_are_no_requests_do_not_end_the_connection(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let (deep, long) = ("[".repeat(10_000), format!("\"{}\"", "x".repeat(3_000_000)));
    let wide = json!(vec![0; 5000]).to_string();
    for line in ["", "not JSON", "{\"jsonrpc\": \"2.0\", \"id\"", "[]", "{}", &deep, &long, &wide] {
        scene.server.send_line(line);
    }
    assert!(scene.server.call("no_such_tool", json!({})).is_error);
    let refusals = json!(scene.server.notifications()).to_string();
    for limit in ["at most 32 arrays", "at most 1048576 bytes", "at most 4096 fields"] {
        assert!(refusals.contains(limit), "{refusals}");
    }
    assert_still_works(desktop, scene);
}

fn two_servers_that_act_at_once_never_mix_their_text(desktop: &Desktop) {
    let first = Scene::new(desktop);
    let second = desktop.server(&[]);
    let target = second.call("list_windows", json!({})).ok()["windows"][0]["id"].clone();
    let texts = ["a", "b"].map(|letter| letter.repeat(40));

    let one = first.begin("type_text", json!({"text": texts[0]}));
    let other = second.begin("type_text", json!({"target_ref": target, "text": texts[1]}));
    let (one, other) = (one.wait(), other.wait());
    let (winner, loser, text) =
        if one.is_error { (other, one, &texts[1]) } else { (one, other, &texts[0]) };
    winner.completed();
    loser.refused("desktop_in_use");
    first.app.assert_text(Pane::Main, text);
}
