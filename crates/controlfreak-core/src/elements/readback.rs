//! Judging typed text by what a field holds afterwards.

use std::time::Duration;

use super::{Cancelled, Elements};
use crate::backend::{
    INSPECTED_CHARACTERS, Inspection, Node, NodeId, State, Timeouts, WindowFacts,
};

/// How long one look at a field may hold up typing.
const LOOK_TIMEOUT: Duration = Duration::from_secs(2);

/// How long a wrong value must stand still to count. Browsers report values up to 350 ms late.
const LAG: Duration = Duration::from_millis(600);

/// How long a field may show nothing at all of what it was sent. A busy browser takes over a second.
const SILENCE: Duration = Duration::from_secs(2);

/// How often a value that is still changing is waited for again.
const MOST_WAITS: usize = 5;

/// Terminals and code editors in web pages take keys through a field narrower than this, one
/// character wide at most, and show the text elsewhere.
const RELAY_WIDTH: u32 = 32;

/// What a field's contents say about text that was put into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readback {
    /// The text is there, exactly.
    Verified,
    /// The text is missing or garbled.
    Contradicted,
    /// The field cannot be read, or has reformatted the text or passed it on.
    Unverified,
}

/// A text field before typing. It has no `Debug`, so that its contents cannot reach a log.
pub struct Field {
    node: NodeId,
    value: String,
}

impl Elements {
    /// The field that has the keyboard in `window`, unless it is masked or cannot be read.
    pub fn focused_field(&self, window: &WindowFacts, cancelled: Cancelled<'_>) -> Option<Field> {
        let timeouts = Timeouts { timeout: LOOK_TIMEOUT, cancelled };
        let node = self.backend.focused(&window.into(), timeouts).ok()??;
        let field = self.look_at(&node, cancelled)?;
        let is_relay = match field.bounds {
            Some(bounds) => bounds.width < RELAY_WIDTH && bounds.width <= bounds.height,
            None => field.node.states.has(State::Offscreen),
        };
        let value = text_of(field.node, true).filter(|_| !is_relay)?;
        Some(Field { node, value })
    }

    /// Whether `text` has arrived in the field, allowing the application a moment to show it.
    pub fn read_back(&self, before: &Field, text: &str, cancelled: Cancelled<'_>) -> Readback {
        let Field { node, value } = before;
        let passed_on = |field: Inspection| has_passed_on(value, &field.node, text);
        match self.await_text(node, value, true, cancelled, |after| judge(value, after, text)) {
            Readback::Contradicted if self.look_at(node, cancelled).is_some_and(passed_on) => {
                Readback::Unverified
            }
            verdict => verdict,
        }
    }

    pub(super) fn read_back_value(
        &self,
        node: &NodeId,
        old_value: &str,
        value: &str,
        cancelled: Cancelled<'_>,
    ) -> Readback {
        self.await_text(node, old_value, false, cancelled, |after| match value {
            _ if plain_breaks(after) == value => Readback::Verified,
            "" if without_formatting(after).trim_matches('0').is_empty() => Readback::Unverified,
            "" => Readback::Contradicted,
            // It went in beside the old value, as it does where Ctrl+A selects nothing.
            _ if after.len() == old_value.len() + value.len()
                && is_inserted(old_value, after, value) =>
            {
                Readback::Contradicted
            }
            _ => judge("", after, value),
        })
    }

    fn await_text(
        &self,
        node: &NodeId,
        before: &str,
        typed: bool,
        cancelled: Cancelled<'_>,
        judge: impl Fn(&str) -> Readback,
    ) -> Readback {
        let mut last: Option<String> = None;
        for _ in 0..MOST_WAITS {
            let look = || Ok(self.look_at(node, cancelled).and_then(|it| text_of(it.node, typed)));
            let is_final = |text: &Option<String>| {
                text.as_ref().is_none_or(|t| text != &last || judge(t) == Readback::Verified)
            };
            let wait = if last.as_deref() == Some(before) { SILENCE } else { LAG };
            let Ok(Some(text)) = self.poll(wait, cancelled, look, is_final) else { break };
            match judge(&text) {
                _ if cancelled() => break,
                Readback::Contradicted if last.as_ref() != Some(&text) => last = Some(text),
                verdict => return verdict,
            }
        }
        Readback::Unverified
    }

