//! Text on the screen, and text that a window's elements claim to have.

use std::sync::Arc;

use super::layout::{Contained, line_of, sort_for_reading, within};
use super::search::Line;
use crate::backend::{Node, TextLine, WindowHandle};
use crate::geometry::Rect;

/// Text that the screen shows: all of one element's, or a line that OCR has read.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub line: TextLine,
    /// `None` on the bare desktop.
    pub window: Option<WindowHandle>,
    /// The element that gave the text. `None` if OCR did.
    pub element: Option<ElementText>,
    /// Whether it is known to be only a part of a label.
    pub is_part: bool,
    /// Whether OCR read the same letters there. If not, only the shape of the ink agrees.
    pub is_read: bool,
    /// Whether it lies in a field that takes typing.
    pub is_in_field: bool,
}

impl Passage {
    /// Whether an element has it as its label, and so not as something that was typed.
    pub(crate) fn is_own_text(&self) -> bool {
        self.element.as_ref().is_some_and(|element| element.kind != TextKind::Value)
    }
}

/// The passages inside `area` in reading order, the others, and whether its edge cuts any.
pub(crate) fn divide(passages: Vec<Passage>, area: Rect) -> (Vec<Passage>, Vec<Passage>, bool) {
    let (mut inside, outside): (Vec<_>, Vec<_>) =
        passages.into_iter().partition(|passage| area.encloses(passage.line.bounds));
    let mut is_cut = false;
    for passage in outside.iter().filter(|it| area.intersection(it.line.bounds).is_some()) {
        let is_part = passage.is_part || passage.element.is_some();
        let lines = if passage.element.is_some() {
            let rows = passage.line.words.chunk_by(|a, b| b.bounds.centre().y < a.bounds.bottom());
            rows.filter_map(|words| line_of(words.to_vec())).collect()
        } else {
            vec![passage.line.clone()]
        };
        let Contained { lines, some_cut } = within(lines, area);
        is_cut |= some_cut;
        inside.extend(lines.into_iter().map(|line| Passage { line, is_part, ..passage.clone() }));
    }
    sort_for_reading(&mut inside);
    (inside, outside, is_cut)
}

impl Line for Passage {
    fn line(&self) -> &TextLine {
        &self.line
    }

    fn is_from_element(&self) -> bool {
        self.element.is_some()
    }
}

/// The text of one element. The screen may or may not show it.
#[derive(Clone, Debug)]
pub(crate) struct ElementText {
    /// The element, or the one that holds the several that make up the text.
    pub node: Arc<Node>,
    pub kind: TextKind,
    pub text: String,
    /// The part of the element that is inside its panes.
    pub bounds: Rect,
    /// The edges of those panes.
    pub clip: Rect,
    /// Whether it is part of a document, whose parts may lie over each other.
    pub in_document: bool,
    /// Whether it is part of a menu or a drop-down, which may be drawn in a window of its own.
    pub in_popup: bool,
    /// Whether `bounds` are only where the label of a check box would be.
    pub is_beside_node: bool,
    /// The same for the texts and links that run on from each other in a document.
    pub paragraph: Option<usize>,
}

/// How an element's text relates to what is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    /// It is drawn letter for letter, if at all.
    Static,
    /// A control's name. That is usually its label, but may describe an icon or differ from it.
    Name,
    /// A field's or terminal's contents, of which a part may be scrolled away.
    Value,
}

/// What a window's tree says about its text.
#[derive(Clone, Debug, Default)]
pub(crate) struct TreeText {
    /// In reading order, each element before those in it.
    pub texts: Vec<ElementText>,
    /// The places of icons and gauges, whose ink is not text.
    pub graphics: Vec<Rect>,
    /// The places of fields that take typing.
    pub fields: Vec<Rect>,
    /// The dialogs that are drawn inside a document.
    pub dialogs: Vec<PageDialog>,
    /// Whether the tree has text, and all of it that is on screen was fetched.
    pub is_complete: bool,
}

/// A dialog inside a document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageDialog {
    pub bounds: Rect,
    /// The document's bounds, if the dialog is modal: a browser then leaves the rest out of the tree.
    pub backdrop: Option<Rect>,
}
