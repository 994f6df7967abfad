//! Whether a text that was not found is absent, or may be where it could not be seen.

use super::window_text::{View, WindowView};
use crate::backend::{Doubt, Ink, WindowHandle};
use crate::geometry::Rect;
use crate::text::{self, ElementText, Match, Passage, Sought, TextKind};
use crate::{Error, ErrorCode};

/// A title bar is no taller than this many times its text.
const TITLE_BAR_HEIGHT: u32 = 3;

/// Why it is not known whether a text is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Uncertainty {
    /// Nothing that is available reads its script, and there is text that may be in that script.
    Unreadable,
    Covered,
    /// The tree has it on screen, and the pixels do not show all of it.
    Unseen,
    /// There is ink that could be it, or OCR has read something very like it.
    Illegible,
}

impl Uncertainty {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Unreadable => {
                "The window has text that no element gives, and OCR cannot read this text's script."
            }
            Self::Covered => "A window or a dialog covers a place where the text may be.",
            Self::Unseen => "An element has the text, but is covered, cut off or not drawn.",
            Self::Illegible => "Some text there could not be read for certain, and may be this.",
        }
    }
}

/// Where a text was seen. Only what hides those places casts doubt on its having gone.
#[derive(Clone, Debug)]
pub(crate) struct Sighting(Vec<Place>);

#[derive(Clone, Debug)]
struct Place {
    bounds: Rect,
    window: Option<WindowHandle>,
    window_bounds: Option<Rect>,
    is_from_tree: bool,
    /// The dialogs in the page at the time, which evidently did not hide it.
    dialogs: Vec<Rect>,
}

impl View {
    /// Where the matches are, if there are any.
    pub(crate) fn sighting(&self) -> Option<Sighting> {
        let places = self.found.matches.iter().filter_map(|found| self.place_of(found));
        Some(Sighting(places.collect())).filter(|it| !it.0.is_empty())
    }

    /// Why `sought`, which this view has no sure match for, may be there all the same. `None` if it is absent.
    pub(crate) fn uncertainty(
        &self,
        sought: Sought<'_>,
        earlier: Option<&Sighting>,
    ) -> Option<Uncertainty> {
        if self.has_unseen(sought) {
            return Some(Uncertainty::Unseen);
        }
        let mut read = self.passages.iter().filter(|passage| passage.element.is_none());
        if self.found.tier.is_some() || read.any(|passage| sought.may_be_misread_as(&passage.line))
        {
            return Some(self.illegible(sought));
        }
        match earlier.filter(|Sighting(places)| places.iter().all(|it| self.is_unmoved(it))) {
            Some(Sighting(places)) => {
                places.iter().find_map(|it| self.uncertainty_at(it, sought, true))
            }
            None => self.windows.iter().find_map(|window| self.uncertainty_in(window, sought)),
        }
    }

    /// Whether this view may have missed the match that a `later` one has `found`.
    pub(crate) fn may_have_missed(&self, sought: Sought<'_>, later: &Self, found: &Match) -> bool {
        let Some(place) = later.place_of(found) else { return true };
        let is_misread = |passage: &Passage| {
            passage.element.is_none()
                && passage.line.bounds.intersection(place.bounds).is_some()
                && sought.may_be_misread_as(&passage.line)
        };
        self.has_unseen(sought)
            || self.passages.iter().any(is_misread)
            || self.uncertainty_at(&place, sought, false).is_some()
    }

    /// Whether some text that nothing could read may be a second match for `sought`.
    pub(crate) fn may_have_unread_match(&self, sought: Sought<'_>) -> bool {
        let has_one =
            |window| self.unread(window, sought).any(|ink| sought.may_be_drawn_as(&[ink]));
        !self.alphabet.has(sought.text()) && self.windows.iter().any(has_one)
    }

    /// The error for [`Uncertainty::Unreadable`].
    pub(crate) fn unreadable(&self) -> Error {
        let remedy = self.no_ocr.as_ref().map_or(
            "Narrow the region, switch on the application's accessibility, or on Windows install \
             that language's OCR and pass `language`. Otherwise capture it and read the image.",
            |error| &error.message,
        );
        Error::new(ErrorCode::TextUnreadable, Uncertainty::Unreadable.reason()).adding(remedy)
    }

