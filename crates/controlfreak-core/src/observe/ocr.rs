//! Reading the text in an area of the screen, or in a window.

use controlfreak_pixels::Frame;

use super::camera::{WindowPixels, true_pixels, window_pixels};
use super::capture::steady_reference;
use crate::Result;
use crate::backend::{Recognition, TextLine, WindowFacts};
use crate::geometry::Rect;
use crate::layout::Layout;
use crate::report::TextBox;
use crate::targets::Survey;
use crate::task::Task;
use crate::text::{self, CONTEXT_MARGIN, Contained};

/// The lines that lie wholly inside an area, with bounds on the virtual desktop.
pub(crate) struct Reading {
    pub recognition: Recognition,
    /// Whether the area's edge cuts a line.
    pub some_cut: bool,
    pub target_ref: Option<String>,
    /// The pixels that were read, and where they were.
    pub frame: Frame,
    pub frame_area: Rect,
}

impl Reading {
    pub(crate) fn take(
        task: &Task<'_>,
        survey: &Survey<'_>,
        area: Rect,
        language: Option<&str>,
    ) -> Result<Self> {
        // With a margin, a label that the edge cuts is seen to be cut, and not read as a shorter one.
        let frame_area = survey.layout.clip(area.grown(CONTEXT_MARGIN)).unwrap_or(area);
        let frame = true_pixels(task, frame_area)?;
        let target_ref = steady_reference(task, survey, survey.find(survey.foreground))?;
        let mut recognition = recognize(task, &frame, frame_area, language)?;
        let Contained { lines, some_cut } = text::within(recognition.lines, area);
        recognition.lines = lines;
        Ok(Self { recognition, some_cut, target_ref, frame, frame_area })
    }
}

/// A window's own text, and the windows that hide some of it from view.
pub(crate) fn read_window_text<'s>(
    task: &Task<'_>,
    survey: &'s Survey<'_>,
    window: &'s WindowFacts,
) -> Result<(Vec<TextLine>, Vec<&'s WindowFacts>)> {
    let WindowPixels { frame, area, are_its_own } = window_pixels(task, survey, window)?;
    let mut lines = recognize(task, &frame, area, None)?.lines;
    let covers: Vec<_> = survey.covering(window).filter(|_| !are_its_own).collect();
    lines.retain(|line| covers.iter().all(|it| it.bounds.intersection(line.bounds).is_none()));
    Ok((lines, covers))
}

/// Text with its bounds made local to the display that shows it.
pub(crate) fn text_box(text: String, bounds: Rect, layout: &Layout) -> TextBox {
    let display = layout.showing(bounds).unwrap_or(layout.primary());
    let Rect { left: x, top: y, width, height } = bounds.relative_to(display.bounds.origin());
    TextBox { text, display_id: display.id.clone(), x, y, width, height }
}

fn recognize(
    task: &Task<'_>,
    frame: &Frame,
    area: Rect,
    language: Option<&str>,
) -> Result<Recognition> {
    let mut recognition =
        task.cancellable(|cancelled| task.state.recognizer.recognize(frame, language, cancelled))?;
    for line in &mut recognition.lines {
        let words = line.words.iter_mut().map(|word| &mut word.bounds);
        words.chain([&mut line.bounds]).for_each(|it| *it = it.offset_by(area.origin()));
    }
    Ok(recognition)
}
