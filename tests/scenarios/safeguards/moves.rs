//! The moves that these scenarios share.

use crate::prelude::*;

/// How far a long drag goes. It stands still until its end, because Wine takes the modifiers for
/// released whenever the pointer moves, and would hide one that was left down.
pub(crate) const DRAG: Point = Point::new(1, 0);

impl<'a> Scene<'a> {
    pub(crate) fn with_variables(desktop: &'a Desktop, variables: &[(&str, &str)]) -> Self {
        let mut command = desktop.server_command();
        let server =
            Client::start(command.envs(variables.iter().copied()), ClientOptions::default());
        Self::of(server.expect("a server"), desktop.fixture())
    }

    pub(crate) fn begin_click(&self, spot: Point) -> Pending<'_> {
        let Point { x, y } = self.app.on_screen(Pane::Main, spot);
        self.begin("click_mouse", json!({"display_id": "primary", "x": x, "y": y}))
    }

    #[track_caller]
    pub(crate) fn click(&self) -> Reply {
        self.begin_click(SPOT).wait()
    }

    #[track_caller]
    pub(crate) fn press(&self, chord: &str) -> Reply {
        self.begin("press_keys", json!({"keys": [chord]})).wait()
    }

    /// Returns in the middle of a long drag, with Ctrl, Shift and the button down.
    #[track_caller]
    pub(crate) fn begin_long_drag(&self) -> Pending<'_> {
        let Point { x, y } = self.app.on_screen(Pane::Main, SPOT);
        let drag = json!({
            "start_display_id": "primary", "start_x": x, "start_y": y,
            "end_display_id": "primary", "end_x": x + DRAG.x, "end_y": y + DRAG.y,
            "modifiers": ["ctrl", "shift"], "duration_ms": 10_000,
        });
        self.act("move_mouse", self.spot()).completed();
        let before = self.app.input(Pane::Main).len();
        let drag = self.begin("drag_mouse", drag);
        let is_press = |it: &&Event| matches!(it, Event::KeyDown(..) | Event::ButtonDown(..));
        eventually("all three have gone down", || {
            self.app.input(Pane::Main)[before..].iter().filter(is_press).count() >= 3
                || drag.is_answered()
        });
        assert!(!drag.is_answered(), "the drag has ended already: {:?}", drag.wait());
        drag
    }

    /// Returns in the middle of text that would take minutes.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub(crate) fn begin_long_text(&self) -> Pending<'_> {
        let text = self.begin("type_text", json!({"text": "x".repeat(10_000), "interval_ms": 20}));
        self.app.wait_until("text arrives", |state| !state.panes[&Pane::Main].text.is_empty());
        text
    }

    #[track_caller]
    pub(crate) fn open_session(&self) -> Reply {
        self.server.call("begin_control_session", json!({"target_ref": self.target})).ok()
    }

    #[track_caller]
    pub(crate) fn end_session(&self) {
        self.server.call("end_control_session", json!({})).ok();
        self.wait_for_status("/session/state", "dormant");
    }

    #[track_caller]
    pub(crate) fn wait_for_status(&self, pointer: &str, expected: &str) -> Reply {
        let status = poll(|| Some(self.status()).filter(|it| it.at::<Value>(pointer) == expected));
        status.unwrap_or_else(|| panic!("{pointer} never was {expected}: {:?}", self.status()))
    }

    /// The server's helper with this role.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub(crate) fn helper(&self, role: &str) -> Process {
        let find = || self.server.processes().into_iter().find(|it| it.has_argument(role));
        poll(find).expect("the helper")
    }
}

/// What a window gets from one press of `key`.
pub(crate) fn tap_of(key: &str) -> [Event; 2] {
    [Event::KeyDown(key.into(), vec![]), Event::KeyUp(key.into())]
}