    fn look_at(&self, node: &NodeId, cancelled: Cancelled<'_>) -> Option<Inspection> {
        let timeouts = Timeouts { timeout: LOOK_TIMEOUT, cancelled };
        self.inspect_one(node, timeouts).ok()?
    }
}

/// The whole value of a node; if `typed`, only of one that keeps what is typed into it.
fn text_of(node: Node, typed: bool) -> Option<String> {
    let keeps_typing = node.role.is_field() && !node.states.has(State::ReadOnly);
    let is_readable = node.role.has_value() && (keeps_typing || !typed);
    node.value.filter(|value| is_readable && value.chars().count() <= INSPECTED_CHARACTERS)
}

/// Whether a field that lacks `text` has handed it on, by the look of it, and not lost it.
fn has_passed_on(before: &str, field: &Node, text: &str) -> bool {
    let after = field.value.as_deref().unwrap_or_default();
    let is_out_of_sight = field.states.has(State::Offscreen) || field.states.has(State::Hidden);
    // The boxes of a one-time code or a date each keep their part, and move the focus on.
    let [part, whole] = [after, text].map(|digits| digits.trim_start_matches('0'));
    let kept_its_part =
        !field.states.has(State::Focused) && !after.is_empty() && whole.starts_with(part);
    // A field for tags or recipients makes each an item beside it, at a comma.
    let rest = text.rsplit_once([',', ';']).map(|(_, rest)| rest.trim_start());
    let made_items = rest == Some(after.trim_start());
    is_out_of_sight || kept_its_part || (before.is_empty() && made_items)
}

/// Compares a field before and after `text` was typed over its selection, wherever that was.
fn judge(before: &str, after: &str, text: &str) -> Readback {
    let [before, after, text] = [before, after, text].map(plain_breaks);
    // Enter and Tab may have submitted or left the field, where they were not taken as text.
    let is_swallowed = |key| after.matches(key).count() < text.matches(key).count();
    if before != after && is_inserted(&before, &after, &text) {
        Readback::Verified
    } else if is_swallowed('\n') || is_swallowed('\t') || is_reformatted(&before, &after, &text) {
        Readback::Unverified
    } else {
        Readback::Contradicted
    }
}

/// Controls on Windows keep a line break as CR LF, or as CR alone.
pub(crate) fn plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether `text` may be there in another form, with more around it, or in place of its like.
fn is_reformatted(before: &str, after: &str, text: &str) -> bool {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    if let Some((typed, shown)) = number(text).zip(number(after)) {
        if typed.total_cmp(&shown).is_eq() {
            return true;
        } else if before.is_empty() && !after.contains(text) {
            return false;
        }
    }
    if before == after {
        return after.contains(text);
    }
    let [before, after, text] = [before, after, text].map(without_formatting);
    changed_part(&before, &after, text.len().saturating_sub(1)).contains(&text)
}

/// Whether `after` is `before` with one stretch, perhaps empty, replaced by `text`.
fn is_inserted(before: &str, after: &str, text: &str) -> bool {
    let (head, tail) = shared_ends(before, after);
    let Some(kept) = after.len().checked_sub(text.len()).filter(|&kept| kept <= before.len())
    else {
        return false;
    };
    // The text starts within the shared head, and ends within the shared tail.
    let start = after.ceil_char_boundary(kept.saturating_sub(tail));
    let end = after.floor_char_boundary(head + text.len());
    after.get(start..end).is_some_and(|stretch| stretch.contains(text))
}

/// The part of `after` that differs from `before`, with `margin` bytes on each side.
fn changed_part<'a>(before: &str, after: &'a str, margin: usize) -> &'a str {
    let (head, tail) = shared_ends(before, after);
    let (start, end) = (head.min(after.len() - tail), head.max(after.len() - tail));
    &after[after.floor_char_boundary(start.saturating_sub(margin))
        ..after.ceil_char_boundary(end + margin)]
}

/// How many bytes the two share at their start, and at their end.
fn shared_ends(one: &str, other: &str) -> (usize, usize) {
    let head = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let tail = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    (head, tail)
}

/// `text` without what masks, automatic indentation and changes of case can alter.
fn without_formatting(text: &str) -> String {
    let is_filler = |c: char| c.is_whitespace() || "()-./,:_".contains(c);
    text.chars().filter(|&c| !is_filler(c)).flat_map(char::to_lowercase).collect()
}
