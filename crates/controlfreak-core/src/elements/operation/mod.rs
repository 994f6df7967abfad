//! Turning an action on an element into steps, each of which the executor checks and then takes.
//!
//! One rule holds for every verb. If the element has reached the verb's goal, nothing is done.
//! Otherwise the application is called, unless its toolkit is known to get that call wrong, and the
//! element is looked at again. Real input follows only if the call has left it as it was.

mod background;
mod choose;
mod edit;
mod input;
mod insert;
mod search;
mod slide;
mod wheel;

use std::collections::VecDeque;
use std::time::Duration;

pub(crate) use self::background::{BackgroundPlan, FieldEdit};
use super::goal::Goal;
use super::locate::{Examined, not_visible};
use super::pointing::Pointee;
use super::references::{Entry, Subject};
use super::{Cancelled, ElementAction, Elements, Entered, one_call, toolkits};
use crate::backend::{
    Clearance, Delivery, ElementCommand, Key, Node, Role, State, Verb, WindowHandle,
};
use crate::geometry::Rect;
use crate::{Error, ErrorCode, Result};

/// How long an application may take to show the effect of a call or of input.
const REACTION: Duration = Duration::from_secs(3);

/// One thing for the executor to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OperationStep {
    /// Give this to [`Elements::perform`].
    Perform(ElementCommand),
    /// Click this element with the left button.
    Click(Box<Pointee>),
    /// The same on the arrow of this drop-down.
    ClickArrow(Box<Pointee>),
    /// Turn the wheel over this element by so many notches. Positive is up.
    TurnWheel(Box<Pointee>, i32),
    /// Press these keys together.
    Press(Vec<Key>),
    /// The field has the keyboard: press Ctrl+A, then type this, with Shift+Enter for a line break,
    /// or press Delete if it is empty.
    ReplaceText(String),
    /// The same without Ctrl+A, which would select the page around a field that has no caret.
    TypeValue(String),
}

/// What is still to be done to an element.
enum Intent {
    Do(Verb),
    /// The same by real input.
    DoByInput(Verb),
    /// Wait for the goal. If it does not come, do `otherwise` by real input, or fail.
    Confirm {
        goal: Goal,
        otherwise: Option<Verb>,
    },
    /// Press these keys together in the element, unless that has reached the goal meanwhile.
    PressFor(Goal, Vec<Key>),
    /// Select the option with this name, opening the element if it lists none.
    Choose {
        name: String,
        has_opened: bool,
    },
    /// Turn the wheel over an open drop-down, until it shows an option.
    Search(Box<search::Search>),
    /// Wait until a drop-down no longer shows this value.
    ConfirmChoice(String),
    /// Put the value into the field, once that has the keyboard.
    Write,
    /// Move a slider towards the value by one key, once it has the keyboard.
    Slide(Option<slide::Slide>),
    /// Turn the wheel over this list, until the element shows in it.
    TurnWheel(Box<Entry>, wheel::Turn),
    /// End the edit, by moving the focus away.
    Leave,
    /// Bring the focus back.
    Return,
    /// The same after Ctrl+Tab.
    ReturnByKeys,
    /// Put the caret after the value of a one-line field.
    PlaceCaret,
    Fail(Error),
}

/// The step that an intent leads to, if it needs one.
type Planned = Result<Option<OperationStep>>;

/// An action in progress. Each step is worked out from the element as it is at that moment.
pub struct Operation<'a> {
    elements: &'a Elements,
    entry: Entry,
    /// The value to set.
    value: Option<String>,
    /// That value, with the one that it is to replace.
    entered: Option<Entered>,
    /// Where the element shows, if it is a control that shows nothing but its own value.
    control_bounds: Option<Rect>,
    avoids_calls: bool,
    intents: VecDeque<(Entry, Intent)>,
}

