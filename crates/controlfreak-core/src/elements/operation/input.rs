//! Doing a verb with the mouse and the keyboard.

use super::{Intent, Operation, OperationStep, Planned, not_reached};
use crate::Error;
use crate::backend::{Inspection, Key, Modifier, NamedKey, Node, Role, State, Verb};
use crate::elements::goal::Goal;
use crate::elements::locate::{Examined, not_visible};
use crate::elements::pointing::Pointee;
use crate::elements::references::Entry;
use crate::elements::{Cancelled, toolkits};

impl Operation<'_> {
    pub(super) fn plan_input(&mut self, element: &Examined, verb: Verb) -> Planned {
        let (Examined { entry, inspection, .. }, node) = (element, &element.inspection.node);
        let goal = Goal::of(verb, node);
        let confirm = goal.map(|goal| Intent::Confirm { goal, otherwise: None });
        match (verb, goal) {
            (Verb::ScrollIntoView, _) if is_in_view(element) => Ok(None),
            (Verb::Expand | Verb::Collapse, Some(goal)) if node.role.is_row() => {
                let key = if verb == Verb::Expand { NamedKey::Right } else { NamedKey::Left };
                // Only a page gives the keyboard to the row itself, and there a click may open it.
                let enter = if entry.ancestry.in_document {
                    Intent::Do(Verb::Focus)
                } else {
                    Intent::DoByInput(Verb::Invoke)
                };
                self.first(entry, [enter, Intent::PressFor(goal, vec![Key::Named(key)])]);
                Ok(None)
            }
            (Verb::Expand, Some(_))
                if toolkits::opens_by_arrow(inspection) && element.visible_bounds.is_some() =>
            {
                self.first(entry, confirm);
                Ok(Some(OperationStep::ClickArrow(Box::new(Pointee(entry.clone())))))
            }
            // A click on it only places the caret. A page's own widget mostly opens with that.
            (Verb::Expand, Some(goal))
                if node.role == Role::ComboBox
                    && node.states.has(State::Editable)
                    && !entry.ancestry.in_document =>
            {
                let keys = vec![Key::Modifier(Modifier::Alt), Key::Named(NamedKey::Down)];
                self.first(entry, [Intent::DoByInput(Verb::Focus), Intent::PressFor(goal, keys)]);
                Ok(None)
            }
            (Verb::Collapse, Some(_)) if node.role.opens_popup() => {
                self.first(entry, confirm);
                Ok(Some(OperationStep::Press(vec![Key::Named(NamedKey::Escape)])))
            }
            _ if !click_does(verb, node) => Err(not_offered(inspection, verb)),
            _ if element.visible_bounds.is_some() => {
                self.first(entry, confirm);
                Ok(Some(OperationStep::Click(Box::new(Pointee(entry.clone())))))
            }
            _ if node.states.has(State::Offscreen)
                && toolkits::has_call(inspection, Verb::ScrollIntoView) =>
            {
                self.first(entry, [Intent::Do(Verb::ScrollIntoView), Intent::DoByInput(verb)]);
                Ok(None)
            }
            _ => Err(not_visible(inspection)),
        }
    }

    pub(super) fn press_for(
        &mut self,
        entry: &Entry,
        goal: Goal,
        keys: Vec<Key>,
        cancelled: Cancelled<'_>,
    ) -> Planned {
        // Outside pages, the click has given the keyboard to the tree, and selected the row.
        let is_ready = |it: &Examined| {
            let Node { role, states, .. } = &it.inspection.node;
            let is_in_tree = role.is_row() && !entry.ancestry.in_document;
            goal.is_reached(it)
                || states.has(if is_in_tree { State::Selected } else { State::Focused })
        };
        if self.wait_until(entry, cancelled, is_ready)? != Some(true) {
            return Err(not_reached());
        }
        if goal.is_reached(&self.examine(entry, cancelled)?) {
            return Ok(None);
        }
        self.first(entry, [Intent::Confirm { goal, otherwise: None }]);
        Ok(Some(OperationStep::Press(keys)))
    }
}

pub(super) fn click_does(verb: Verb, Node { role, states, .. }: &Node) -> bool {
    match verb {
        Verb::Invoke => true,
        Verb::Toggle => states.is_checkable(),
        Verb::Select => role.is_option() || *role == Role::CheckBox,
        Verb::Expand => {
            matches!(role, Role::ComboBox | Role::Menu)
                || states.has(State::Submenu)
                || states.has(State::Collapsed)
        }
        Verb::Collapse => states.has(State::Expanded),
        Verb::Focus => role.is_field() && (*role != Role::ComboBox || states.has(State::Editable)),
        Verb::ScrollIntoView | Verb::SetValue | Verb::InsertText => false,
    }
}

/// Whether most of its height shows or, of a tall element, a few lines.
fn is_in_view(element: &Examined) -> bool {
    const FEW_LINES: u32 = 64;
    let both = element.visible_bounds.zip(element.inspection.bounds);
    both.is_some_and(|(visible, whole)| visible.height >= (whole.height * 3 / 4).min(FEW_LINES))
}

pub(super) fn not_offered(element: &Inspection, verb: Verb) -> Error {
    let role = element.node.role.name();
    let message = if verb == Verb::ScrollIntoView {
        format!(
            "This application cannot scroll to a {role}. Use `scroll_mouse` over its list or pane."
        )
    } else {
        format!(
            "This {role} does not offer that action. Use one of `details.actions` (`select` with \
             `value` for a drop-down), or the mouse or keyboard."
        )
    };
    Error::unsupported(message).with("actions", &element.verbs)
}
