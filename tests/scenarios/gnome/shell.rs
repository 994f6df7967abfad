//! The top bar and the overview.

use crate::prelude::*;

scenarios!(gnome(Setup::STANDARD):
    the_top_bar_opens_the_overview_which_takes_the_keyboard,
    the_menus_of_the_top_bar_are_opened_and_closed,
    a_ruled_out_window_does_not_show_in_the_overview,
    escape_ends_a_move_by_the_keyboard,
);

fn part(scene: &Scene<'_>, is_it: impl Fn(&Value) -> bool) -> Value {
    let find = || scene.windows().into_iter().find(|it| it["kind"] == "shell" && is_it(it));
    poll(find).unwrap_or_else(|| panic!("it is not among {:?}", scene.windows()))
}

fn click_top_bar(scene: &Scene<'_>, x: i32) {
    let bar = part(scene, |it| it["title"] == "Top Bar");
    let click = json!({"target_ref": bar["id"], "new_session": true, "display_id": "primary", "x": x, "y": 12});
    scene.act("click_mouse", click).completed();
}

fn the_top_bar_opens_the_overview_which_takes_the_keyboard(desktop: &Desktop) {
    let (mut scene, shell) = (Scene::new(desktop), desktop.console().gnome());
    click_top_bar(&scene, 30);
    let overview = part(&scene, |it| it["title"] == "Overview" && it["is_foreground"] == true);
    scene.act("press_keys", json!({"target_ref": overview["id"], "keys": ["escape"]})).completed();
    shell.wait_until("the overview has gone", |it| !it.shows_overview).expect("the desktop");

    shell.overview(true).expect("the overview");
    scene.start_over(Pane::Main);
    scene.act("type_text", json!({"text": "astray"})).refused("target_invalidated");
    scene.start_over(Pane::Main);
    scene.click().refused("target_invalidated");
    scene.start_over(Pane::Main);
    scene.act("type_text", json!({"text": "here", "activate": true})).completed();
    scene.app.assert_text(Pane::Main, "here");
}

fn escape_ends_a_move_by_the_keyboard(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.act("press_keys", json!({"keys": ["alt", "f7"]})).completed();
    scene.act("type_text", json!({"text": "lost"})).refused("key_held");
    scene.click().refused("key_held");
    scene
        .act("arrange_window", json!({"display_id": "primary", "x": 20, "y": 50}))
        .refused("key_held");
    scene.act("press_keys", json!({"keys": ["escape"]})).completed();
    scene.act("type_text", json!({"text": "here"})).completed();
    scene.app.assert_text(Pane::Main, "here");
}

fn the_menus_of_the_top_bar_are_opened_and_closed(desktop: &Desktop) {
    let mut scene = Scene::new(desktop);
    let (clock, quick_settings) = (960, 1895);
    for x in [clock, quick_settings] {
        click_top_bar(&scene, x);
        let menu = part(&scene, |it| it["is_foreground"] == true);
        assert!(bounds(&menu).contains(Point::new(x, 100)), "{menu}");
        assert!(!bounds(&menu).contains(SPOT), "{menu}");
        let escape = json!({"target_ref": menu["id"], "keys": ["escape"]});
        scene.act("press_keys", escape).completed();
        eventually("the window is in front", || scene.window(Pane::Main)["is_foreground"] == true);
    }
    scene.start_over(Pane::Main);
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}

fn a_ruled_out_window_does_not_show_in_the_overview(desktop: &Desktop) {
    let (_app, shell) = (desktop.fixture(), desktop.console().gnome());
    let (free, limited) = (desktop.server(&[]), desktop.server(&["--deny-app", "fixture"]));
    let shows_the_window = |server: &Client| {
        let image = server.call("capture_display", json!({"native": true})).ok().image();
        let [red, green, blue] = Pane::Main.colour();
        image.bytes().as_chunks::<4>().0.iter().any(|pixel| pixel[..3] == [blue, green, red])
    };
    shell.overview(true).expect("the overview");
    eventually("its preview shows", || shows_the_window(&free));
    assert!(!shows_the_window(&limited));
    shell.overview(false).expect("the desktop");
}
