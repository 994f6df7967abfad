//! Dragging.

use crate::prelude::*;

scenarios!(both:
    a_drag_presses_moves_and_releases,
    a_drag_into_another_window_needs_that_window_approved,
    a_drag_stops_and_lets_go_when_its_window_moves,
    a_cancelled_drag_lets_go_where_it_started,
);
// A Wayland window draws its own title bar, if any.
scenarios!([x11, windows, xwayland](Setup::STANDARD):
    a_drag_on_the_title_bar_is_refused,
);

const END: Point = Point::new(330, 210);

fn long_drag(scene: &Scene) -> Value {
    let slowly = json!({"duration_ms": 10_000, "modifiers": ["shift"]});
    with(drag(&scene.spot(), &scene.point(Pane::Main, END)), slowly)
}

fn a_drag_presses_moves_and_releases(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.act("drag_mouse", drag(&scene.spot(), &scene.point(Pane::Main, END))).completed();

    let [press, _] = click_at(SPOT);
    let [_, release] = click_at(END);
    scene.app.assert_input(Pane::Main, &[press.clone(), release]);
    // Toolkits start a drag only on movement with the button down.
    let held = scene.app.reported(Pane::Main).into_iter().skip_while(|event| *event != press);
    let moves: Vec<_> = held
        .filter_map(|it| if let Event::Motion(point) = it { Some(point) } else { None })
        .collect();
    assert!(moves.iter().any(|&point| point != SPOT), "{moves:?}");
    // A file manager accepts a drop only after several moves over its place.
    let is_almost_there =
        |it: &&Point| (1..=3).contains(&it.x.abs_diff(END.x).max(it.y.abs_diff(END.y)));
    assert!(moves.iter().filter(is_almost_there).count() >= 2, "{moves:?}");
}

fn a_drag_into_another_window_needs_that_window_approved(desktop: &Desktop) {
    let rival = rival(desktop);
    let mut scene = Scene::new(desktop);
    let drop = Point::new(700, 500);
    let across = drag(&scene.spot(), &scene.point(Pane::Main, drop));
    scene.act("drag_mouse", across.clone()).refused("target_invalidated");
    scene.app.assert_input(Pane::Main, &[]);

    scene.start_over(Pane::Main);
    let approved = with(across, json!({"end_target_ref": scene.id(Pane::Rival)}));
    scene.act("drag_mouse", approved).completed();
    let state = rival.wait_until("the button is up", |state| state.held.is_empty());
    assert_eq!(state.pointer, scene.app.on_screen(Pane::Main, drop));
    eventually("the press has come", || {
        scene.app.input(Pane::Main).first() == click_at(SPOT).first()
    });
}

fn a_drag_on_the_title_bar_is_refused(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let before = scene.app.pane(Pane::Main).bounds;
    let title_bar = scene.point(Pane::Main, Point::new(300, -10));
    let refusal = scene.act("drag_mouse", drag(&title_bar, &scene.spot()));
    assert_eq!(refusal["status"], "not_started", "{refusal:?}");
    assert!(refusal["error"].to_string().contains("arrange_window"), "{refusal:?}");
    assert_eq!(scene.status()["session"]["last_cleanup_reason"], Value::Null, "a session opened");
    assert_eq!(scene.app.pane(Pane::Main).bounds, before);
}

fn a_drag_stops_and_lets_go_when_its_window_moves(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let elsewhere = scene.app.pane(Pane::Main).bounds.offset_by(Point::new(40, 30));
    scene.app.tell(Command::On(Trigger::Press, vec![Command::Move(Pane::Main, elsewhere)]));

    let result = scene.act("drag_mouse", long_drag(&scene)).ok();
    assert_eq!(result["status"], "partially_sent", "{result:?}");
    assert_eq!(result["error"]["code"], "target_invalidated");
    assert_eq!(result["input"]["cleanup"], "succeeded");
    scene.app.assert_nothing_held();
}

fn a_cancelled_drag_lets_go_where_it_started(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let dragging = scene.begin("drag_mouse", long_drag(&scene));
    let start = scene.app.on_screen(Pane::Main, SPOT);
    scene.app.wait_until("it is under way", |state| {
        state.held.contains(&"button 1".into()) && state.pointer != start
    });
    dragging.cancel();

    scene.app.assert_nothing_held();
    assert!(scene.app.input(Pane::Main).contains(&Event::ButtonUp(MouseButton::Left, SPOT)));
    // Actions run in order, so an answer to the drag would come before this one.
    scene.act("move_mouse", scene.spot()).completed();
    assert!(!dragging.is_answered(), "a cancelled request gets no answer");
}
