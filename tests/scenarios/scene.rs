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

/// One object with the fields of both; those of `more` win.
pub(crate) fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}
