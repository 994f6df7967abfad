//! The start that most scenarios share.

use crate::prelude::*;

/// The fixture's main window in front, a server, and the window's reference.
pub(crate) struct Scene<'a> {
    pub(crate) server: Client,
    pub(crate) app: Fixture<'a>,
    pub(crate) target: String,
}

impl<'a> Scene<'a> {
    #[track_caller]
    pub(crate) fn new(desktop: &'a Desktop) -> Self {
        Self::of(desktop.server(&[]), desktop.fixture())
    }

    /// For a server or a main window that the scenario has started in its own way.
    #[track_caller]
    pub(crate) fn of(server: Client, app: Fixture<'a>) -> Self {
        let mut scene = Self { server, app, target: String::new() };
        // The window manager may show a window before it lists it.
        let is_main = |window: &Value| window["title"] == Pane::Main.spec().title;
        eventually("the window is listed", || scene.windows().iter().any(is_main));
        scene.target = scene.id(Pane::Main);
        scene
    }

    /// A window of the fixture's, as `list_windows` has it now.
    #[track_caller]
    pub(crate) fn window(&self, pane: Pane) -> Value {
        let title = pane.spec().title;
        let found = self.windows().into_iter().find(|window| window["title"] == title);
        found.unwrap_or_else(|| panic!("{title} is not among {:?}", self.windows()))
    }

    #[track_caller]
    pub(crate) fn windows(&self) -> Vec<Value> {
        self.server.call("list_windows", json!({})).ok().at("/windows")
    }

    /// A fresh reference to a window.
    #[track_caller]
    pub(crate) fn id(&self, pane: Pane) -> String {
        self.window(pane)["id"].as_str().expect("an id").into()
    }

    /// Calls an action on the target. It observes nothing unless `arguments` ask.
    #[track_caller]
    pub(crate) fn act(&self, tool: &str, arguments: Value) -> Reply {
        self.begin(tool, arguments).wait()
    }

    /// As [`Self::act`], without waiting.
    pub(crate) fn begin(&self, tool: &str, arguments: Value) -> Pending<'_> {
        let defaults = json!({"target_ref": self.target, "observation": {"mode": "none"}});
        self.server.begin(tool, with(defaults, arguments))
    }

    /// The arguments `display_id`, `x` and `y` for a point of a window's client area.
    #[track_caller]
    pub(crate) fn point(&self, pane: Pane, point: Point) -> Value {
        let point = self.app.on_screen(pane, point);
        let displays = self.server.call("list_displays", json!({})).ok();
        let displays = displays.at::<Vec<Value>>("/displays");
        let display = displays.iter().find(|display| bounds(display).contains(point));
        let display = display.expect("the point is on no display");
        let Point { x, y } = point.relative_to(bounds(display).origin());
        json!({"display_id": display["id"], "x": x, "y": y})
    }

    /// The arguments of a region, for a part of the main window's client area.
    #[track_caller]
    pub(crate) fn region(&self, part: Rect) -> Value {
        let size = json!({"width": part.width, "height": part.height});
        with(self.point(Pane::Main, part.origin()), size)
    }

    /// Ends the session and takes a fresh reference, as a client does after a refusal.
    #[track_caller]
    pub(crate) fn start_over(&mut self, pane: Pane) {
        self.server.call("end_control_session", json!({})).ok();
        self.target = self.id(pane);
    }

    /// The server's status.
    #[track_caller]
    pub(crate) fn status(&self) -> Reply {
        self.server.call("get_server_status", json!({})).ok()
    }

    /// [`Self::point`] for [`SPOT`] in the main window.
    #[track_caller]
    pub(crate) fn spot(&self) -> Value {
        self.point(Pane::Main, SPOT)
    }
}

/// A bare point of the main window, which none of the other windows covers in its usual place.
pub(crate) const SPOT: Point = Point::new(211, 137);

/// What a window reports for a plain click.
pub(crate) fn click_at(point: Point) -> [Event; 2] {
    [Event::ButtonDown(MouseButton::Left, point, vec![]), Event::ButtonUp(MouseButton::Left, point)]
}

/// The `bounds` of a window or a display.
#[track_caller]
pub(crate) fn bounds(thing: &Value) -> Rect {
    serde_json::from_value(thing["bounds"].clone()).expect("bounds")
}

/// The arguments of a drag between two points of [`Scene::point`]'s.
pub(crate) fn drag(start: &Value, end: &Value) -> Value {
    let ends = [("start", start), ("end", end)].into_iter();
    ends.flat_map(|(prefix, point)| {
        ["display_id", "x", "y"].map(|name| (format!("{prefix}_{name}"), point[name].clone()))
    })
    .collect()
}

/// Starts a second application, with one window over a corner of the main one, and in front.
#[track_caller]
pub(crate) fn rival(desktop: &Desktop) -> Fixture<'_> {
    let rival = desktop.bare_fixture();
    rival.open(Pane::Rival);
    rival
}

/// The colour that an unscaled image has for a point of the screen.
#[track_caller]
pub(crate) fn colour_in(shot: &Reply, image: &Frame, point: Point) -> Option<Rgb> {
    let source: Rect = shot.at("/source_bounds");
    assert_eq!((image.width(), image.height()), (source.width, source.height), "it is scaled");
    let Point { x, y } = point.relative_to(source.origin());
    image.pixel(x.try_into().ok()?, y.try_into().ok()?)
}

/// Waits until `capture_window` shows the four markers in the very corners of the client area.
#[track_caller]
pub(crate) fn assert_markers(scene: &Scene) {
    let client = scene.app.pane(Pane::Main).bounds;
    let (right, bottom) = (client.right() - 1, client.bottom() - 1);
    let corners =
        [(client.left, client.top), (right, client.top), (client.left, bottom), (right, bottom)];
    let arguments = json!({"window_id": scene.target, "native": true, "include_cursor": false});
    eventually("the capture has all four markers", || {
        let shot = scene.server.call("capture_window", arguments.clone()).ok();
        let image = shot.image();
        corners.map(|(x, y)| colour_in(&shot, &image, Point::new(x, y))) == MARKERS.map(Some)
    });
}
