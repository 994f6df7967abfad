//! What is looked at before an action, so that its effect can be reported after it.

use super::expect::Watch;
use crate::backend::WindowHandle;
use crate::elements::{Outline, ReadOptions};
use crate::gate::Approval;
use crate::geometry::Rect;
use crate::observe::{self, Settling};
use crate::report::{
    ActionReport, ActionStatus, Observation, ObservationStatus, Settle, SettleOutcome,
};
use crate::request::{ActionRequest, ObservationMode, ObservationOptions};
use crate::targets::{Survey, is_shell};
use crate::task::{Task, contain_panic};
use crate::{Error, Result};

/// More new windows than this are not one action's doing.
const MOST_NEW_WINDOWS: usize = 16;

/// The observation and verification of one action.
pub(super) struct Aftermath<'a> {
    task: Task<'a>,
    request: &'a ActionRequest,
    has_changed: bool,
    /// A failure here does not keep the input back; it is reported as a failed observation.
    before: Option<Result<Before<'a>>>,
    watch: Option<Watch<'a>>,
}

struct Before<'a> {
    windows: Vec<WindowHandle>,
    foreground: Option<WindowHandle>,
    settling: Option<Settling<'a>>,
    snapshot_id: Option<String>,
}

impl<'a> Aftermath<'a> {
    pub(super) fn new(task: &Task<'a>, request: &'a ActionRequest) -> Self {
        Self { task: *task, request, has_changed: false, before: None, watch: None }
    }

    /// Notes that the screen is still catching up with something done before the input.
    pub(super) fn note_change(&mut self, has_changed: bool) {
        self.has_changed |= has_changed;
    }

    /// Fails, before any input, if the expectation cannot be checked.
    pub(super) fn prepare(&mut self, approval: Option<&Approval>) -> Result<()> {
        let target = approval.map(|approval| approval.root.window.handle);
        if self.has_changed {
            // The window has just been raised, and may not have painted what was covered.
            let limit = ObservationOptions::default().settle;
            Settling::start(&self.task, target)?.finish(limit, true)?;
        }
        if let Some((expectation, approval)) = self.request.expectation.as_ref().zip(approval) {
            approval.check_unchanged(&self.task)?;
            self.watch = Watch::start(&self.task, expectation, &approval.named)?;
        }
        if self.request.observation.mode != ObservationMode::None {
            self.before = Some(self.look_before(target));
        }
        Ok(())
    }

    /// Adds the verdict, the observation and the last sample of the target to `report`.
    pub(super) fn complete(mut self, report: &mut ActionReport, approval: Option<&Approval>) {
        let task = self.task;
        if let Some((watch, approval)) = self.watch.as_ref().zip(approval)
            && report.error.is_none()
        {
            match contain_panic(|| watch.verdict(&task, &approval.named)).flatten() {
                Ok(verdict) => report.effect_verification = report.effect_verification.and(verdict),
                Err(error) => warn(report, error),
            }
        }
        // After a stop or a cancellation, the indicator should go without delay.
        let is_wanted = task.state.stop.check().and_then(|()| task.call.check());
        if let Some(before) = self.before.take() {
            let was_tried = is_wanted.is_ok();
            let look = |before| contain_panic(|| self.look_after(before, approval)).flatten();
            match is_wanted.and(before).and_then(look) {
                Ok(observation) => {
                    report.observation = Some(observation);
                    report.observation_status = ObservationStatus::Succeeded;
                }
                Err(_) if !was_tried && report.error.is_some() => {}
                Err(error) => {
                    report.observation_status = ObservationStatus::Failed;
                    if report.status == ActionStatus::Completed {
                        report.status = ActionStatus::CompletedUnverified;
                    }
                    warn(report, error);
                }
            }
        }
        if let Some(approval) = approval {
            let is_in_front =
                || task.foreground()?.map_or(Ok(false), |it| approval.is_related(&task, &it));
            report.input.target_remained_foreground = is_in_front().ok();
        }
    }

    fn look_before(&self, target: Option<WindowHandle>) -> Result<Before<'a>> {
        let (survey, options) = (Survey::take(&self.task)?, &self.request.observation);
        let snapshot_id = self.outline(&survey, target, None)?.map(|outline| outline.snapshot_id);
        let settling = (!options.settle.is_zero()).then(|| Settling::start(&self.task, target));
        Ok(Before {
            windows: survey.listed().map(|window| window.handle).collect(),
            foreground: survey.foreground,
            settling: settling.transpose()?,
            snapshot_id,
        })
    }

    fn look_after(&self, before: Before<'_>, approval: Option<&Approval>) -> Result<Observation> {
        let (task, options) = (&self.task, &self.request.observation);
        let settle = match before.settling {
            Some(settling) => {
                let limit = options.settle.min(task.deadline.saturating_sub(task.now()) / 2);
                settling.finish(limit, false)?
            }
            None => Settle { outcome: SettleOutcome::NotWatched, elapsed_ms: 0 },
        };
        let survey = Survey::take(task)?;
        let target = approval.map(|approval| approval.root.window.handle);
        if let Some(target) = survey.find(target) {
            // Seeing the target keeps its reference alive.
            survey.reference(target);
        }
        let changes = before.snapshot_id.map(|since| self.outline(&survey, target, Some(since)));
        let changes = changes.transpose()?.flatten();
        let screenshot = (options.mode == ObservationMode::Screenshot).then(|| {
            let area = self.area(&survey, before.foreground, target)?;
            observe::capture_area(task, &survey, area, options.capture)
        });
        let new = survey.listed().filter(|window| !before.windows.contains(&window.handle));
        Ok(Observation {
            foreground_window: survey.find(survey.foreground).map(|it| survey.describe(it)),
            new_windows: new.take(MOST_NEW_WINDOWS).map(|window| survey.describe(window)).collect(),
            screenshot: screenshot.transpose()?,
            changes_truncated: changes.as_ref().map(|outline| outline.truncated),
            changes: changes.map(|outline| outline.outline),
            settle,
        })
    }

    fn outline(
        &self,
        survey: &Survey<'_>,
        target: Option<WindowHandle>,
        since: Option<String>,
    ) -> Result<Option<Outline>> {
        let is_wanted = self.request.observation.mode == ObservationMode::Changes;
        let options = ReadOptions { since, ..ReadOptions::default() };
        let target = survey.find(target).filter(|_| is_wanted);
        target.map(|window| observe::outline(&self.task, survey, window, &options)).transpose()
    }

    /// The target with its popups, or the whole display when another window has come to the front.
    fn area(
        &self,
        survey: &Survey<'_>,
        was_in_front: Option<WindowHandle>,
        target: Option<WindowHandle>,
    ) -> Result<Rect> {
        if let Some(region) = &self.request.observation.region {
            return observe::resolve_region(&self.task, survey, region);
        }
        let target = survey.find(target).filter(|window| !is_shell(window));
        let family = target.map(|window| survey.family(window)).transpose()?.unwrap_or_default();
        let is_in_front = family.iter().any(|window| Some(window.handle) == survey.foreground);
        let extent = survey.extent(&family);
        let extent = extent.filter(|_| is_in_front || survey.foreground == was_in_front);
        Ok(extent.unwrap_or_else(|| survey.active_display()))
    }
}

fn warn(report: &mut ActionReport, error: Error) {
    report.warning.get_or_insert(Error { retryable: false, ..error });
}
