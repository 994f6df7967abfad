//! Baselines, and waiting for pixels to differ from one.

use controlfreak_pixels::Difference;

use super::Observer;
use super::capture::capture_area;
use super::picture::Picture;
use super::pixels::true_pixels;
use super::region::resolve_region;
use super::watcher::{Sampling, Watcher, is_change};
use crate::displays::Displays;
use crate::error::Mismatch;
use crate::report::{Baseline, Change, milliseconds};
use crate::request::{CaptureOptions, ChangeWait, RegionSpec};
use crate::store::{LIFETIME, MEGABYTE, Store};
use crate::{Error, Result};

const BASELINE_BYTES: usize = 256 * MEGABYTE;

pub(crate) type Baselines = Store<StoredBaseline, 16, BASELINE_BYTES>;

/// Pixels to compare with.
pub(crate) struct StoredBaseline {
    picture: Picture,
    displays: Displays,
}

pub(crate) fn capture_baseline(observer: &Observer<'_>, region: &RegionSpec) -> Result<Baseline> {
    let survey = observer.survey()?;
    let area = resolve_region(observer, &survey, region)?;
    let picture = true_pixels(observer, area)?;
    let bytes = picture.frame.bytes().len();
    if bytes > BASELINE_BYTES {
        let message = "A baseline may have 64 million pixels at most. Take a smaller region.";
        return Err(Error::invalid_arguments(message));
    }
    let baseline_id = observer.ids.issue('b');
    let stored = StoredBaseline { picture, displays: survey.displays };
    observer.baselines.insert(baseline_id.clone(), stored, bytes, observer.task.now());
    Ok(Baseline { baseline_id, source_bounds: area, expires_in_ms: milliseconds(LIFETIME) })
}

pub(crate) fn wait_for_change(
    observer: &Observer<'_>,
    region: &RegionSpec,
    wait: ChangeWait,
) -> Result<Change> {
    let survey = observer.survey()?;
    let area = resolve_region(observer, &survey, region)?;
    let watcher = Watcher::start(observer, area)?;
    let picture = watcher.latest.clone();
    await_difference(
        observer,
        watcher,
        &StoredBaseline { picture, displays: survey.displays },
        wait,
    )
}

pub(crate) fn wait_for_change_since(
    observer: &Observer<'_>,
    baseline_id: &str,
    wait: ChangeWait,
) -> Result<Change> {
    let baseline = observer.baselines.get(baseline_id, observer.task.now()).ok_or_else(|| {
        Error::invalid_arguments(
            "There is no such baseline: the last 16, up to 256 MB in all, are kept for five \
             minutes. Take another with `capture_visual_baseline`.",
        )
    })?;
    check_displays(&observer.task.displays()?, &baseline)?;
    await_difference(observer, Watcher::start(observer, baseline.picture.area)?, &baseline, wait)
}

fn await_difference(
    observer: &Observer<'_>,
    mut watcher: Watcher<'_>,
    baseline: &StoredBaseline,
    wait: ChangeWait,
) -> Result<Change> {
    let started = observer.task.now();
    let (deadline, mut still_since) = (started + wait.timeout, started);
    let counts = |difference: &Difference| match wait.threshold {
        Some(threshold) => difference.mean >= threshold,
        None => is_change(difference),
    };
    let measure = |watcher: &Watcher<'_>| baseline.picture.difference(&watcher.latest);
    let (last, timed_out) = loop {
        let now = measure(&watcher);
        let (changed, rests_at) = (counts(&now), still_since + wait.stable);
        if changed && observer.task.now() >= rests_at {
            break (now, false);
        }
        if observer.task.now() >= deadline {
            break (now, true);
        }
        let (until, sampling) = if changed {
            (rests_at.min(deadline), Sampling::Frequent)
        } else {
            (deadline, Sampling::Sparing)
        };
        watcher.counts_carets = wait.threshold.is_some() && !changed;
        if watcher.await_change(until, sampling)? {
            still_since = observer.task.now();
        }
    };
    let elapsed_ms = milliseconds(observer.task.now().saturating_sub(started));
    let survey = observer.survey()?;
    check_displays(&survey.displays, baseline)?;
    let screenshot =
        capture_area(observer, &survey, baseline.picture.area, CaptureOptions::default())?;
    Ok(Change { changed: counts(&last), timed_out, difference: last.mean, elapsed_ms, screenshot })
}

fn check_displays(displays: &Displays, baseline: &StoredBaseline) -> Result<()> {
    if *displays == baseline.displays { Ok(()) } else { Err(Mismatch::DisplayLayoutChanged.into()) }
}
