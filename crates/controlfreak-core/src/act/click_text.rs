//! Clicking the one label that matches.

use super::Executor;
use super::aim::Aim;
use super::label::Label;
use crate::displays::Displays;
use crate::error::Mismatch;
use crate::gate::Purpose;
use crate::geometry::{Point, Rect};
use crate::observe::{self, Reading, text_box};
use crate::request::{Click, RegionSpec};
use crate::targets::{Survey, is_shell};
use crate::task::Task;
use crate::text::{self, MatchTier, Miss, Query};
use crate::{Error, ErrorCode, Result};

impl Executor<'_> {
    pub(super) fn click_text(
        &mut self,
        region: Option<&RegionSpec>,
        query: &Query,
        language: Option<&str>,
        click: &Click,
    ) -> Result<()> {
        let (observer, approval) = (self.observer, self.approval()?);
        // Reading is slow, and a window that is not in front may be covered.
        self.check(if is_shell(&approval.root.window) {
            Purpose::InBackground
        } else {
            Purpose::InForeground
        })?;
        let survey = observer.survey()?;
        let reading = match region {
            Some(region) => {
                let area = observe::resolve_region(&observer, &survey, region)?;
                Reading::take(&observer, &survey, area, language)?
            }
            None => self.read_target(&survey, language)?,
        };
        let (found, tier) = text::find_unique(&reading.recognition.lines, query)
            .map_err(|miss| missed(miss, &survey.displays))?;
        if tier == MatchTier::Exact && may_go_on_unseen(&self.task, &survey, found.bounds)? {
            let message = "Another window lies right beside that text and may hide the rest of it, \
                           so nothing was clicked. Uncover it, or pass exact_match false.";
            return Err(Error::new(ErrorCode::OcrNoMatch, message).with("reason", "text_covered"));
        }
        let shown = text::shorten(&found.text).0;
        self.tally.detail.matched_text = Some(text_box(shown, found.bounds, &survey.displays));
        self.tally.detail.match_tier = Some(tier);

        let mut aim = Aim::at_label(&observer, Label::new(found, tier, reading, query, language))?;
        // Once before the pointer moves, so that a label that has gone costs no input at all.
        aim.confirm(&observer)?;
        self.click_at(aim, click)
    }

    /// The text that shows in the approved windows, without that of windows around or over them.
    fn read_target(&self, survey: &Survey<'_>, language: Option<&str>) -> Result<Reading> {
        let approval = self.approval()?;
        let mut windows = survey.family(&self.named_window()?)?;
        if !approval.allow_popups {
            windows.retain(|it| it.handle == approval.named.window.handle || is_shell(it));
        }
        let area = survey.extent(&windows).ok_or(Mismatch::WindowMinimized)?;
        let mut reading = Reading::take(&self.observer, survey, area, language)?;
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

fn missed(Miss { code, message, candidates: all }: Miss, displays: &Displays) -> Error {
    let (candidates, text_truncated) = observe::limited_boxes(&all, text::MAX_CANDIDATES, displays);
    Error::new(code, message)
        .with("candidate_count", all.len())
        .with("candidates_truncated", candidates.len() < all.len())
        .with("text_truncated", text_truncated)
        .with("candidates", candidates)
}
