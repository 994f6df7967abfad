//! A ruled-out window's pixels, in and behind permitted windows that the test itself draws.

use x11rb::connection::Connection;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateGCAux, CreateWindowAux,
    PropMode, Rectangle, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::root;
use crate::prelude::*;
use crate::safeguards::app_rules::{GREY, colours, colours_in};

scenarios!(x11(Setup::STANDARD): only_what_a_window_has_painted_is_seen);
scenarios!(x11(Setup::COMPOSITED):
    only_what_a_window_has_painted_is_seen_under_a_compositor,
    nothing_shows_through_a_hole_or_a_translucent_window,
);

/// Within the fixture's main window.
const PLACE: Rect = Rect::new(200, 250, 200, 100);
const BLUE: Rgb = [0, 0, 255];

fn only_what_a_window_has_painted_is_seen(desktop: &Desktop) {
    let (server, app, window) = open_over_ruled_out(desktop);
    let connection = desktop.console().connection();
    assert_eq!(colours(&server, PLACE), [GREY]);
    let listed = server.call("list_windows", json!({})).ok().at::<Vec<Value>>("/windows");
    let id = &listed.iter().find(|it| it["bounds"] == json!(PLACE)).expect("the window")["id"];
    let own = json!({"window_id": id, "native": true, "include_cursor": false});

    paint(desktop, window, 100);
    assert_eq!(colours(&server, PLACE), [BLUE, GREY]);
    paint(desktop, window, 200);
    assert_eq!(colours(&server, PLACE), [BLUE]);

    let configure = |change| {
        connection.configure_window(window, &change).expect("a request").check().expect("a change");
    };
    configure(ConfigureWindowAux::new().width(300));
    assert_eq!(colours(&server, Rect { width: 300, ..PLACE }), [GREY]);

    // Partly off the screen, it is captured from its own pixmap.
    configure(ConfigureWindowAux::new().x(-50));
    drop(app);
    let shot = server.call("capture_window", own).ok();
    assert_eq!(
        (&shot["capture_method"], colours_in(&shot)),
        (&json!("window_surface"), vec![GREY])
    );
    assert_eq!(colours(&server, Rect { left: 0, ..PLACE }), [GREY]);
}

fn only_what_a_window_has_painted_is_seen_under_a_compositor(desktop: &Desktop) {
    only_what_a_window_has_painted_is_seen(desktop);
}

fn nothing_shows_through_a_hole_or_a_translucent_window(desktop: &Desktop) {
    let (server, _app, window) = open_over_ruled_out(desktop);
    let connection = desktop.console().connection();
    assert_eq!(colours(&server, PLACE), [GREY]);
    paint(desktop, window, 200);

    let opacity = connection.intern_atom(false, b"_NET_WM_WINDOW_OPACITY").expect("a request");
    let (opacity, half) = (opacity.reply().expect("an atom").atom, [u32::MAX / 2]);
    let set =
        connection.change_property32(PropMode::REPLACE, window, opacity, AtomEnum::CARDINAL, &half);
    set.expect("a request").check().expect("a property");
    assert_eq!(colours(&server, PLACE), [BLUE]);

    let hole = [Rectangle { x: 10, y: 10, width: 20, height: 20 }];
    let cut = connection.shape_rectangles(
        SO::SUBTRACT,
        SK::BOUNDING,
        ClipOrdering::UNSORTED,
        window,
        0,
        0,
        &hole,
    );
    cut.expect("a request").check().expect("a hole");
    assert_eq!(colours(&server, PLACE), [BLUE, GREY]);
}

/// Opens a window with no background at [`PLACE`], which paints only when it is told to.
fn open_over_ruled_out(desktop: &Desktop) -> (Client, Fixture<'_>, Window) {
    let (server, app) = (desktop.server(&["--deny-app", "fixture"]), desktop.fixture());
    desktop.console().wait_for_pixel(PLACE.centre(), Pane::Main.colour());
    desktop.prevent_reuse();
    let connection = desktop.console().connection();
    let (window, options) =
        (connection.generate_id().expect("an id"), CreateWindowAux::new().override_redirect(1));
    let class = WindowClass::INPUT_OUTPUT;
    connection
        .create_window(0, window, root(desktop), 200, 250, 200, 100, 0, class, 0, &options)
        .expect("a request");
    connection.map_window(window).expect("a request").check().expect("a window");
    (server, app, window)
}

/// Paints the window blue, from its left edge to `width`.
fn paint(desktop: &Desktop, window: Window, width: u16) {
    let connection = desktop.console().connection();
    let brush = connection.generate_id().expect("an id");
    connection.create_gc(brush, window, &CreateGCAux::new().foreground(0xFF)).expect("a request");
    let filled = connection.poly_fill_rectangle(
        window,
        brush,
        &[Rectangle { x: 0, y: 0, width, height: 100 }],
    );
    filled.expect("a request").check().expect("paint");
}
