//! Another window manager, none at all, and what window managers do to windows.

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::{Running, end, main_window, root, run};
use crate::keyboard::assert_types;
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    windows_are_driven_and_arranged_under_icewm,
    a_window_on_a_hidden_workspace_of_i3_is_listed_and_keeps_its_reference,
    windows_are_driven_and_arranged_without_a_window_manager,
    a_window_that_was_hidden_and_shown_again_is_another_target,
    a_window_cannot_claim_another_process,
    a_title_in_compound_text_is_read_in_any_script,
    the_bare_background_is_a_target,
);

const PLACE: Rect = Rect::new(310, 220, 640, 480);

fn drive_and_arrange(scene: &mut Scene) {
    scene
        .server
        .call("focus_window", json!({"window_id": scene.target, "timeout_ms": 5000}))
        .completed();
    scene.start_over(Pane::Main);
    scene.click().completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
    assert_types(scene, "Typed é 日");

    let place = json!({"display_id": "primary", "x": PLACE.left, "y": PLACE.top, "width": PLACE.width, "height": PLACE.height});
    assert_eq!(bounds(&scene.act("arrange_window", place).completed()["action"]["window"]), PLACE);
    scene.start_over(Pane::Main);
    scene.app.tell(Command::Paint(Look::Markers));
    assert_markers(scene);
}

fn windows_are_driven_and_arranged_under_icewm(desktop: &Desktop) {
    end(desktop, "openbox");
    let _icewm = Running::start(desktop, &["icewm"]);
    let server = desktop.server(&[]);
    eventually("the taskbar is listed", || {
        let windows: Vec<Value> = server.call("list_windows", json!({})).ok().at("/windows");
        windows.iter().any(|window| window["kind"] == "shell" && bounds(window).height < 100)
    });
    let mut scene = Scene::of(server, desktop.fixture());
    drive_and_arrange(&mut scene);
    scene.act("arrange_window", json!({"state": "minimized"})).completed();
    assert_eq!(scene.window(Pane::Main)["is_minimized"], true);
}

fn a_window_on_a_hidden_workspace_of_i3_is_listed_and_keeps_its_reference(desktop: &Desktop) {
    let app = desktop.fixture();
    end(desktop, "openbox");
    let configuration = "# i3 config file (v4)\nfont pango:monospace 8\n";
    std::fs::write(desktop.folder().join("i3.conf"), configuration).expect("a file");
    let _i3 = Running::start(desktop, &["i3", "-c", "i3.conf"]);
    app.wait_until("it is tiled", |state| state.panes[&Pane::Main].bounds.width > 1900);
    let scene = Scene::of(desktop.server(&[]), app);
    scene.open_session();

    run(desktop, &["i3-msg", "move", "container", "to", "workspace", "2"]);
    let second_desktop = || {
        let list = scene.server.call("list_virtual_desktops", json!({})).ok();
        list["desktops"][1]["windows"].to_string()
    };
    eventually("it is listed there", || second_desktop().contains(&scene.target));
    let refusal = scene.press("a").refused("target_invalidated");
    assert_eq!(refusal["error"]["details"]["reason"], "other_desktop");
    assert_ne!(refusal["target_closed"], true);

    run(desktop, &["i3-msg", "[title=Fixture]", "move", "container", "to", "workspace", "1"]);
    scene.end_session();
    scene.act("type_text", json!({"text": "Back", "activate": true})).completed();
    scene.app.assert_text(Pane::Main, "Back");
}

fn windows_are_driven_and_arranged_without_a_window_manager(desktop: &Desktop) {
    let app = desktop.fixture();
    end(desktop, "openbox");
    let mut scene = Scene::of(desktop.server(&[]), app);
    drive_and_arrange(&mut scene);
    scene
        .act("arrange_window", json!({"state": "maximized"}))
        .refused("unsupported_platform_operation");
}

fn a_window_that_was_hidden_and_shown_again_is_another_target(desktop: &Desktop) {
    let (scene, connection) = (Scene::new(desktop), desktop.console().connection());
    let (window, place) = (main_window(&scene), scene.app.pane(Pane::Main).bounds);
    connection.unmap_window(window).expect("a request").check().expect("a window");
    eventually("its frame has gone", || {
        connection.query_tree(window).expect("a request").reply().expect("a window").parent
            == root(desktop)
    });
    connection.map_window(window).expect("a request").check().expect("a window");
    eventually("it is in front again", || desktop.console().active_title().is_some());
    scene.app.place(Pane::Main, place);

    scene.click().refused("target_invalidated");
    assert_ne!(scene.id(Pane::Main), scene.target);
}

fn a_window_cannot_claim_another_process(desktop: &Desktop) {
    let (scene, connection) = (Scene::new(desktop), desktop.console().connection());
    let real = scene.window(Pane::Main)["process_id"].clone();
    let claim = connection
        .intern_atom(false, b"_NET_WM_PID")
        .expect("a request")
        .reply()
        .expect("an atom")
        .atom;
    let lie = connection.change_property32(
        PropMode::REPLACE,
        main_window(&scene),
        claim,
        AtomEnum::CARDINAL,
        &[1],
    );
    lie.expect("a request").check().expect("a window");
    let window = scene.window(Pane::Main);
    assert_eq!((&window["process_id"], &window["process_name"]), (&real, &json!("fixture")));
}

fn a_title_in_compound_text_is_read_in_any_script(desktop: &Desktop) {
    let title = "Привет é ő ş € Ωμέγα 日本 汉 한글 ｶ שלום ไทย 😀";
    let _xterm = Running::start(desktop, &["xterm", "-u8", "-T", title, "-e", "cat"]);
    let xterm = json!({"class_name": "XTerm", "timeout_ms": 30_000});
    assert_eq!(desktop.server(&[]).call("wait_for_window", xterm).ok()["window"]["title"], title);
}

fn the_bare_background_is_a_target(desktop: &Desktop) {
    desktop.prevent_reuse();
    let mut scene = Scene::new(desktop);
    let shell = |scene: &Scene| {
        scene.windows().into_iter().filter(|window| window["kind"] == "shell").collect::<Vec<_>>()
    };
    scene.target = shell(&scene)[0]["id"].as_str().expect("an id").into();
    scene
        .act(
            "click_mouse",
            json!({"display_id": "primary", "x": 1200, "y": 700, "button": "right"}),
        )
        .completed();
    eventually("the window manager's menu is listed", || shell(&scene).len() == 2);
    scene.press("escape").completed();
    eventually("the menu has closed", || shell(&scene).len() == 1);
}
