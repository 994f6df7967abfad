//! Whether a window, with its popups, shows a text.

use super::Observer;
use super::ocr::read_window_text;
use super::outline::outlined;
use crate::Result;
use crate::backend::{WindowFacts, WindowHandle};
use crate::text::{self, MatchMode, Query};

/// What is known of something that was looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Present,
    Absent,
    /// It was not found, and may be in a part that could not be read.
    Unknown,
}

/// Where a window's text is read from.
#[derive(Clone, Copy)]
pub(crate) enum TextSource {
    Ocr,
    Elements,
}

pub(crate) fn find_in_window(
    observer: &Observer<'_>,
    window: WindowHandle,
    text: &str,
    source: TextSource,
) -> Result<Presence> {
    let query = Query::new(text, false, MatchMode::Substring, false)?;
    let survey = observer.survey()?;
    let Some(window) = survey.find(Some(window)) else { return Ok(Presence::Absent) };
    if !window.is_on_screen() {
        return Ok(Presence::Unknown);
    }
    if let TextSource::Elements = source {
        let windows = outlined(observer, &survey, window)?;
        let Observer { task, elements, .. } = observer;
        let shows = task.cancellable(|cancelled| elements.shows_text(&windows, text, cancelled))?;
        return Ok(match shows {
            Some(true) => Presence::Present,
            Some(false) => Presence::Absent,
            None => Presence::Unknown,
        });
    }
    let (family, mut is_in_view) = (survey.family(window)?, true);
    let is_family = |window: &&WindowFacts| family.iter().any(|it| it.handle == window.handle);
    for window in family.iter().rev().filter(|window| observer.targets.policy.permits(window)) {
        let (lines, covers) = read_window_text(observer, &survey, window)?;
        if !text::find(&lines, &query).matches.is_empty() {
            return Ok(Presence::Present);
        }
        is_in_view &= covers.iter().all(|cover| is_family(cover) || !cover.takes_input());
    }
    Ok(if is_in_view { Presence::Absent } else { Presence::Unknown })
}
