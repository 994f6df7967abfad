//! Reading, finding and waiting for text on the screen.

use super::Observer;
use super::ocr::{Reading, text_box};
use super::region::resolve_region;
use super::watcher::{Sampling, Watcher};
use crate::Result;
use crate::displays::Displays;
use crate::geometry::Rect;
use crate::report::{TextBox, TextMatches, TextReading, TextReadingLine, TextWaited, milliseconds};
use crate::request::{RegionSpec, TextCondition, TextSearch, TextWait};
use crate::targets::Survey;
use crate::text::{self, Found, Match};

/// The most lines and words together in one result, which keeps a reply under its size limit.
const MOST_BOXES: usize = 3000;

const CUT_SHORT: &str = "The time ran out before the screen was read, so the text may or may not be \
                         there. Wait again, for longer or in a smaller region.";

pub(crate) fn read_text(
    observer: &Observer<'_>,
    region: &RegionSpec,
    language: Option<&str>,
) -> Result<TextReading> {
    let survey = observer.survey()?;
    let area = resolve_region(observer, &survey, region)?;
    let Reading { recognition, some_cut, target_ref, .. } =
        Reading::take(observer, &survey, area, language)?;
    let (line_count, mut boxes) = (recognition.lines.len(), 0);
    let fitting = recognition.lines.into_iter().take_while(|line| {
        boxes += 1 + line.words.len();
        boxes <= MOST_BOXES
    });
    let boxed = |text, bounds, doubt| TextBox { doubt, ..text_box(text, bounds, &survey.displays) };
    let lines = fitting.map(|line| TextReadingLine {
        line: boxed(line.text.clone(), line.bounds, line.doubt()),
        words: line.words.into_iter().map(|it| boxed(it.text, it.bounds, it.doubt)).collect(),
    });
    let lines: Vec<_> = lines.collect();
    Ok(TextReading {
        text: lines.iter().map(|it| it.line.text.as_str()).collect::<Vec<_>>().join("\n"),
        truncated: some_cut || lines.len() < line_count,
        lines,
        engine: recognition.engine,
        language: recognition.language,
        source_bounds: area,
        target_ref,
    })
}

pub(crate) fn find_text(observer: &Observer<'_>, search: &TextSearch) -> Result<TextMatches> {
    let survey = observer.survey()?;
    find_in(observer, &survey, resolve_region(observer, &survey, &search.region)?, search)
}

pub(crate) fn wait_for_text(observer: &Observer<'_>, wait: &TextWait) -> Result<TextWaited> {
    let started = observer.task.now();
    let (deadline, mut last) = (started + wait.timeout, None);
    let satisfied = observer.until(deadline, |observer| {
        loop {
            let survey = observer.survey()?;
            let area = resolve_region(observer, &survey, &wait.search.region)?;
            // It starts before the reading, so that a change during that is not missed.
            let mut watcher = Watcher::start(observer, area)?;
            let found = last.insert(find_in(observer, &survey, area, &wait.search)?);
            if (found.candidate_count > 0) == (wait.condition == TextCondition::Appears) {
                return Ok(true);
            }
            let is_over = observer.task.now() >= deadline;
            if is_over || !watcher.await_change(deadline, Sampling::Sparing)? {
                return Ok(false);
            }
        }
    })?;
    Ok(TextWaited {
        found: last.unwrap_or_else(TextMatches::unread),
        satisfied: satisfied == Some(true),
        timed_out: satisfied != Some(true),
        cut_short: satisfied.is_none(),
        hint: satisfied.is_none().then_some(CUT_SHORT),
        elapsed_ms: milliseconds(observer.task.now().saturating_sub(started)),
    })
}

fn find_in(
    observer: &Observer<'_>,
    survey: &Survey<'_>,
    area: Rect,
    search: &TextSearch,
) -> Result<TextMatches> {
    let reading = Reading::take(observer, survey, area, search.language.as_deref())?;
    let Found { tier, matches: all } = text::find(&reading.recognition.lines, &search.query);
    let (matches, text_truncated) = limited_boxes(&all, search.max_results, &survey.displays);
    Ok(TextMatches {
        count: matches.len(),
        match_tier: tier,
        candidate_count: all.len(),
        candidates_truncated: matches.len() < all.len(),
        text_truncated,
        matches,
        engine: reading.recognition.engine,
        target_ref: reading.target_ref,
    })
}

/// The first `most` matches as a client sees them, and whether any text had to be shortened.
pub(crate) fn limited_boxes(
    all: &[Match],
    most: usize,
    displays: &Displays,
) -> (Vec<TextBox>, bool) {
    let mut any_shortened = false;
    let boxes = all.iter().take(most).map(|found| {
        let (text, is_shortened) = text::shorten(&found.text);
        any_shortened |= is_shortened;
        TextBox { doubt: found.doubt, ..text_box(text, found.bounds, displays) }
    });
    (boxes.collect(), any_shortened)
}
