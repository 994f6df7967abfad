//! Turning an action on an element into steps, each of which the executor checks and then takes.

use std::collections::VecDeque;
use std::time::Duration;

use super::goal::Goal;
use super::line::Quoted;
use super::locate::{Examined, not_visible};
use super::pointing::Pointee;
use super::references::{Ancestry, Entry, Subject};
use super::walk::{Coverage, Walk, ancestors, descendants};
use super::{CALL_TIMEOUT, Cancelled, ElementAction, Elements, Entered, one_call};
use crate::backend::{Clearance, Delivery, ElementCommand, Node, Role, State, Verb, WindowHandle};
use crate::{Error, Result};

/// How long an application may take to move the focus or to fill a drop-down.
const REACTION: Duration = Duration::from_secs(2);

/// The most option names in an error.
const MOST_CANDIDATES: usize = 20;

/// One thing for the executor to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OperationStep {
    /// Give this to [`Elements::perform`].
    Perform(ElementCommand),
    /// Click this element with the left button.
    Click(Box<Pointee>),
    /// The field has the keyboard: press Ctrl+A, then type this, or press Delete if it is empty.
    ReplaceText(String),
    /// The same without Ctrl+A, which would select the page around a field that has no caret.
    TypeValue(String),
}

/// An option, and the ancestors that clip it.
type Choice = (Node, Ancestry);

enum Intent {
    Do(Verb),
    /// Select the option with this name, opening the element if it lists none.
    Choose {
        name: String,
        has_opened: bool,
    },
    TypeOver,
    Fail(Error),
}

