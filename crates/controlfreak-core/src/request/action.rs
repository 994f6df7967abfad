//! Requests that change the desktop.

use std::time::Duration;

use super::{
    ElementSpec, Expectation, ObservationOptions, PointSpec, RegionSpec, TextWait, WindowWait,
};
use crate::backend::{Direction, Key, Modifier, MouseButton, WindowState};
use crate::elements::ElementAction;
use crate::geometry::{Point, Side};
use crate::input::{Chord, Text};
use crate::text::Query;

/// A change to the desktop, and what to report afterwards.
#[derive(Clone, Debug)]
pub struct ActionRequest {
    /// The change.
    pub job: Job,
    /// What to look at afterwards.
    pub observation: ObservationOptions,
    /// What should come of it.
    pub expectation: Option<Expectation>,
}

/// A change to the desktop.
#[derive(Clone, Debug)]
pub enum Job {
    /// One action.
    Single(Target, Action),
    /// Several actions, up to the first that fails.
    Steps(Target, Vec<Step>),
    /// Brings a window to the front.
    Focus {
        /// The window, which this approves.
        window_id: String,
        /// When to give up.
        timeout: Duration,
        /// Whether any open session ends first.
        new_session: bool,
    },
    /// Moves, resizes, minimizes, maximizes or restores a window.
    Arrange(Target, Arrangement),
    /// Moves along the row of virtual desktops.
    SwitchDesktop {
        /// A window that must be in front before the first step.
        target_ref: Option<String>,
        /// Which way.
        direction: Direction,
        /// How many desktops.
        steps: u32,
        /// Whether any open session ends first.
        new_session: bool,
    },
}

/// One of several actions.
#[derive(Clone, Debug)]
pub struct Step {
    /// What to do.
    pub action: Action,
    /// What must come of it for the later steps to run.
    pub expectation: Option<Expectation>,
}

/// The window that the client approves.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "the options are independent")]
pub struct Target {
    /// Its reference.
    pub reference: String,
    /// Whether to bring it to the front before the first batch.
    pub activate: bool,
    /// Whether its menus and dialogs are approved too.
    pub allow_popups: bool,
    /// Whether any open session ends first.
    pub new_session: bool,
    /// Whether to operate its elements where it is, with no input and no change of focus.
    pub background: bool,
}

impl Job {
    /// Whether it leaves the foreground, the keyboard and the pointer to the user.
    pub(crate) fn is_in_background(&self) -> bool {
        matches!(self, Self::Single(target, _) | Self::Steps(target, _) if target.background)
    }
}

/// A request to reserve the desktop ahead of the first action.
#[derive(Clone, Debug)]
pub struct SessionRequest {
    /// The reference of the window to approve.
    pub target_ref: String,
    /// Whether its menus and dialogs are approved too.
    pub allow_popups: bool,
    /// Whether any open session ends first.
    pub new_session: bool,
    /// How long the client expects to need.
    pub expected: Option<Duration>,
}

/// One thing to do in the approved window.
#[derive(Clone, Debug)]
pub enum Action {
    /// Moves the pointer, over this long.
    Move(PointSpec, Duration),
    /// Clicks a point.
    Click(PointSpec, Click),
    /// Clicks the one label that matches.
    ClickText {
        /// Where to look; the target and its approved popups if absent.
        region: Option<RegionSpec>,
        /// An exact or substring query.
        query: Query,
        /// A BCP-47 tag.
        language: Option<String>,
        /// How to click.
        click: Click,
    },
    /// Presses, moves and releases.
    Drag(Drag),
    /// Turns the wheels over a point.
    Scroll(Scroll),
    /// Presses one chord.
    PressKeys(KeyPress),
    /// Types text.
    TypeText(Typing),
    /// Operates an element.
    Element(ElementSpec, ElementAction),
    /// Opens the menus with these labels in turn, and chooses the item with the last.
    ChooseMenuItem(Vec<String>),
    /// Lets time pass.
    Wait(Duration),
    /// Fails unless the text comes or goes in time.
    WaitForText(TextWait),
    /// Fails unless the window comes in time.
    WaitForWindow(WindowWait),
}

