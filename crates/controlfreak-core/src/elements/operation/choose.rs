//! Choosing an option by its name.

use std::time::Duration;

use super::wheel::Turn;
use super::{
    Intent, Operation, OperationStep, Planned, REACTION, call, check_usable, not_reached, refusal,
};
use crate::backend::{Node, Role, State, Verb, ambiguous_option};
use crate::elements::line::Quoted;
use crate::elements::locate::Examined;
use crate::elements::references::{Ancestry, Entry, IdentifyingName, Subject};
use crate::elements::walk::{Coverage, Walk, ancestors, descendants};
use crate::elements::{CALL_TIMEOUT, Cancelled, one_call, prune, toolkits};
use crate::{Error, Result};

/// The most option names in an error.
const MOST_CANDIDATES: usize = 20;

/// A node below an element, and the way to find it again.
type Choice = (Node, Entry);

impl Operation<'_> {
    pub(super) fn choose(
        &mut self,
        entry: &Entry,
        name: String,
        has_opened: bool,
        cancelled: Cancelled<'_>,
    ) -> Planned {
        let holder = self.examine(entry, cancelled)?;
        let Node { role, states, value, .. } = &holder.inspection.node;
        check_usable(&holder.inspection.node, Verb::Select)?;
        self.note_bounds(&holder);
        if states.has(State::Undescribed) {
            return Err(Error::unsupported(
                "Its options are not described. Use `click_text`, after `expand` for a drop-down.",
            ));
        }
        let is_out_of_reach = |option: &Examined| {
            option.visible_bounds.is_none() && !toolkits::has_call(&option.inspection, Verb::Select)
        };
        let find = || {
            let options = self.parts(&holder, Role::is_option, cancelled)?;
            let option = only_match(&options, |it| &it.0.name, &name)
                .and_then(|(_, option)| self.elements.examine(option, one_call(cancelled)));
            Ok((options.is_empty() || option.as_ref().is_ok_and(is_out_of_reach), option))
        };
        let wait = if has_opened { REACTION } else { Duration::ZERO };
        let (needs_opening, option) = self.elements.poll(wait, cancelled, find, |it| !it.0)?;

        let own_name = option.as_ref().ok().map(|it| &it.inspection.node.name);
        let option_name = own_name.filter(|it| !it.is_empty()).unwrap_or(&name);
        let shown = value.as_ref().filter(|value| *role == Role::ComboBox && !value.is_empty());
        let is_chosen = shown.is_some_and(|shown| shown.trim() == option_name.trim());
        let is_selected = |it: &Examined| it.inspection.node.states.has(State::Selected);
        if is_chosen
            && !states.has(State::Expanded)
            && !has_opened
            && (option.as_ref().is_ok_and(is_selected) || !self.takes_text(&holder, cancelled)?)
        {
            return Ok(None);
        }
        if needs_opening && !has_opened && role.opens_popup() {
            self.first(
                entry,
                [Intent::Do(Verb::Expand), Intent::Choose { name, has_opened: true }],
            );
            return Ok(None);
        }
        if *role == Role::ComboBox
            && (has_opened || states.has(State::Expanded))
            && !option.as_ref().is_ok_and(|it| it.visible_bounds.is_some())
            && let Some(search) = self.plan_search(&holder, &name, cancelled)?
        {
            self.first(entry, [Intent::Search(Box::new(search))]);
            return Ok(None);
        }
        // A virtualised list has no element for an item until it has scrolled there.
        if option.is_err() && !has_opened && states.has(State::FindsItems) {
            let scroll = call(&holder.inspection.node, Verb::ScrollIntoView, &name);
            self.first(entry, [Intent::Choose { name, has_opened: true }]);
            return Ok(Some(scroll));
        }

        if option.is_err() && !has_opened && states.has(State::Virtualised) {
            return Err(refusal(
                "no_such_option",
                "No single option near the screen has that name, and this list describes no \
                 others. Use `scroll_mouse` over it.",
            ));
        }

        if let Ok(option) = &option
            && !is_selected(option)
            && self.needs_wheel(&holder, option, cancelled)?
        {
            check_usable(&option.inspection.node, Verb::Select)?;
            let scroll = Intent::TurnWheel(Box::new(entry.clone()), Turn::default());
            self.first(&option.entry, [scroll, Intent::Do(Verb::Select)]);
            return Ok(None);
        }

        if let Ok(option) = &option
            && has_opened
            && *role == Role::ComboBox
            && let Some(list) = self.list_to_scroll(&holder, option, cancelled)?
        {
            self.first(entry, [Intent::Choose { name, has_opened }]);
            self.first(&option.entry, [Intent::TurnWheel(Box::new(list), Turn::default())]);
            return Ok(None);
        }

        let planned_before = self.intents.len();
        let step = option.and_then(|option| self.plan(&option, Verb::Select, cancelled));
        if *role == Role::ComboBox && matches!(step, Ok(Some(_))) {
            // The drop-down's own value tells more than the state of an option in a closed list.
            self.intents.drain(..self.intents.len() - planned_before);
            let old = shown.filter(|_| !is_chosen).cloned();
            self.intents.extend(old.map(|old| (entry.clone(), Intent::ConfirmChoice(old))));
        }
        // A click closes the list by itself, a moment later.
        if has_opened
            && *role == Role::ComboBox
            && !matches!(step, Ok(Some(OperationStep::Click(_))))
        {
            self.intents.push_back((entry.clone(), Intent::Do(Verb::Collapse)));
        }
        step.or_else(|error| {
            self.intents.push_back((entry.clone(), Intent::Fail(error)));
            Ok(None)
        })
    }

    /// Such a drop-down may hold an option's text with no option selected.
    pub(super) fn takes_text(
        &self,
        drop_down: &Examined,
        cancelled: Cancelled<'_>,
    ) -> Result<bool> {
        let is_field = |role| role == Role::TextBox;
        Ok(drop_down.inspection.node.states.has(State::Editable)
            || !self.parts(drop_down, is_field, cancelled)?.is_empty())
    }

    pub(super) fn confirm_choice(
        &self,
        entry: &Entry,
        old_value: &str,
        cancelled: Cancelled<'_>,
    ) -> Planned {
        let has_changed = |it: &Examined| it.inspection.node.value.as_deref() != Some(old_value);
        match self.wait_until(entry, cancelled, has_changed)? {
            Some(false) => Err(not_reached()),
            _ => Ok(None),
        }
    }

    /// Every node below `holder` that has a `wanted` role. A partial list could hide a second one
    /// of the same name.
    pub(super) fn parts(
        &self,
        holder: &Examined,
        wanted: fn(Role) -> bool,
        cancelled: Cancelled<'_>,
    ) -> Result<Vec<Choice>> {
        let deadline = self.elements.clock.now() + CALL_TIMEOUT * 3;
        let mut walk = Walk::new(self.elements, Coverage::All, deadline, cancelled);
        let tree = walk.tree(holder.inspection.node.clone(), false)?;
        if !walk.limits.is_empty() {
            return Err(Error::unsupported(
                "The options could not all be read. Find one with `read_window` or \
                 `scroll_mouse`, and `select` it by its own reference.",
            ));
        }
        let choice = |index: usize| {
            let (mut node, mut entry) = (tree[index].node.clone(), holder.entry.clone());
            entry.subject = Subject::Node { id: node.id.clone(), role: node.role };
            entry.ancestry =
                Ancestry::of_option(&node, ancestors(&tree, index).map(|it| &tree[it].node));
            if let Some(label) = prune::label_inside(&tree, index) {
                entry.ancestry.names = [IdentifyingName::of(label)].into();
                node.name.clone_from(&label.name);
            }
            (node, entry)
        };
        Ok(descendants(&tree, 0)
            .skip(1)
            .filter(|&it| wanted(tree[it].node.role))
            .map(choice)
            .collect())
    }
}

/// The one option called `name`.
pub(super) fn only_match<'a, T>(
    options: &'a [T],
    name_of: fn(&T) -> &str,
    name: &str,
) -> Result<&'a T> {
    match *with_name(options, name_of, name) {
        [option] => Ok(option),
        [] => Err(no_such_option(options.iter().map(name_of))),
        _ => Err(ambiguous_option()),
    }
}

/// The options called `name`, in that very case if there are such.
pub(super) fn with_name<'a, T>(
    options: &'a [T],
    name_of: fn(&T) -> &str,
    name: &str,
) -> Vec<&'a T> {
    let named = |fold: fn(&str) -> String| -> Vec<&T> {
        let wanted = fold(name.trim());
        options.iter().filter(|option| fold(name_of(option).trim()) == wanted).collect()
    };
    let exact = named(str::to_owned);
    if exact.is_empty() { named(str::to_lowercase) } else { exact }
}

pub(super) fn no_such_option<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Error {
    let count = names.len();
    let listed: Vec<_> = names.take(MOST_CANDIDATES).map(|it| Quoted(it).to_string()).collect();
    refusal("no_such_option", "No option has that name. See `details.options`.")
        .with("options", listed.join(","))
        .with("option_count", count)
}
