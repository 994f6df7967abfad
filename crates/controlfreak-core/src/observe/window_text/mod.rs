//! What windows say: their elements' text, OCR for the rest, and the places that neither could read.

mod reader;

use super::picture::Picture;
use crate::Error;
use crate::backend::{Doubt, Ink, WindowFacts, WindowHandle};
use crate::geometry::Rect;
use crate::report::Source;
use crate::text::{Alphabet, ElementText, Found, Match, Passage, TreeText};

/// Ink of fewer rows is a dash or an arrow.
const SHORTEST_WORD: u32 = 7;

/// Whose text to read.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    /// Whatever shows in an area.
    Screen(Rect),
    /// What shows of these windows in an area.
    Windows(Rect, &'a [WindowFacts]),
    /// The same, and what other windows cover of them, where the system has those pixels.
    Contents(Rect, &'a [WindowFacts]),
}

/// The text of a [`Scope`] at one moment, with bounds on the virtual desktop.
#[derive(Default)]
pub(crate) struct View {
    /// What lies wholly inside the area, in reading order.
    pub passages: Vec<Passage>,
    /// What lies around the area, or across its edge.
    pub surroundings: Vec<Passage>,
    pub windows: Vec<WindowView>,
    /// The matches of what was sought.
    pub found: Found,
    /// Whether the area's edge cuts a line.
    pub some_cut: bool,
    /// `system`, `portable`, or `none` without OCR.
    pub engine: String,
    pub language: Option<String>,
    pub alphabet: Alphabet,
    /// Why there was no OCR.
    pub no_ocr: Option<Error>,
    pub target_ref: Option<String>,
    /// The pixels that were read last: the only ones, except for [`Scope::Contents`].
    pub picture: Option<Picture>,
    pub area: Rect,
    /// Whether it is of an area, and so not about what windows hide of each other.
    pub is_of_screen: bool,
    has_own_pixels: bool,
}

/// What could not be seen of one window, or of the bare desktop.
#[derive(Default)]
pub(crate) struct WindowView {
    pub facts: Option<WindowFacts>,
    pub tree: TreeText,
    /// The parts that are under another window or on no display.
    pub covers: Vec<Rect>,
    /// Texts that the tree has on screen, and that the pixels do not bear out.
    pub unseen: Vec<ElementText>,
    /// Ink that nothing could read.
    pub unread: Vec<Ink>,
}

impl View {
    /// The passage that `found` is in, or begins in.
    pub(crate) fn passage_of(&self, found: &Match) -> Option<&Passage> {
        let under = self.passages.iter().filter(|passage| {
            let words = passage.line.words.iter();
            words.map(|word| word.bounds.centre()).any(|centre| found.bounds.contains(centre))
        });
        under.min_by_key(|passage| !passage.line.text.contains(&found.text))
    }

    /// Why OCR may have misread the very words that it `found`.
    fn doubt_about(&self, found: &Match) -> Option<Doubt> {
        let words = self.passages.iter().flat_map(|passage| &passage.line.words);
        words.filter(|word| found.bounds.encloses(word.bounds)).filter_map(|word| word.doubt).max()
    }

    /// The matches that are evidence. Look-alikes do not count against a code that was foretold.
    pub(crate) fn sure_matches(&self) -> impl Iterator<Item = &Match> {
        self.found.matches.iter().filter(|it| self.doubt_about(it) <= Some(Doubt::LookAlikes))
    }

    /// Where the text of the matches comes from or, if there are none, all that was read.
    pub(crate) fn source(&self) -> Source {
        let matched = self.found.matches.iter().filter_map(|found| self.passage_of(found));
        let all = self.passages.iter().filter(|_| self.found.matches.is_empty());
        source_of(matched.chain(all))
    }

    /// Whether a later view could differ although the screen's pixels do not.
    pub(crate) fn may_change_unseen(&self) -> bool {
        self.has_own_pixels
            || self.windows.iter().any(|it| !it.tree.texts.is_empty() || !it.covers.is_empty())
    }

    /// The places in the area that look like words, and that nothing could read.
    pub(crate) fn unread_places(&self) -> impl Iterator<Item = Rect> {
        let ink = self.windows.iter().flat_map(|window| &window.unread).filter(|ink| !ink.is_icon);
        ink.map(|ink| ink.bounds).filter(|it| {
            it.width >= 2 * it.height && it.height >= SHORTEST_WORD && self.area.encloses(*it)
        })
    }

    pub(crate) fn window(&self, handle: Option<WindowHandle>) -> Option<&WindowView> {
        self.windows.iter().find(|window| window.handle() == handle)
    }
}

pub(crate) fn source_of<'a>(passages: impl IntoIterator<Item = &'a Passage>) -> Source {
    let source =
        |it: &Passage| if it.element.is_some() { Source::Accessibility } else { Source::Ocr };
    let both = |a, b| if a == b { a } else { Source::Mixed };
    passages.into_iter().map(source).reduce(both).unwrap_or(Source::Ocr)
}

impl WindowView {
    pub(super) fn handle(&self) -> Option<WindowHandle> {
        self.facts.as_ref().map(|facts| facts.handle)
    }
}