    fn uncertainty_in(&self, window: &WindowView, sought: Sought<'_>) -> Option<Uncertainty> {
        // An engine that guesses makes Latin nonsense of the scripts that it lacks.
        let may_be_nonsense = self.alphabet.guesses() && !self.alphabet.has(sought.text());
        let read =
            self.passages.iter().filter(|it| it.window == window.handle() && it.element.is_none());
        let guessed = read.filter(|it| may_be_nonsense && !window.is_title(&it.line.text));
        let mut unread = self.unread(window, sought).chain(guessed.map(|it| it.line.bounds));
        if unread.any(|ink| sought.shape().may_be_in(ink)) {
            return Some(self.illegible(sought));
        }
        let covers = window.covers.iter().copied().filter(|_| !self.is_of_screen);
        let mut hidden = covers.chain(window.tree.dialogs.iter().map(|dialog| dialog.bounds));
        // The rim of a maximized window may lie off the display.
        let could_hide_text = |it: Rect| it.width.min(it.height) >= text::SMALLEST_LINE;
        hidden
            .any(|it| it.intersection(self.area).is_some_and(could_hide_text))
            .then_some(Uncertainty::Covered)
    }

    /// `with_backdrops` counts all of a page as hidden while it has a modal dialog.
    fn uncertainty_at(
        &self,
        place: &Place,
        sought: Sought<'_>,
        with_backdrops: bool,
    ) -> Option<Uncertainty> {
        let window = self.window(place.window)?;
        let is_there = |other: Rect| other.intersection(place.bounds).is_some();
        let dialogs = window.tree.dialogs.iter().filter(|it| !place.dialogs.contains(&it.bounds));
        let mut dialogs =
            dialogs.map(|it| it.backdrop.filter(|_| with_backdrops).unwrap_or(it.bounds));
        // A whole tree has the text that another window covers, so it would be among the unseen.
        let tree_would_tell = place.is_from_tree && window.tree.is_complete;
        if dialogs.any(is_there)
            || (!tree_would_tell && window.covers.iter().copied().any(is_there))
        {
            return Some(Uncertainty::Covered);
        }
        let mut unread = self.unread(window, sought).filter(|&ink| is_there(ink));
        let is_guessed =
            self.alphabet.guesses() && !self.alphabet.has(sought.text()) && !tree_would_tell;
        (is_guessed || unread.any(|ink| sought.shape().may_be_in(ink)))
            .then(|| self.illegible(sought))
    }

    fn has_unseen(&self, sought: Sought<'_>) -> bool {
        let has_it = |text: &ElementText| {
            let Rect { width, height, .. } = text.bounds;
            let names_an_icon = text.kind == TextKind::Name && 2 * width <= 3 * height;
            !names_an_icon
                && text.bounds.intersection(self.area).is_some()
                && sought.is_in(&text.text)
        };
        self.windows.iter().any(|window| window.unseen.iter().any(has_it))
    }

    /// The ink of `window` that may be text and that nothing has read, apart from its title and
    /// the buttons at the end of its title bar.
    fn unread(&self, window: &WindowView, sought: Sought<'_>) -> impl Iterator<Item = Rect> {
        let is_title = move |ink: Rect| {
            window.facts.as_ref().is_some_and(|facts| {
                ink.bottom().abs_diff(facts.bounds.top) <= TITLE_BAR_HEIGHT * ink.height
                    && (text::Shape::of(&facts.title).fits(&[ink])
                        || ink.right().abs_diff(facts.bounds.right()) <= 2 * ink.height)
                    && !facts.title.is_empty()
                    && !sought.is_in(&facts.title)
            })
        };
        let letters = window.unread.iter().filter(|Ink { is_icon, .. }| !is_icon);
        let own = self.passages.iter().filter(|passage| passage.window == window.handle());
        let unclear = own.filter(|passage| passage.line.doubt() > Some(Doubt::LookAlikes));
        letters
            .map(|ink| ink.bounds)
            .chain(unclear.map(|passage| passage.line.bounds))
            .filter(move |&it| self.area.contains(it.centre()) && !is_title(it))
    }

    fn illegible(&self, sought: Sought<'_>) -> Uncertainty {
        if self.alphabet.has(sought.text()) {
            Uncertainty::Illegible
        } else {
            Uncertainty::Unreadable
        }
    }

    fn place_of(&self, found: &Match) -> Option<Place> {
        let passage = self.passage_of(found)?;
        let window = self.window(passage.window)?;
        Some(Place {
            bounds: found.bounds,
            window: passage.window,
            window_bounds: window.facts.as_ref().map(|facts| facts.bounds),
            is_from_tree: passage.element.is_some(),
            dialogs: window.tree.dialogs.iter().map(|dialog| dialog.bounds).collect(),
        })
    }

    fn is_unmoved(&self, place: &Place) -> bool {
        let facts = self.window(place.window).and_then(|window| window.facts.as_ref());
        facts.is_none_or(|facts| Some(facts.bounds) == place.window_bounds)
    }
}

impl WindowView {
    fn is_title(&self, text: &str) -> bool {
        self.facts.as_ref().is_some_and(|facts| facts.title.contains(text))
    }
}
