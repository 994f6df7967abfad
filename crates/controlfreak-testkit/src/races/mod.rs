//! Races between the server's clicks and text, and a person's pointer, clicks and modifiers.
//!
//! The person clicks with the middle button, so that every left click is the server's.

mod score;
mod witness;

use std::ops::Range;
use std::thread::sleep;
use std::time::{Duration, Instant};

use controlfreak_core::geometry::{Point, Rect};
use controlfreak_core::time::wait_until;
use fastrand::Rng;
use serde_json::{Value, json};

pub use self::score::Score;
pub use self::witness::Toolkit;
use self::witness::{Arrival, Input, TITLE, Witness};
use crate::fixture::Pane;
use crate::{Client, Console, Desktop, Keysym, Pending, eventually};

/// Where the server clicks.
const AIM: Point = Point::new(300, 350);
const ELSEWHERE_IN_TARGET: Point = Point::new(550, 280);
const OTHER_WINDOW: Rect = Rect::new(900, 200, 400, 300);
const IN_OTHER_WINDOW: Point = OTHER_WINDOW.centre();

/// A little longer than the server waits for the person's hands, so that it starts at once.
const REST: Duration = Duration::from_millis(310);

/// A marker that has not arrived after this is lost.
const MARKER_LIMIT: Duration = Duration::from_secs(3);

const MIDDLE_BUTTON: u8 = 2;

#[derive(Clone, Copy, Debug)]
enum Action {
    Click,
    Type,
}

#[derive(Clone, Copy, Debug)]
enum Disturbance {
    Pointer,
    ClickOnOtherWindow,
    Modifier,
}

const KINDS: [(Action, Disturbance); 6] = [
    (Action::Type, Disturbance::Modifier),
    (Action::Click, Disturbance::Pointer),
    (Action::Type, Disturbance::ClickOnOtherWindow),
    (Action::Click, Disturbance::Modifier),
    (Action::Type, Disturbance::Pointer),
    (Action::Click, Disturbance::ClickOnOtherWindow),
];

/// Runs the races with these `numbers`. A number and `seed` decide what happens in a race, and when.
pub fn run(
    desktop: &Desktop,
    server: &Client,
    toolkit: Toolkit,
    seed: u64,
    numbers: Range<usize>,
) -> Score {
    let other = Witness::fixture(desktop, Pane::Rival, "Other", OTHER_WINDOW);
    let target = Witness::target(desktop, toolkit);
    let mut stage = Stage { console: desktop.console(), server, target, other };
    eventually("the target is in front", || stage.is_target_active());
    stage.finish_race();
    // The first call of each kind starts helpers, so the second is timed.
    let mut time = |action| [(); 2].map(|()| stage.time_undisturbed(action))[1];
    let (click_time, typing_time) = (time(Action::Click), time(Action::Type));

    let mut score = Score::default();
    for number in numbers {
        let mut random = Rng::with_seed(seed.rotate_left(32) ^ number as u64);
        let (action, disturbance) = KINDS[number % KINDS.len()];
        let duration = match action {
            Action::Click => click_time,
            Action::Type => typing_time,
        };
        let pending = stage.begin(action);
        sleep(duration.mul_f64(random.f64()));
        disturb(stage.console, disturbance, &mut random);
        let result = pending.wait().body;
        if matches!(disturbance, Disturbance::ClickOnOtherWindow) {
            stage.await_other_window();
        }
        if result["status"] != "completed" {
            server.call("end_control_session", json!({})).ok();
        }
        let [target, other] = stage.finish_race();
        score.add((number, toolkit, action, disturbance), AIM, &result, [&target, &other]);
    }
    score
}

fn disturb(console: &Console, disturbance: Disturbance, random: &mut Rng) {
    match disturbance {
        Disturbance::Pointer => {
            for _ in 0..20 {
                console.move_to(if random.bool() { ELSEWHERE_IN_TARGET } else { IN_OTHER_WINDOW });
                sleep(Duration::from_micros(random.u64(..1500)));
            }
        }
        Disturbance::ClickOnOtherWindow => click(console, IN_OTHER_WINDOW),
        Disturbance::Modifier => {
            let key = if random.bool() { Keysym::Control_L } else { Keysym::Shift_R };
            console.key(key, true);
            sleep(Duration::from_millis(random.u64(1..80)));
            console.key(key, false);
        }
    }
}

fn click(console: &Console, point: Point) {
    console.move_to(point);
    console.button(MIDDLE_BUTTON, true);
    console.button(MIDDLE_BUTTON, false);
}

/// Says whether there were any.
fn remove_markers(arrivals: &mut Vec<Arrival>) -> bool {
    arrivals.extract_if(.., |it| it.input == Input::Marker).count() > 0
}

struct Stage<'a> {
    console: &'a Console,
    server: &'a Client,
    target: Witness<'a>,
    other: Witness<'a>,
}

impl<'a> Stage<'a> {
    fn begin(&self, action: Action) -> Pending<'a> {
        let rested_at = Instant::now() + REST;
        let windows: Vec<Value> = self.server.call("list_windows", json!({})).ok().at("/windows");
        let window = windows.iter().find(|window| window["title"] == TITLE).expect("the target");
        let (tool, arguments) = match action {
            Action::Click => {
                ("click_mouse", json!({"display_id": "primary", "x": AIM.x, "y": AIM.y}))
            }
            Action::Type => ("type_text", json!({"text": "bed fed ".repeat(9)})),
        };
        let common = json!({"target_ref": window["id"], "observation": {"mode": "none"}});
        sleep(rested_at.saturating_duration_since(Instant::now()));
        self.server.begin(tool, crate::with(common, arguments))
    }

    fn time_undisturbed(&mut self, action: Action) -> Duration {
        let (pending, started) = (self.begin(action), Instant::now());
        pending.wait().completed();
        let duration = started.elapsed();
        self.finish_race();
        duration
    }

    /// The person goes back to the target. Returns what it and the other window have received.
    fn finish_race(&mut self) -> [Vec<Arrival>; 2] {
        let (mut target, mut other) = (Vec::new(), Vec::new());
        let (mut attempt_due, mut is_marker_sent) = (Instant::now(), false);
        // Input arrives in order, so nothing of the race comes after a marker.
        eventually("the target has received a marker", || {
            target.extend(self.target.take());
            other.extend(self.other.take());
            if remove_markers(&mut target) {
                return true;
            }
            // The other window may take the focus late, and a marker then goes to it or to none.
            if remove_markers(&mut other) || Instant::now() >= attempt_due {
                click(self.console, ELSEWHERE_IN_TARGET);
                (attempt_due, is_marker_sent) = (Instant::now() + MARKER_LIMIT, false);
            }
            if !is_marker_sent && self.is_target_active() {
                self.console.tap(Keysym::F9);
                is_marker_sent = true;
            }
            false
        });
        [target, other]
    }

    /// Wine loses track of the focus if it comes back before the other window has taken it. The
    /// server's move may have taken the person's click to the target, so this gives up quietly.
    fn await_other_window(&self) {
        wait_until(MARKER_LIMIT / 6, || !self.is_target_active());
    }

    fn is_target_active(&self) -> bool {
        self.console.active_title().is_some_and(|title| title == TITLE)
    }
}
