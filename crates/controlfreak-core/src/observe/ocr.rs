//! Reading the text in an area of the screen, or in a window.

use super::Observer;
use super::capture::steady_reference;
use super::picture::Picture;
use super::pixels::{WindowPixels, true_pixels, window_pixels};
use crate::Result;
use crate::backend::{Recognition, TextLine, WindowFacts};
use crate::displays::Displays;
use crate::geometry::Rect;
use crate::report::TextBox;
use crate::targets::Survey;
use crate::text::{self, CONTEXT_MARGIN, Contained};

/// The lines that lie wholly inside an area, with bounds on the virtual desktop.
pub(crate) struct Reading {
    pub recognition: Recognition,
    /// Whether the area's edge cuts a line.
    pub some_cut: bool,
    pub target_ref: Option<String>,
    /// The pixels that were read.
    pub picture: Picture,
}

impl Reading {
    pub(crate) fn take(
        observer: &Observer<'_>,
        survey: &Survey<'_>,
        area: Rect,
        language: Option<&str>,
    ) -> Result<Self> {
        // With a margin, a label that the edge cuts is seen to be cut, and not read as a shorter one.
        let with_margin = survey.displays.clip(area.grown(CONTEXT_MARGIN)).unwrap_or(area);
        let picture = true_pixels(observer, with_margin)?;
        let target_ref = steady_reference(observer, survey, survey.find(survey.foreground))?;
        let mut recognition = recognize(observer, &picture, language)?;
        let Contained { lines, some_cut } = text::within(recognition.lines, area);
        recognition.lines = lines;
        Ok(Self { recognition, some_cut, target_ref, picture })
    }
}

/// A window's own text, and the windows that hide some of it from view.
pub(super) fn read_window_text<'s>(
    observer: &Observer<'_>,
    survey: &'s Survey<'_>,
    window: &'s WindowFacts,
) -> Result<(Vec<TextLine>, Vec<&'s WindowFacts>)> {
    let WindowPixels { picture, are_its_own } = window_pixels(observer, survey, window)?;
    let mut lines = recognize(observer, &picture, None)?.lines;
    let covers: Vec<_> = survey.covering(window).filter(|_| !are_its_own).collect();
    lines.retain(|line| covers.iter().all(|it| it.bounds.intersection(line.bounds).is_none()));
    Ok((lines, covers))
}

/// Text with its bounds made local to the display that shows it.
pub(crate) fn text_box(text: String, bounds: Rect, displays: &Displays) -> TextBox {
    let display = displays.showing(bounds).unwrap_or(displays.primary());
    let Rect { left: x, top: y, width, height } = bounds.relative_to(display.bounds.origin());
    TextBox { text, display_id: display.id.clone(), x, y, width, height, doubt: None }
}

fn recognize(
    observer: &Observer<'_>,
    picture: &Picture,
    language: Option<&str>,
) -> Result<Recognition> {
    let mut recognition = observer.task.cancellable(|cancelled| {
        observer.recognizer.recognize(&picture.frame, language, cancelled)
    })?;
    for line in &mut recognition.lines {
        let words = line.words.iter_mut().map(|word| &mut word.bounds);
        words.chain([&mut line.bounds]).for_each(|it| *it = picture.place_of(*it));
    }
    recognition.unread.iter_mut().for_each(|it| *it = picture.place_of(*it));
    Ok(recognition)
}