impl Action {
    /// The points that it is aimed at.
    pub(crate) fn points(&self) -> impl Iterator<Item = &PointSpec> {
        let (first, second) = match self {
            Self::Move(at, _) | Self::Click(at, _) | Self::Scroll(Scroll { at, .. }) => {
                (Some(at), None)
            }
            Self::Drag(drag) => (Some(&drag.start), Some(&drag.end)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

/// How to click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Click {
    /// The button.
    pub button: MouseButton,
    /// 2 for a double click.
    pub count: u8,
    /// Held during the click.
    pub modifiers: Vec<Modifier>,
    /// How long the pointer takes to get there.
    pub duration: Duration,
    /// How long the last press lasts.
    pub hold: Duration,
}

/// One left click.
impl Default for Click {
    fn default() -> Self {
        Self {
            button: MouseButton::Left,
            count: 1,
            modifiers: Vec::new(),
            duration: Duration::ZERO,
            hold: Duration::ZERO,
        }
    }
}

/// A turn of the wheels.
#[derive(Clone, Debug)]
pub struct Scroll {
    /// The point.
    pub at: PointSpec,
    /// Positive is right.
    pub delta_x: i32,
    /// Positive is up.
    pub delta_y: i32,
    /// Held while the wheels turn.
    pub modifiers: Vec<Modifier>,
    /// How long the pointer takes to get there.
    pub duration: Duration,
}

/// A chord, and how to press it.
#[derive(Clone, Debug)]
pub struct KeyPress {
    /// The keys.
    pub chord: Chord,
    /// How long they stay down each time.
    pub hold: Duration,
    /// How often they are pressed, at least once.
    pub repeat: u32,
}

impl KeyPress {
    pub(crate) fn keys(&self) -> &[Key] {
        self.chord.keys()
    }
}

/// What to type, and how.
#[derive(Clone, Debug)]
pub struct Typing {
    /// The text.
    pub text: Text,
    /// The time between characters; if absent, as little as the target safely takes.
    pub interval: Option<Duration>,
    /// Whether to press only the layout's own keys, for a window that reads keys and not characters.
    pub scan_codes: bool,
    /// What to press for a line break.
    pub line_break: LineBreak,
}

/// The keys that make a line break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the published values")]
pub enum LineBreak {
    #[default]
    Enter,
    ShiftEnter,
}

impl From<Text> for Typing {
    fn from(text: Text) -> Self {
        Self { text, interval: None, scan_codes: false, line_break: LineBreak::Enter }
    }
}

/// A drag.
#[derive(Clone, Debug)]
pub struct Drag {
    /// Where to press.
    pub start: PointSpec,
    /// Where to release.
    pub end: PointSpec,
    /// The half of the end's element to release in.
    pub end_side: Side,
    /// Points to pass through: pixels of the start's image if it has one, or else of its display.
    pub via: Vec<Point>,
    /// How long the pointer stays still after the press.
    pub hold: Duration,
    /// Approves another window to drop on.
    pub end_target_ref: Option<String>,
    /// The button.
    pub button: MouseButton,
    /// Held during the drag.
    pub modifiers: Vec<Modifier>,
    /// How long the movement takes; if absent, just long enough for applications to follow it.
    pub duration: Option<Duration>,
}

/// Where and how a window should be.
#[derive(Clone, Debug)]
pub enum Arrangement {
    /// In this state.
    State(WindowState),
    /// At this place. What is absent stays as it is.
    Place {
        /// The display that `x` and `y` are measured on; the primary one if absent.
        display_id: Option<String>,
        /// The left edge.
        x: Option<i32>,
        /// The top edge.
        y: Option<i32>,
        /// The width of the visible frame.
        width: Option<u32>,
        /// The height of the visible frame.
        height: Option<u32>,
    },
}
