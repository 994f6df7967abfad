//! Bringing an option into view with the wheel. The size and the direction of a notch are measured.

use std::cell::Cell;

use super::{Intent, Operation, OperationStep, Planned};
use crate::Result;
use crate::backend::{Role, Verb};
use crate::elements::locate::{Examined, not_visible};
use crate::elements::pointing::Pointee;
use crate::elements::references::Entry;
use crate::elements::{Cancelled, toolkits};

/// The most notches before the option is looked at again.
const MOST_NOTCHES: i32 = 100;

/// Bounds the search in a list that is very long, or shorter than a notch.
const MOST_TURNS: usize = 20;

/// The latest turn of the wheel over a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn {
    /// How many there have been.
    count: usize,
    /// Positive is up.
    notches: i32,
    /// The option's [`offset`] before it.
    from: i32,
    /// How far a notch up moves the option, or 0 while that is unknown.
    step: i32,
}

impl Operation<'_> {
    /// Whether only the wheel can bring `option` to where it can be clicked. It would also change
    /// a drop-down or a slider that passed under the pointer, so the list must have none.
    pub(super) fn needs_wheel(
        &self,
        list: &Examined,
        option: &Examined,
        cancelled: Cancelled<'_>,
    ) -> Result<bool> {
        let has_call = |verb| toolkits::has_call(&option.inspection, verb);
        let takes_wheel = |role: Role| role.has_value() && role != Role::ScrollBar;
        Ok(list.inspection.node.role == Role::List
            && option.visible_bounds.is_none()
            && !has_call(Verb::Select)
            && !has_call(Verb::ScrollIntoView)
            && offset(list, option).is_some()
            && self.parts(list, takes_wheel, cancelled)?.is_empty())
    }

    /// The list of an open drop-down, if `option` [needs the wheel](Self::needs_wheel) there.
    pub(super) fn list_to_scroll(
        &self,
        drop_down: &Examined,
        option: &Examined,
        cancelled: Cancelled<'_>,
    ) -> Result<Option<Entry>> {
        if option.visible_bounds.is_some() {
            return Ok(None);
        }
        let lists = self.parts(drop_down, |role| role == Role::List, cancelled)?;
        let Some((_, list)) = lists.into_iter().next() else { return Ok(None) };
        let Ok(examined) = self.examine(&list, cancelled) else { return Ok(None) };
        Ok(self.needs_wheel(&examined, option, cancelled)?.then_some(list))
    }

    pub(super) fn turn_wheel(
        &mut self,
        option: &Entry,
        list: Entry,
        latest: Turn,
        cancelled: Cancelled<'_>,
    ) -> Planned {
        let pane = self.examine(&list, cancelled)?;
        if latest.count > 0 {
            let before = Cell::new(None);
            self.wait_until(option, cancelled, |it| {
                let now = offset(&pane, it);
                before.replace(now) == now && now != Some(latest.from)
            })?;
        }
        let now = self.examine(option, cancelled)?;
        let middle = now.inspection.bounds.map(|it| it.centre().y);
        let is_shown = |y| now.visible_bounds.is_some_and(|it| (it.top..it.bottom()).contains(&y));
        if middle.is_some_and(is_shown) {
            return Ok(None);
        }
        let next = offset(&pane, &now).and_then(|it| latest.next(it));
        let next = next.ok_or_else(|| not_visible(&now.inspection))?;
        let step = OperationStep::TurnWheel(Box::new(Pointee(list.clone())), next.notches);
        self.first(option, [Intent::TurnWheel(Box::new(list), next)]);
        Ok(Some(step))
    }
}

impl Turn {
    /// The turn after this one, which has led to `offset`. `None` if no turn would come closer.
    fn next(self, offset: i32) -> Option<Self> {
        if self.count == 0 {
            return Some(Self { count: 1, notches: -offset.signum(), from: offset, step: 0 });
        }
        let moved = offset.saturating_sub(self.from);
        // A list that is still gliding, or has met its end, moves by less than it would.
        let step = [self.step, moved / self.notches].into_iter().max_by_key(|it| it.abs())?;
        let notches = match offset.saturating_neg().checked_div(step)? {
            0 => -offset.signum() * step.signum(),
            notches => notches.clamp(-MOST_NOTCHES, MOST_NOTCHES),
        };
        let next = Self { count: self.count + 1, notches, from: offset, step };
        (moved != 0 && self.count < MOST_TURNS).then_some(next)
    }
}

/// How far the option is below the middle of its list. `None` if it is not in line with the list,
/// as where a toolkit makes up the bounds of what is out of sight.
fn offset(list: &Examined, option: &Examined) -> Option<i32> {
    let (list, option) = (list.visible_bounds?, option.inspection.bounds?);
    let is_in_line = !option.is_empty() && option.left < list.right() && list.left < option.right();
    Some(option.centre().y.saturating_sub(list.centre().y)).filter(|&it| is_in_line && it != 0)
}
