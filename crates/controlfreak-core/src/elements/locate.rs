//! Finding a referenced element as it is now.

use std::time::Duration;

use super::references::{Entry, Subject};
use super::{Cancelled, Elements, ReadText, masking, one_call};
use crate::backend::{Inspection, Role, State, Timeouts, WindowHandle, gone, stale};
use crate::geometry::{Point, Rect};
use crate::{Error, Result};

/// How long a browser takes to learn what is at a point.
pub(super) const HIT_TEST_LAG: Duration = Duration::from_millis(60);

/// An element as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    /// The part of it that is on show.
    pub visible_bounds: Option<Rect>,
    /// Whether it is ticked or, if it is an option, selected.
    pub checked: Option<bool>,
    /// Whether it is partly ticked, and so neither.
    pub is_mixed: bool,
    /// Whether it is part of a menu or a drop-down.
    pub in_popup: bool,
    /// Its value or, for an element that only shows text, that text. Never a masked field's.
    pub value: Option<String>,
}

/// A node that is proven to be the one referred to.
pub(super) struct Examined {
    pub entry: Entry,
    pub inspection: Inspection,
    pub visible_bounds: Option<Rect>,
}

impl Elements {
    /// The window that the element was read from. This asks nothing of the application.
    pub fn window_of(&self, element_ref: &str) -> Result<WindowHandle> {
        Ok(self.references.lock().resolve(element_ref)?.window)
    }

    /// The element as it is now, or `element_stale`. An OCR line must still be in the same place.
    pub fn locate(
        &self,
        element_ref: &str,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Located> {
        let entry = self.references.lock().resolve(element_ref)?;
        if let Subject::Ocr { text, bounds } = entry.subject {
            let mut lines = ocr(entry.window)?.into_iter();
            let line =
                lines.find(|line| line.text == text && line.bounds.contains(bounds.centre()));
            let line = line.ok_or_else(|| stale("gone", "That text is no longer there"))?;
            let (visible_bounds, value) = (Some(line.bounds), Some(text));
            return Ok(Located {
                visible_bounds,
                checked: None,
                is_mixed: false,
                in_popup: false,
                value,
            });
        }
        let Examined { inspection, visible_bounds, .. } =
            self.examine(&entry, one_call(cancelled))?;
        let (role, states) = (inspection.node.role, inspection.node.states);
        let selected = role.is_option().then(|| states.has(State::Selected));
        let value = match role {
            _ if inspection.node.is_masked() || states.has(State::QuotesMasked) => None,
            _ if role.has_value() => inspection.node.value,
            _ => inspection.node.value.or(Some(inspection.node.name)),
        };
        let (checked, is_mixed) = (states.checked().or(selected), states.has(State::Mixed));
        let in_popup = entry.ancestry.in_popup || matches!(role, Role::Menu | Role::MenuItem);
        Ok(Located { visible_bounds, checked, is_mixed, in_popup, value })
    }

    /// Where a click reaches the element now.
    pub fn aim(
        &self,
        element_ref: &str,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<Point> {
        let entry = self.references.lock().resolve(element_ref)?;
        self.uncovered_point(
            &entry,
            self.locate(element_ref, ocr, cancelled)?.visible_bounds,
            cancelled,
        )
    }

    /// The middle of what is `visible` of the element, unless something lies over that.
    pub(super) fn uncovered_point(
        &self,
        entry: &Entry,
        visible: Option<Rect>,
        cancelled: Cancelled<'_>,
    ) -> Result<Point> {
        let point = visible.ok_or_else(not_visible)?.centre();
        let (Subject::Node { id, .. }, true) = (&entry.subject, entry.ancestry.in_document) else {
            return Ok(point);
        };
        // Chromium answers the first hit test with a guess, and only then asks the page.
        let is_covered = || self.backend.is_covered(id, point, one_call(cancelled));
        is_covered()?;
        self.clock.sleep(HIT_TEST_LAG);
        if self.poll(HIT_TEST_LAG * 5, cancelled, is_covered, |covered| !covered)? {
            return Err(Error::invalid_arguments(
                "Something else in the page lies over that element. Dismiss it or scroll, or use \
                 `act_on_element`.",
            )
            .with("reason", "element_covered"));
        }
        Ok(point)
    }

    /// Fetches the node, the labels that identify its row, and the ancestors that clip it.
    pub(super) fn examine(&self, entry: &Entry, timeouts: Timeouts<'_>) -> Result<Examined> {
        let Subject::Node { id, role } = &entry.subject else {
            return Err(Error::invalid_arguments(
                "That element was read by OCR, so it has no contents and no actions. Give the \
                 reference of a line of text to `click_mouse`.",
            ));
        };
        let (row_labels, viewports) = (&entry.ancestry.row_labels, &entry.ancestry.viewports);
        let label_ids = row_labels.iter().map(|label| &label.node);
        let ids: Vec<_> = [id].into_iter().chain(label_ids).chain(&**viewports).cloned().collect();
        let mut answers = self.inspect(&ids, timeouts)?.into_iter();
        let inspection = answers.next().flatten().filter(|found| found.node.role == *role);
        let mut inspection = inspection.ok_or_else(gone)?;
        if entry.ancestry.quotes_masked {
            masking::withhold_quotation(&mut inspection.node);
        }
        for label in row_labels.iter() {
            if answers.next().flatten().is_none_or(|found| found.node.name != label.name) {
                return Err(stale("content_changed", "That item now shows something else"));
            }
        }
        let states = inspection.node.states;
        let is_shown = !states.has(State::Hidden) && !states.has(State::Offscreen);
        let whole = inspection.bounds.filter(|bounds| is_shown && !bounds.is_empty());
        let visible_bounds = answers.fold(whole, |visible, viewport| match viewport?.bounds {
            Some(edges) => visible?.intersection(edges),
            None => visible,
        });
        Ok(Examined { entry: entry.clone(), inspection, visible_bounds })
    }
}

pub(super) fn not_visible() -> Error {
    Error::invalid_arguments(
        "That element is not on screen. Scroll to it, with `scroll_into_view` or `scroll_mouse`, or \
         open the tab or menu that it is in.",
    )
    .with("reason", "element_not_visible")
}
