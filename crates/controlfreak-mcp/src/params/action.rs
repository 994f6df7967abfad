//! The arguments of each input action, which serve its tool and its step alike.

use controlfreak_core::backend::{Modifier, MouseButton, Verb};
use controlfreak_core::elements::ElementAction;
use controlfreak_core::input::{Chord, Text};
use controlfreak_core::request::{self, Action, Job};
use controlfreak_core::text::{MatchMode, Query};
use controlfreak_core::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::after_action::IntoJob;
use super::observe::OcrRegion;
use super::place::PointParams;
use super::window::Target;
use super::{Millis, MoveDuration, one, yes};
use crate::schema::{Forms, may_be_empty};

/// Arguments that describe one thing to do in the approved window.
pub(crate) trait IntoAction {
    fn into_action(self) -> Result<Action>;
}

/// One action and its target.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Single<A> {
    #[serde(flatten)]
    target: Target,
    #[serde(flatten)]
    action: A,
}

impl<A: IntoAction> IntoJob for Single<A> {
    fn into_job(self) -> Result<Job> {
        Ok(Job::Single(self.target.resolve(), self.action.into_action()?))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Move {
    #[serde(flatten)]
    point: PointParams,
    #[serde(default)]
    duration_ms: MoveDuration,
}

impl IntoAction for Move {
    fn into_action(self) -> Result<Action> {
        Ok(Action::Move(self.point.resolve("")?, self.duration_ms.get()))
    }
}

#[derive(Deserialize, JsonSchema)]
struct Buttons {
    #[serde(default)]
    button: MouseButton,
    #[serde(default)]
    modifiers: Vec<Modifier>,
}

impl Buttons {
    fn distinct_modifiers(&self) -> Vec<Modifier> {
        let all = [Modifier::Ctrl, Modifier::Alt, Modifier::Shift, Modifier::Win];
        all.into_iter().filter(|modifier| self.modifiers.contains(modifier)).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
struct Press {
    #[serde(flatten)]
    buttons: Buttons,
    #[serde(default = "one::<u8>")]
    #[schemars(range(min = 1, max = 3))]
    click_count: u8,
    #[serde(default)]
    duration_ms: MoveDuration,
}

impl Press {
    fn resolve(self) -> request::Click {
        request::Click {
            button: self.buttons.button,
            count: self.click_count,
            modifiers: self.buttons.distinct_modifiers(),
            duration: self.duration_ms.get(),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Click {
    #[serde(flatten)]
    point: PointParams,
    #[serde(flatten)]
    press: Press,
}

impl IntoAction for Click {
    fn into_action(self) -> Result<Action> {
        Ok(Action::Click(self.point.resolve("")?, self.press.resolve()))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ClickText {
    query: String,
    #[serde(default = "yes")]
    exact_match: bool,
    #[serde(default)]
    case_sensitive: bool,
    #[serde(flatten)]
    ocr: OcrRegion,
    #[serde(flatten)]
    press: Press,
}

impl IntoAction for ClickText {
    fn into_action(self) -> Result<Action> {
        let mode = if self.exact_match { MatchMode::Exact } else { MatchMode::Substring };
        Ok(Action::ClickText {
            region: self.ocr.region.resolve_if_given()?,
            query: Query::new(&self.query, self.case_sensitive, mode, false)?,
            language: self.ocr.language,
            click: self.press.resolve(),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = Forms(&[
    &["start_image_x", "start_image_y"],
    &["start_element_ref"],
    &["start_display_id", "start_x", "start_y"],
]))]
#[schemars(transform = Forms(&[
    &["end_image_x", "end_image_y"],
    &["end_element_ref"],
    &["end_display_id", "end_x", "end_y"],
]))]
pub(crate) struct Drag {
    observation_id: Option<String>,
    start_image_x: Option<u32>,
    start_image_y: Option<u32>,
    start_element_ref: Option<String>,
    start_display_id: Option<String>,
    start_x: Option<i32>,
    start_y: Option<i32>,
    end_image_x: Option<u32>,
    end_image_y: Option<u32>,
    end_element_ref: Option<String>,
    end_display_id: Option<String>,
    end_x: Option<i32>,
    end_y: Option<i32>,
    end_target_ref: Option<String>,
    #[serde(flatten)]
    buttons: Buttons,
    duration_ms: Option<MoveDuration>,
}

impl IntoAction for Drag {
    fn into_action(self) -> Result<Action> {
        // `observation_id` applies to each end that has image coordinates. If neither has, both
        // get it, so that the call is refused.
        let unused = self.start_image_x.or(self.end_image_x).is_none();
        let image = |x: Option<u32>| self.observation_id.clone().filter(|_| x.is_some() || unused);
        let start = PointParams {
            observation_id: image(self.start_image_x),
            image_x: self.start_image_x,
            image_y: self.start_image_y,
            element_ref: self.start_element_ref,
            display_id: self.start_display_id,
            x: self.start_x,
            y: self.start_y,
        };
        let end = PointParams {
            observation_id: image(self.end_image_x),
            image_x: self.end_image_x,
            image_y: self.end_image_y,
            element_ref: self.end_element_ref,
            display_id: self.end_display_id,
            x: self.end_x,
            y: self.end_y,
        };
        Ok(Action::Drag(request::Drag {
            start: start.resolve("start_")?,
            end: end.resolve("end_")?,
            end_target_ref: self.end_target_ref,
            button: self.buttons.button,
            modifiers: self.buttons.distinct_modifiers(),
            duration: self.duration_ms.map(Millis::get),
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scroll {
    #[serde(flatten)]
    point: PointParams,
    #[serde(default)]
    #[schemars(range(min = -12_000, max = 12_000))]
    delta_y: i32,
    #[serde(default)]
    #[schemars(range(min = -12_000, max = 12_000))]
    delta_x: i32,
    #[serde(default)]
    duration_ms: MoveDuration,
}

impl IntoAction for Scroll {
    fn into_action(self) -> Result<Action> {
        let Self { point, delta_x, delta_y, duration_ms } = self;
        if (delta_x, delta_y) == (0, 0) {
            return Err(Error::invalid_arguments(
                "Give `delta_y` or `delta_x`. 120 is one notch; `delta_y: -360` goes down three.",
            ));
        }
        Ok(Action::Scroll { at: point.resolve("")?, delta_x, delta_y, duration: duration_ms.get() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct PressKeys {
    #[schemars(length(min = 1, max = Chord::MAX_KEYS))]
    keys: Vec<String>,
}

impl IntoAction for PressKeys {
    fn into_action(self) -> Result<Action> {
        Chord::parse(&self.keys).map(Action::PressKeys)
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct TypeText {
    text: String,
    interval_ms: Option<Millis<1000>>,
    #[serde(default)]
    scan_codes: bool,
    line_break: Option<request::LineBreak>,
}

impl IntoAction for TypeText {
    fn into_action(self) -> Result<Action> {
        Ok(Action::TypeText(request::Typing {
            text: Text::new(&self.text)?,
            interval: self.interval_ms.map(Millis::get),
            scan_codes: self.scan_codes,
            line_break: self.line_break.unwrap_or_default(),
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = Forms(&[&["element_ref", "value"]]))]
pub(crate) struct ActOnElement {
    pub(super) element_ref: String,
    pub(super) action: Verb,
    #[schemars(transform = may_be_empty)]
    pub(super) value: Option<String>,
}

impl IntoAction for ActOnElement {
    fn into_action(self) -> Result<Action> {
        let takes_value = matches!(self.action, Verb::SetValue | Verb::Select);
        let value = self.value.filter(|value| takes_value || !value.is_empty());
        Ok(Action::Element(self.element_ref, ElementAction::new(self.action, value)?))
    }
}