/// An action in progress. Each step is worked out from the element as it is at that moment.
pub struct Operation<'a> {
    elements: &'a Elements,
    entry: Entry,
    /// The value to set.
    value: Option<String>,
    /// That value, with the one that it is to replace.
    entered: Option<Entered>,
    intents: VecDeque<Intent>,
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
        Ok(Operation { elements: self, entry, value, entered: None, intents: [first].into() })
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

    /// The next step, or `None` when done, which is at once if the element is already as wanted.
    pub fn next_step(&mut self, cancelled: Cancelled<'_>) -> Result<Option<OperationStep>> {
        while let Some(intent) = self.intents.pop_front() {
            let step = match intent {
                Intent::Do(verb) => {
                    let element = self.elements.examine_afresh(&self.entry, cancelled)?;
                    if element.inspection.node.states.has(State::Hidden) {
                        return Err(not_visible());
                    }
                    let node = &element.inspection.node;
                    let value = self.value.as_deref().filter(|_| node.role.has_value());
                    self.entered = value.map(|value| Entered::set(node, value));
                    self.plan(&element, verb)?
                }
                Intent::Choose { name, has_opened } => self.choose(name, has_opened, cancelled)?,
                Intent::TypeOver => Some(self.type_over(cancelled)?),
                Intent::Fail(error) => return Err(error),
            };
            if step.is_some() {
                return Ok(step);
            }
        }
        Ok(None)
    }

    /// After the last step: the value that was set, to be read back. Other verbs have none.
    pub fn into_entered(self) -> Option<Entered> {
        self.entered
    }

    fn examine(&self, cancelled: Cancelled<'_>) -> Result<Examined> {
        self.elements.examine(&self.entry, one_call(cancelled))
    }

    fn plan(&mut self, element: &Examined, verb: Verb) -> Result<Option<OperationStep>> {
        let Node { id, role, states, .. } = &element.inspection.node;
        if states.has(State::Disabled) && verb != Verb::ScrollIntoView {
            return Err(refusal("element_disabled", "That element is disabled."));
        }
        if states.has(State::ReadOnly) && verb == Verb::SetValue {
            return Err(refusal("element_read_only", "That field is read-only."));
        }
        if Goal::of(verb, *role).is_some_and(|goal| goal.is_reached(&element.inspection.node)) {
            return Ok(None);
        }
        let value = self.value.clone().filter(|_| verb == Verb::SetValue).unwrap_or_default();
        if element.inspection.verbs.contains(&verb) {
            return Ok(Some(OperationStep::Perform(ElementCommand {
                node: id.clone(),
                verb,
                value,
            })));
        }
        let click_does_it = match verb {
            Verb::Invoke => true,
            Verb::Toggle => states.is_checkable(),
            Verb::Select => role.is_option(),
            Verb::Expand => {
                role.opens_popup() && (*role != Role::MenuItem || states.has(State::Collapsed))
            }
            Verb::Focus => role.is_field() && *role != Role::ComboBox,
            Verb::ScrollIntoView if element.visible_bounds.is_some() => return Ok(None),
            Verb::SetValue if role.is_field() && *role != Role::ComboBox => {
                if value.contains(['\n', '\r', '\t']) {
                    return Err(Error::unsupported(
                        "This field can only be typed into, where a line break or a tab might \
                         submit or leave it. Use `focus`, then `type_text`.",
                    ));
                }
                self.intents.extend([Intent::Do(Verb::Focus), Intent::TypeOver]);
                return Ok(None);
            }
            Verb::Collapse | Verb::ScrollIntoView | Verb::SetValue => false,
        };
        if !click_does_it {
            let message = format!(
                "This {} does not offer that action. Use one of `details.actions` (`select` with \
                 `value` for a drop-down), or the mouse or keyboard.",
                role.name()
            );
            return Err(Error::unsupported(message).with("actions", &element.inspection.verbs));
        }
        element.visible_bounds.ok_or_else(not_visible)?;
        Ok(Some(OperationStep::Click(Box::new(Pointee(element.entry.clone())))))
    }

    fn type_over(&self, cancelled: Cancelled<'_>) -> Result<OperationStep> {
        let is_focused = |element: &Examined| element.inspection.node.states.has(State::Focused);
        let look = || self.examine(cancelled);
        let field = self.elements.poll(REACTION, cancelled, look, is_focused)?;
        let value = self.value.clone().unwrap_or_default();
        if !is_focused(&field) {
            Err(Error::platform("Focusing the field", "it did not take the keyboard"))
        } else if field.inspection.node.states.has(State::NoCaret) {
            Ok(OperationStep::TypeValue(value))
        } else {
            Ok(OperationStep::ReplaceText(value))
        }
    }

    fn choose(
        &mut self,
        name: String,
        has_opened: bool,
        cancelled: Cancelled<'_>,
    ) -> Result<Option<OperationStep>> {
        let holder = self.examine(cancelled)?.inspection.node;
        if holder.states.has(State::Disabled) {
            return Err(refusal("element_disabled", "That element is disabled."));
        }
        if holder.states.has(State::Hidden) {
            return Err(not_visible());
        }
        let wait = if has_opened { REACTION } else { Duration::ZERO };
        let list = || self.options(holder.clone(), cancelled);
        let options = self.elements.poll(wait, cancelled, list, |found| !found.is_empty())?;
        let option = only_match(&options, &name).and_then(|(option, ancestry)| {
            let mut entry = self.entry.clone();
            entry.subject = Subject::Node { id: option.id.clone(), role: option.role };
            entry.ancestry = ancestry.clone();
            self.elements.examine(&entry, one_call(cancelled))
        });
        let is_out_of_reach = |option: &Examined| {
            option.visible_bounds.is_none() && !option.inspection.verbs.contains(&Verb::Select)
        };
        let needs_opening = options.is_empty() || option.as_ref().is_ok_and(is_out_of_reach);
        if needs_opening && !has_opened && holder.role.opens_popup() {
            let choose = Intent::Choose { name, has_opened: true };
            self.intents.extend([Intent::Do(Verb::Expand), choose]);
            return Ok(None);
        }
        let step = option.and_then(|option| self.plan(&option, Verb::Select));
        // A click closes the list by itself, a moment later.
        if has_opened
            && holder.role == Role::ComboBox
            && !matches!(step, Ok(Some(OperationStep::Click(_))))
        {
            self.intents.push_back(Intent::Do(Verb::Collapse));
        }
        step.or_else(|error| {
            self.intents.push_back(Intent::Fail(error));
            Ok(None)
        })
    }

    /// Every option below `holder`. A partial list could hide a second one of the same name.
    fn options(&self, holder: Node, cancelled: Cancelled<'_>) -> Result<Vec<Choice>> {
        let deadline = self.elements.clock.now() + CALL_TIMEOUT * 3;
        let mut walk = Walk::new(self.elements, Coverage::All, deadline, cancelled);
        let tree = walk.tree(holder, false)?;
        if !walk.limits.is_empty() {
            return Err(Error::unsupported(
                "The options could not all be read. Find one with `read_window` and `select` it \
                 by its own reference.",
            ));
        }
        let options = descendants(&tree, 0).skip(1).filter(|&it| tree[it].node.role.is_option());
        let choice = |index: usize| {
            let option = &tree[index].node;
            (
                option.clone(),
                Ancestry::of_option(option, ancestors(&tree, index).map(|it| &tree[it].node)),
            )
        };
        Ok(options.map(choice).collect())
    }
}

/// The one option called `name`, in that very case if there is such a one.
fn only_match<'a>(options: &'a [Choice], name: &str) -> Result<&'a Choice> {
    let named = |fold: fn(&str) -> String| -> Vec<&Choice> {
        let wanted = fold(name.trim());
        options.iter().filter(|(option, _)| fold(option.name.trim()) == wanted).collect()
    };
    let exact = named(str::to_owned);
    match *if exact.is_empty() { named(str::to_lowercase) } else { exact } {
        [option] => Ok(option),
        [] => {
            let listed =
                options.iter().take(MOST_CANDIDATES).map(|(it, _)| Quoted(&it.name).to_string());
            Err(refusal("no_such_option", "No option has that name. See `details.options`.")
                .with("options", listed.collect::<Vec<_>>().join(","))
                .with("option_count", options.len()))
        }
        _ => Err(refusal(
            "ambiguous_option",
            "Several options have that name. `select` one by its own reference.",
        )),
    }
}

fn refusal(reason: &str, message: &str) -> Error {
    Error::invalid_arguments(message).with("reason", reason)
}
