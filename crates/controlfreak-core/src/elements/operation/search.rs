//! Looking through an open drop-down whose list describes only the options that show.

use std::mem;
use std::time::Duration;

use super::choose::{no_such_option, with_name};
use super::{Intent, Operation, OperationStep, Planned};
use crate::backend::{Role, State, Verb};
use crate::elements::Cancelled;
use crate::elements::locate::Examined;
use crate::elements::pointing::Pointee;
use crate::elements::references::Entry;
use crate::{Error, Result};

/// A list that has not moved this long after a turn is at its end.
const MOVE_LIMIT: Duration = Duration::from_secs(1);

/// The most notches of one turn.
const MOST_NOTCHES: i32 = 20;

/// Each turn shows about ten more options.
const MOST_TURNS: usize = 100;

/// A search that goes to one end of the list, and then to the other.
pub(super) struct Search {
    name: String,
    list: Entry,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    turns: usize,
    /// Those of the latest turn. Positive is up.
    notches: i32,
    has_met_an_end: bool,
    /// The options that showed before that turn.
    shown: Vec<String>,
    /// All that have shown.
    seen: Vec<String>,
}

impl Operation<'_> {
    /// A search for `name`, if the list of `drop_down` does not show it and has more than it shows.
    pub(super) fn plan_search(
        &self,
        drop_down: &Examined,
        name: &str,
        cancelled: Cancelled<'_>,
    ) -> Result<Option<Search>> {
        let lists = self.parts(drop_down, |role| role == Role::List, cancelled)?;
        let Some((_, list)) = lists.into_iter().find(|it| it.0.states.has(State::Virtualised))
        else {
            return Ok(None);
        };
        let shown = self.shown_options(drop_down, cancelled)?;
        let search = || Search { name: name.into(), list, progress: Progress::default() };
        Ok(with_name(&shown, String::as_str, name).is_empty().then(search))
    }

    pub(super) fn search(
        &mut self,
        entry: &Entry,
        mut search: Box<Search>,
        cancelled: Cancelled<'_>,
    ) -> Planned {
        let drop_down = self.examine(entry, cancelled)?;
        let look = || self.shown_options(&drop_down, cancelled);
        let shown =
            self.elements.poll(MOVE_LIMIT, cancelled, look, |it| *it != search.progress.shown)?;
        if !with_name(&shown, String::as_str, &search.name).is_empty() {
            self.first(entry, [Intent::Choose { name: search.name, has_opened: true }]);
            return Ok(None);
        }
        match search.progress.next_turn(&search.name, shown) {
            Ok(notches) => {
                let list = Box::new(Pointee(search.list.clone()));
                self.first(entry, [Intent::Search(search)]);
                Ok(Some(OperationStep::TurnWheel(list, notches)))
            }
            Err(error) => {
                self.first(entry, [Intent::Do(Verb::Collapse), Intent::Fail(error)]);
                Ok(None)
            }
        }
    }

    fn shown_options(&self, drop_down: &Examined, cancelled: Cancelled<'_>) -> Result<Vec<String>> {
        let options = self.parts(drop_down, Role::is_option, cancelled)?.into_iter();
        Ok(options.filter(|it| !it.0.states.has(State::Hidden)).map(|it| it.0.name).collect())
    }
}

impl Progress {
    /// Its notches, now that the list shows these options.
    fn next_turn(&mut self, wanted: &str, shown: Vec<String>) -> Result<i32> {
        self.notches = if self.turns == MOST_TURNS {
            return Err(Error::unsupported(
                "The list is too long to look through. After `expand`, type the name if it has a \
                 search field, or use `scroll_mouse` over it.",
            ));
        } else if self.turns == 0 {
            // Most long lists are sorted.
            let is_above = |top: &String| wanted.to_lowercase() < top.to_lowercase();
            if shown.first().is_some_and(is_above) { 1 } else { -1 }
        } else if shown != self.shown {
            // As far as the list can move without skipping an option.
            let moved = shown.iter().filter(|it| !self.shown.contains(it)).count() + 1;
            let most = self.notches.unsigned_abs() as usize * shown.len().saturating_sub(1) / moved;
            i32::try_from(most).map_or(1, |it| it.clamp(1, MOST_NOTCHES)) * self.notches.signum()
        } else if mem::replace(&mut self.has_met_an_end, true) {
            return Err(no_such_option(self.seen.iter().map(String::as_str)));
        } else {
            -self.notches.signum()
        };
        let new: Vec<_> = shown.iter().filter(|it| !self.seen.contains(it)).cloned().collect();
        self.seen.extend(new);
        (self.shown, self.turns) = (shown, self.turns + 1);
        Ok(self.notches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_option_is_skipped_whatever_a_notch_moves() {
        for (per_notch, height, start) in [(0.7, 5, 0.0), (1.6, 12, 70.0), (3.0, 8, 112.0)] {
            let (mut progress, mut top) = (Progress::default(), start);
            let error = loop {
                let rows = (0..120).skip_while(|&it| f64::from(it) < top).take(height);
                match progress.next_turn("none", rows.map(|it| it.to_string()).collect()) {
                    Ok(notches) => top -= f64::from(notches) * per_notch,
                    Err(error) => break error,
                }
                top = top.clamp(0.0, 120.0 - f64::from(u8::try_from(height).unwrap()));
            };
            assert_eq!(progress.seen.len(), 120, "at {per_notch}: {error:?}");
        }
    }
}
