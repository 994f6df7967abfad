//! Clicking the one label that matches.

use std::time::Duration;

use controlfreak_pixels::compare;

use super::Executor;
use super::point::Aim;
use crate::gate::Purpose;
use crate::geometry::{Point, Rect};
use crate::layout::Layout;
use crate::observe::{self, Reading, text_box};
use crate::request::{Click, RegionSpec};
use crate::targets::{Mismatch, Survey, is_shell};
use crate::task::Task;
use crate::text::{self, Match, MatchTier, Miss, Query};
use crate::{Error, ErrorCode, Result};

/// How long a label may go on changing its looks, as in a hover animation.
const RESTLESS_LIMIT: Duration = Duration::from_secs(2);

/// A matched label, and the pixels that prove it.
struct Label<'a> {
    found: Match,
    /// The whole line, which is read again as one.
    line: Rect,
    /// What must not change. A substring's meaning rests on the words around it.
    proof: Rect,
    reading: Reading,
    query: &'a Query,
    language: Option<&'a str>,
}

impl Executor<'_> {
    pub(super) fn click_text(
        &mut self,
        region: Option<&RegionSpec>,
        query: &Query,
        language: Option<&str>,
        click: &Click,
    ) -> Result<()> {
        let (task, approval) = (self.task, self.approval()?);
        // Reading is slow, and a window that is not in front may be covered.
        self.clear(if is_shell(&approval.root.window) {
            Purpose::Arrange
        } else {
            Purpose::Command
        })?;
        let survey = Survey::take(&task)?;
        let reading = match region {
            Some(region) => {
                let area = observe::resolve_region(&task, &survey, region)?;
                Reading::take(&task, &survey, area, language)?
            }
            None => self.read_target(&survey, language)?,
        };
        let (found, tier) = text::find_unique(&reading.recognition.lines, query)
            .map_err(|miss| missed(miss, &survey.layout))?;
        if tier == MatchTier::Exact && may_go_on_unseen(&task, &survey, found.bounds)? {
            let message = "Another window lies right beside that text and may hide the rest of it, \
                           so nothing was clicked. Uncover it, or pass exact_match false.";
            return Err(Error::new(ErrorCode::OcrNoMatch, message).with("reason", "text_covered"));
        }
        let shown = text::shorten(&found.text).0;
        self.tally.detail.matched_text = Some(text_box(shown, found.bounds, &survey.layout));
        self.tally.detail.match_tier = Some(tier);

        let aim = Aim::at(&task, found.bounds.centre())?;
        let lines = reading.recognition.lines.iter().map(|line| line.bounds);
        let line = lines.filter(|line| line.encloses(found.bounds)).fold(found.bounds, Rect::union);
        let proof = if tier == MatchTier::Substring { line } else { found.bounds };
        let mut label = Label { found, line, proof, reading, query, language };
        // Once before the pointer moves, so that a label that has gone costs no input at all.
        label.confirm(&task)?;
        self.click_at(&aim, click, |_| label.confirm(&task))
    }

    /// The text that shows in the approved windows, without that of windows around or over them.
    fn read_target(&self, survey: &Survey<'_>, language: Option<&str>) -> Result<Reading> {
        let approval = self.approval()?;
        let mut windows = survey.family(&approval.named.follow(&self.task)?)?;
        if !approval.allow_popups {
            windows.retain(|it| it.handle == approval.named.window.handle || is_shell(it));
        }
        let area = survey.extent(&windows).ok_or(Mismatch::WindowMinimized)?;
        let mut reading = Reading::take(&self.task, survey, area, language)?;
        let mut lines = Vec::new();
        for line in reading.recognition.lines {
            let mut words = Vec::new();
            for word in &line.words {
                if survey.shows(word.bounds.centre(), &windows)? {
                    words.push(word.clone());
                }
            }
            let is_whole = words.len() == line.words.len();
            lines.extend(if is_whole { Some(line) } else { text::line_of(words) });
        }
        reading.recognition.lines = lines;
        Ok(reading)
    }
}

impl Label<'_> {
    /// Fails unless the label is still there. New pixels are read again, since hovering restyles it.
    fn confirm(&mut self, task: &Task<'_>) -> Result<()> {
        let (give_up, point) = (task.now() + RESTLESS_LIMIT, self.found.bounds.centre());
        while !self.has_same_pixels(task)? {
            if task.now() >= give_up {
                return Err(text_changed());
            }
            let survey = Survey::take(task)?;
            let area = self.line.grown(self.line.height);
            self.reading = Reading::take(task, &survey, area, self.language)?;
            let again = text::find(&self.reading.recognition.lines, self.query).matches;
            let is_there =
                again.iter().any(|it| it.bounds.contains(point) && it.text == self.found.text);
            if !is_there {
                return Err(text_changed());
            }
        }
        Ok(())
    }

    fn has_same_pixels(&self, task: &Task<'_>) -> Result<bool> {
        let Reading { frame, frame_area, .. } = &self.reading;
        // A label that has grown is another label.
        let watched = self.proof.grown(self.proof.height / 2);
        let Some((area, part)) =
            watched.intersection(*frame_area).zip(watched.area_in(*frame_area))
        else {
            return Ok(false);
        };
        let difference = compare(&frame.crop(part), &observe::true_pixels(task, area)?, &[]);
        Ok(difference.changed.is_none())
    }
}

fn text_changed() -> Error {
    let message = "The text changed before it could be clicked. Observe again.";
    Error::new(ErrorCode::OcrNoMatch, message).with("reason", "text_changed")
}

/// Whether another window lies where `label` would go on: half of "Delete all" is not "Delete".
fn may_go_on_unseen(task: &Task<'_>, survey: &Survey<'_>, label: Rect) -> Result<bool> {
    let home = survey.find(task.desktop.windows.window_at(label.centre())?);
    let covers: Vec<_> = home.into_iter().flat_map(|it| survey.covering(it)).cloned().collect();
    let flanks = label.grown(label.height);
    for x in [flanks.left, flanks.right()] {
        if !covers.is_empty() && survey.reaches(Point::new(x, label.centre().y), &covers)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn missed(Miss { code, message, candidates: all }: Miss, layout: &Layout) -> Error {
    let (candidates, text_truncated) = observe::limited_boxes(&all, text::MAX_CANDIDATES, layout);
    Error::new(code, message)
        .with("candidate_count", all.len())
        .with("candidates_truncated", candidates.len() < all.len())
        .with("text_truncated", text_truncated)
        .with("candidates", candidates)
}
