//! The arguments of `run_actions`.

use controlfreak_core::Result;
use controlfreak_core::backend::Verb;
use controlfreak_core::request::{Action, Job};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Millis;
use super::action::{
    ActOnElement, Click, ClickText, Drag, IntoAction, Move, PressKeys, Scroll, TypeText,
};
use super::afterwards::IntoJob;
use super::look::WaitForText;
use super::window::{Target, WaitForWindow};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Steps {
    #[serde(flatten)]
    target: Target,
    #[schemars(length(min = 1, max = 32))]
    steps: Vec<Step>,
}

impl IntoJob for Steps {
    fn into_job(self) -> Result<Job> {
        let actions = self.steps.into_iter().enumerate().map(|(index, step)| {
            step.into_action().map_err(|mut error| {
                error.message = format!("In `steps[{index}]`: {}", error.message);
                error.with("step", index)
            })
        });
        Ok(Job::Steps(self.target.resolve(), actions.collect::<Result<_>>()?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Step {
    Click(Click),
    ClickText(ClickText),
    Move(Move),
    Drag(Drag),
    Scroll(Scroll),
    TypeText(TypeText),
    PressKeys(PressKeys),
    ActOnElement { element_ref: String, element_action: Verb, value: Option<String> },
    Wait { wait_ms: Millis<30_000> },
    WaitForText(WaitForText),
    WaitForWindow(WaitForWindow),
}

impl IntoAction for Step {
    fn into_action(self) -> Result<Action> {
        match self {
            Self::Click(step) => step.into_action(),
            Self::ClickText(step) => step.into_action(),
            Self::Move(step) => step.into_action(),
            Self::Drag(step) => step.into_action(),
            Self::Scroll(step) => step.into_action(),
            Self::TypeText(step) => step.into_action(),
            Self::PressKeys(step) => step.into_action(),
            Self::ActOnElement { element_ref, element_action: action, value } => {
                ActOnElement { element_ref, action, value }.into_action()
            }
            Self::Wait { wait_ms } => Ok(Action::Wait(wait_ms.get())),
            Self::WaitForText(step) => step.resolve().map(Action::WaitForText),
            Self::WaitForWindow(step) => step.resolve().map(Action::WaitForWindow),
        }
    }
}