impl Elements {
    /// Starts an action. Nothing is asked of the application yet.
    pub fn begin(&self, element_ref: &str, action: &ElementAction) -> Result<Operation<'_>> {
        let entry = self.references.lock().resolve(element_ref)?;
        let is_option = matches!(entry.subject, Subject::Node { role, .. } if role.is_option());
        let (first, value) = match (action.verb, action.value.clone()) {
            // Some models send an empty `value` with every verb. An option is itself what to select.
            (Verb::Select, Some(name)) if name.is_empty() && is_option => {
                (Intent::Do(Verb::Select), None)
            }
            (Verb::Select, Some(name)) => (Intent::Choose { name, has_opened: false }, None),
            (verb, value) => (Intent::Do(verb), value),
        };
        let intents = [(entry.clone(), first)].into();
        Ok(Operation {
            elements: self,
            entry,
            value,
            entered: None,
            control_bounds: None,
            avoids_calls: false,
            intents,
        })
    }

    /// Takes a [`OperationStep::Perform`]. A handler that blocks is `Unknown` after one deadline.
    pub fn perform(
        &self,
        command: Clearance<'_, &ElementCommand>,
        cancelled: Cancelled<'_>,
    ) -> Delivery {
        self.backend.perform(command, one_call(cancelled))
    }
}

