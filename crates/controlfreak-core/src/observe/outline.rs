//! Choosing the windows whose elements are read.

use super::read_window_text;
use super::region::permitted_window;
use crate::Result;
use crate::backend::{TextLine, WindowFacts, WindowHandle};
use crate::elements::{Located, Outline, ReadOptions};
use crate::geometry::Point;
use crate::targets::{Mismatch, Survey, is_shell};
use crate::task::Task;

pub(crate) fn read_window(
    task: &Task<'_>,
    window_id: &str,
    options: &ReadOptions,
) -> Result<Outline> {
    let survey = Survey::take(task)?;
    let window = permitted_window(task, window_id)?;
    // Seeing a window keeps its reference alive.
    survey.reference(&window);
    outline(task, &survey, &window, options)
}

/// The outline of `window` and its open popups.
pub(crate) fn outline(
    task: &Task<'_>,
    survey: &Survey<'_>,
    window: &WindowFacts,
    options: &ReadOptions,
) -> Result<Outline> {
    let family = outlined(task, survey, window)?;
    let ocr = |window| text_of(task, window);
    task.cancellable(|cancelled| task.state.elements.read(&family, options, &ocr, cancelled))
}

/// `window`, then the popups whose elements are read with it.
pub(crate) fn outlined(
    task: &Task<'_>,
    survey: &Survey<'_>,
    window: &WindowFacts,
) -> Result<Vec<WindowFacts>> {
    let mut family = survey.family(window)?;
    // Each part of the shell is read by itself.
    family.retain(|it| {
        it.handle == window.handle || (!is_shell(it) && task.state.policy.permits(it))
    });
    Ok(family)
}

/// An element as it is now.
pub(crate) fn locate_element(task: &Task<'_>, element_ref: &str) -> Result<Located> {
    let ocr = |window| text_of(task, window);
    task.cancellable(|cancelled| task.state.elements.locate(element_ref, &ocr, cancelled))
}

/// Where a click reaches an element now.
pub(crate) fn aim_at_element(task: &Task<'_>, element_ref: &str) -> Result<Point> {
    let ocr = |window| text_of(task, window);
    task.cancellable(|cancelled| task.state.elements.aim(element_ref, &ocr, cancelled))
}

fn text_of(task: &Task<'_>, window: WindowHandle) -> Result<Vec<TextLine>> {
    let survey = Survey::take(task)?;
    let window = survey.find(Some(window)).ok_or(Mismatch::WindowDestroyed)?;
    task.state.policy.check_visible(window)?;
    if !window.is_on_screen() {
        return Err(Mismatch::WindowMinimized.into());
    }
    Ok(read_window_text(task, &survey, window)?.0)
}
