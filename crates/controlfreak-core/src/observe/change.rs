//! Baselines, and waiting for pixels to differ from one.

use controlfreak_pixels::Difference;

use super::camera::{difference, is_change};
use super::watcher::{Tempo, Watcher};
use super::{capture_area, resolve_region, true_pixels};
use crate::backend::Sample;
use crate::geometry::Rect;
use crate::layout::Layout;
use crate::report::{Baseline, Change, milliseconds};
use crate::request::{CaptureOptions, ChangeWait, RegionSpec};
use crate::session::Order;
use crate::store::{LIFETIME, Store};
use crate::targets::{Mismatch, Survey};
use crate::task::Task;
use crate::{Error, Result};

pub(crate) type Baselines = Store<Kept, 16>;

/// Pixels to compare with.
pub(crate) struct Kept {
    sample: Sample,
    area: Rect,
    layout: Layout,
}

pub(crate) fn capture_baseline(task: &Task<'_>, region: &RegionSpec) -> Result<Baseline> {
    let survey = Survey::take(task)?;
    let area = resolve_region(task, &survey, region)?;
    let sample = Sample { frame: true_pixels(task, area)?, spoiled: Vec::new() };
    let baseline_id = task.state.ids.issue('b');
    let kept = Kept { sample, area, layout: survey.layout };
    task.state.baselines.insert(baseline_id.clone(), kept, task.now());
    // The worker frees it when it expires.
    task.state.order(Order::Wake);
    Ok(Baseline { baseline_id, source_bounds: area, expires_in_ms: milliseconds(LIFETIME) })
}

pub(crate) fn wait_for_change(
    task: &Task<'_>,
    region: &RegionSpec,
    wait: ChangeWait,
) -> Result<Change> {
    let survey = Survey::take(task)?;
    let area = resolve_region(task, &survey, region)?;
    let watcher = Watcher::start(task, area)?;
    let Sample { frame, spoiled } = &watcher.latest;
    let sample = Sample { frame: frame.clone(), spoiled: spoiled.clone() };
    await_difference(task, watcher, &Kept { sample, area, layout: survey.layout }, wait)
}

pub(crate) fn wait_for_change_since(
    task: &Task<'_>,
    baseline_id: &str,
    wait: ChangeWait,
) -> Result<Change> {
    let baseline = task.state.baselines.get(baseline_id, task.now()).ok_or_else(|| {
        Error::invalid_arguments(
            "There is no such baseline: the last 16 are kept for five minutes. Take another with \
             `capture_visual_baseline`.",
        )
    })?;
    check_layout(&task.layout()?, &baseline)?;
    await_difference(task, Watcher::start(task, baseline.area)?, &baseline, wait)
}

fn await_difference(
    task: &Task<'_>,
    mut watcher: Watcher<'_>,
    baseline: &Kept,
    wait: ChangeWait,
) -> Result<Change> {
    let started = task.now();
    let (deadline, mut still_since) = (started + wait.timeout, started);
    let counts = |difference: &Difference| match wait.threshold {
        Some(threshold) => difference.mean >= threshold,
        None => is_change(difference),
    };
    let measure =
        |watcher: &Watcher<'_>| difference(&baseline.sample, &watcher.latest, baseline.area);
    let (last, timed_out) = loop {
        let now = measure(&watcher);
        let (changed, rests_at) = (counts(&now), still_since + wait.stable);
        if changed && task.now() >= rests_at {
            break (now, false);
        }
        if task.now() >= deadline {
            break (now, true);
        }
        let (until, tempo) = if changed {
            (rests_at.min(deadline), Tempo::Brisk)
        } else {
            (deadline, Tempo::Thrifty)
        };
        watcher.counts_carets = wait.threshold.is_some() && !changed;
        if watcher.await_change(until, tempo)? {
            still_since = task.now();
        }
    };
    let elapsed_ms = milliseconds(task.now().saturating_sub(started));
    let survey = Survey::take(task)?;
    check_layout(&survey.layout, baseline)?;
    let screenshot = capture_area(task, &survey, baseline.area, CaptureOptions::default())?;
    Ok(Change { changed: counts(&last), timed_out, difference: last.mean, elapsed_ms, screenshot })
}

fn check_layout(layout: &Layout, baseline: &Kept) -> Result<()> {
    if *layout == baseline.layout { Ok(()) } else { Err(Mismatch::DisplayLayoutChanged.into()) }
}
