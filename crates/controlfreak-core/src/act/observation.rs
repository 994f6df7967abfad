//! The observation that follows an action.

use crate::Result;
use crate::backend::WindowHandle;
use crate::elements::{Outline, ReadOptions};
use crate::gate::Approval;
use crate::geometry::Rect;
use crate::observe::{self, Observer};
use crate::report::{Observation, Settle};
use crate::request::{ObservationMode, ObservationOptions};
use crate::targets::{Survey, is_shell};

/// The most new windows that are listed.
const MOST_NEW_WINDOWS: usize = 16;

/// The desktop before an action, as far as the observation compares it.
pub(super) struct Before {
    windows: Vec<WindowHandle>,
    foreground: Option<WindowHandle>,
    /// The target's outline, if the observation is of its changes.
    snapshot_id: Option<String>,
}

impl Before {
    pub(super) fn note(
        observer: &Observer<'_>,
        approval: Option<&Approval>,
        options: &ObservationOptions,
    ) -> Result<Self> {
        let survey = observer.survey()?;
        let target = target_of(approval).filter(|_| options.mode == ObservationMode::Changes);
        Ok(Self {
            windows: survey.listed().map(|window| window.handle).collect(),
            foreground: survey.foreground,
            snapshot_id: outline(observer, &survey, target, None)?.map(|it| it.snapshot_id),
        })
    }

    /// Observes the desktop now that the target has settled.
    pub(super) fn compare(
        self,
        observer: &Observer<'_>,
        approval: Option<&Approval>,
        options: &ObservationOptions,
        settle: Settle,
    ) -> Result<Observation> {
        let (survey, target) = (observer.survey()?, target_of(approval));
        if let Some(target) = survey.find(target) {
            // Seeing the target keeps its reference alive.
            survey.reference(target);
        }
        let changes = match self.snapshot_id {
            Some(since) => outline(observer, &survey, target, Some(since))?,
            None => None,
        };
        let screenshot = (options.mode == ObservationMode::Screenshot).then(|| {
            let area = match &options.region {
                Some(region) => observe::resolve_region(observer, &survey, region)?,
                None => default_area(&survey, self.foreground, target)?,
            };
            observe::capture_area(observer, &survey, area, options.capture)
        });
        let new: Vec<_> = survey.listed().filter(|it| !self.windows.contains(&it.handle)).collect();
        Ok(Observation {
            foreground_window: survey.find(survey.foreground).map(|it| survey.describe(it)),
            new_windows: new.iter().take(MOST_NEW_WINDOWS).map(|it| survey.describe(it)).collect(),
            new_windows_truncated: (new.len() > MOST_NEW_WINDOWS).then_some(true),
            screenshot: screenshot.transpose()?,
            changes_truncated: changes.as_ref().map(|outline| outline.truncated),
            changes: changes.map(|outline| outline.outline),
            settle,
        })
    }
}

fn target_of(approval: Option<&Approval>) -> Option<WindowHandle> {
    approval.map(|approval| approval.root.window.handle)
}

fn outline(
    observer: &Observer<'_>,
    survey: &Survey<'_>,
    target: Option<WindowHandle>,
    since: Option<String>,
) -> Result<Option<Outline>> {
    let options = ReadOptions { since, ..ReadOptions::default() };
    survey.find(target).map(|it| observe::outline(observer, survey, it, &options)).transpose()
}

/// The target with its popups, or the whole display when another window has come to the front.
fn default_area(
    survey: &Survey<'_>,
    was_in_front: Option<WindowHandle>,
    target: Option<WindowHandle>,
) -> Result<Rect> {
    let target = survey.find(target).filter(|window| !is_shell(window));
    let family = target.map(|window| survey.family(window)).transpose()?.unwrap_or_default();
    let is_in_front = family.iter().any(|window| Some(window.handle) == survey.foreground);
    let extent = survey.extent(&family);
    let extent = extent.filter(|_| is_in_front || survey.foreground == was_in_front);
    Ok(extent.unwrap_or_else(|| survey.active_display()))
}