impl Operation<'_> {
    /// The window that the element was read from, which must be approved.
    pub fn window(&self) -> WindowHandle {
        self.entry.window
    }

    /// Whether the element is part of a menu or a drop-down.
    pub(crate) fn is_in_popup(&self) -> bool {
        self.entry.is_in_popup()
    }

    /// Prefers real input, since a call would get past a modal dialog.
    pub(crate) fn avoid_calls(&mut self) {
        self.avoids_calls = true;
    }

    /// The next step, or `None` when done, which is at once if the element is already as wanted.
    pub fn next_step(&mut self, cancelled: Cancelled<'_>) -> Planned {
        while let Some((entry, intent)) = self.intents.pop_front() {
            let step = match intent {
                Intent::Do(verb) => self.plan(&self.examine(&entry, cancelled)?, verb, cancelled),
                Intent::DoByInput(verb) => self.plan_input(&self.examine(&entry, cancelled)?, verb),
                Intent::Confirm { goal, otherwise } => {
                    self.confirm(&entry, goal, otherwise, cancelled)
                }
                Intent::PressFor(goal, keys) => self.press_for(&entry, goal, keys, cancelled),
                Intent::Choose { name, has_opened } => {
                    self.choose(&entry, name, has_opened, cancelled)
                }
                Intent::Search(search) => self.search(&entry, search, cancelled),
                Intent::ConfirmChoice(old) => self.confirm_choice(&entry, &old, cancelled),
                Intent::Write => self.write(&entry, cancelled),
                Intent::Slide(latest) => self.slide(&entry, latest, cancelled),
                Intent::TurnWheel(list, latest) => {
                    self.turn_wheel(&entry, *list, latest, cancelled)
                }
                Intent::Leave => Ok(self.leave(&entry, cancelled)),
                Intent::Return => self.return_to(&entry, cancelled),
                Intent::ReturnByKeys => self.return_by_keys(&entry, cancelled),
                Intent::PlaceCaret => Ok(self.place_caret(&entry, cancelled)),
                Intent::Fail(error) => Err(error),
            }?;
            if step.is_some() {
                return Ok(step);
            }
        }
        Ok(None)
    }

    /// After the last step: where a check box, a drop-down or a field of one line shows. Its value
    /// has been seen in the tree, so what is still painted there is only a transition.
    pub(crate) fn control_bounds(&self) -> Option<Rect> {
        self.control_bounds
    }

    /// After the last step: the value that was set, to be read back. Other verbs have none.
    pub fn into_entered(self) -> Option<Entered> {
        self.entered
    }

    /// Puts `intents` for the element before all others.
    fn first(&mut self, entry: &Entry, intents: impl IntoIterator<Item = Intent>) {
        for (place, intent) in intents.into_iter().enumerate() {
            self.intents.insert(place, (entry.clone(), intent));
        }
    }

    fn note_bounds(&mut self, element: &Examined) {
        let Node { role, states, .. } = element.inspection.node;
        let is_line = role.is_field() && !states.has(State::Multiline);
        if is_line || matches!(role, Role::CheckBox | Role::Radio) {
            self.control_bounds = element.visible_bounds;
        }
    }

    /// The element as it is now, unless it is hidden.
    fn examine(&self, entry: &Entry, cancelled: Cancelled<'_>) -> Result<Examined> {
        let element = self.elements.examine_afresh(entry, cancelled)?;
        if element.inspection.node.states.has(State::Hidden) {
            return Err(not_visible(&element.inspection));
        }
        Ok(element)
    }

    /// Waits until `holds`, and says whether it did. `None` once the element is gone, hidden or
    /// renamed, which an action on it may well bring about.
    fn wait_until(
        &self,
        entry: &Entry,
        cancelled: Cancelled<'_>,
        holds: impl Fn(&Examined) -> bool,
    ) -> Result<Option<bool>> {
        let look = || match self.elements.examine(entry, one_call(cancelled)) {
            Ok(element) if element.inspection.node.states.has(State::Hidden) => Ok(None),
            Err(error) if error.code == ErrorCode::ElementStale => Ok(None),
            element => Ok(Some(holds(&element?))),
        };
        self.elements.poll(REACTION, cancelled, look, |seen| *seen != Some(false))
    }

    fn plan(&mut self, element: &Examined, verb: Verb, cancelled: Cancelled<'_>) -> Planned {
        let node = &element.inspection.node;
        check_usable(node, verb)?;
        self.note_bounds(element);
        let goal = Goal::of(verb, node);
        // An option in an open popup is `selected` before it has been chosen.
        let closes_popup =
            verb == Verb::Select && element.entry.is_in_popup() && element.visible_bounds.is_some();
        if goal.is_some_and(|goal| goal.is_reached(element)) {
            return if closes_popup { self.plan_input(element, verb) } else { Ok(None) };
        }
        if verb == Verb::SetValue {
            return self.plan_edit(element, cancelled);
        }
        if verb == Verb::InsertText {
            return self.plan_insertion(&element.inspection);
        }
        let can_click = element.visible_bounds.is_some() && input::click_does(verb, node);
        if (self.avoids_calls && can_click) || !toolkits::has_call(&element.inspection, verb) {
            return self.plan_input(element, verb);
        }
        // A second toggle would undo a first that was only slow.
        let otherwise = Some(verb).filter(|&verb| verb != Verb::Toggle);
        self.first(&element.entry, goal.map(|goal| Intent::Confirm { goal, otherwise }));
        Ok(Some(call(node, verb, "")))
    }

    fn confirm(
        &mut self,
        entry: &Entry,
        goal: Goal,
        otherwise: Option<Verb>,
        cancelled: Cancelled<'_>,
    ) -> Planned {
        if self.wait_until(entry, cancelled, |it| goal.is_reached(it))? == Some(false) {
            self.first(entry, [Intent::DoByInput(otherwise.ok_or_else(not_reached)?)]);
        }
        Ok(None)
    }
}

fn call(node: &Node, verb: Verb, value: &str) -> OperationStep {
    OperationStep::Perform(ElementCommand {
        node: node.id.clone(),
        verb,
        value: value.into(),
        in_background: false,
    })
}

/// Refuses what a person could not do either.
fn check_usable(Node { states, .. }: &Node, verb: Verb) -> Result<()> {
    if states.has(State::Disabled) && verb != Verb::ScrollIntoView {
        Err(refusal("element_disabled", "That element is disabled."))
    } else if states.has(State::ReadOnly) && matches!(verb, Verb::SetValue | Verb::InsertText) {
        Err(refusal("element_read_only", "That field is read-only."))
    } else {
        Ok(())
    }
}

fn not_reached() -> Error {
    let message = "The application was told, but the element is not in that state. Observe: it may \
                   be asking something, or have declined.";
    Error::unsupported(message).with("reason", "state_not_reached")
}

fn refusal(reason: &str, message: &str) -> Error {
    Error::invalid_arguments(message).with("reason", reason)
}
