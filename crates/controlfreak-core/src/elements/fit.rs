//! Judging by a hit test whether a click at a point would reach an element.

use std::time::Duration;

use super::locate::Examined;
use super::references::{Entry, Subject};
use super::{Cancelled, Elements, one_call};
use crate::backend::{HitTest, NodeId, Role};
use crate::geometry::Point;
use crate::text::ElementText;
use crate::{Error, Result};

/// How long a browser's copy of its page takes to catch up with a question about a point.
const BROWSER_LAG: Duration = Duration::from_millis(60);

/// What a click at a point would reach, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Other,
    /// A control in the element. That will do only if the element is all control, as a tab may be
    /// all link.
    InnerControl,
    /// What the element is in. Text lets clicks through, and some toolkits look no deeper.
    Container,
    /// Nothing else is known to be there.
    Likely,
    Itself,
}

impl Elements {
    /// How well `point` fits the element, and the element's ancestors.
    pub(super) fn fit_at(
        &self,
        entry: &Entry,
        point: Point,
        cancelled: Cancelled<'_>,
    ) -> Result<Option<(Fit, Vec<NodeId>)>> {
        let Subject::Node { id, role } = &entry.subject else { return Ok(None) };
        let answer = self.hit_test_without_lag(id, point, cancelled)?;
        if answer.as_ref().is_some_and(|answer| answer.is_behind_popover) {
            return Err(behind_popup());
        }
        Ok(answer.map(|answer| {
            let fit = Fit::of(&answer, id, *role, entry.ancestry.in_document);
            let fit = if answer.is_estimate { fit.min(Fit::Likely) } else { fit };
            (fit, answer.own.into_iter().skip(1).map(|(id, _)| id).collect())
        }))
    }

    /// Whether something else lies over `text` at `point`. Only a test that `is_careful` waits for
    /// a browser to catch up.
    pub(crate) fn is_text_covered(
        &self,
        text: &ElementText,
        point: Point,
        is_careful: bool,
        cancelled: Cancelled<'_>,
    ) -> Result<bool> {
        let answer = if is_careful {
            self.hit_test_without_lag(&text.node.id, point, cancelled)?
        } else {
            self.backend.hit_test(&text.node.id, point, one_call(cancelled))?
        };
        let in_page = text.in_document && !text.is_beside_node;
        Ok(answer
            .is_some_and(|it| Fit::of(&it, &text.node.id, text.node.role, in_page) == Fit::Other))
    }

    /// Like [`Elements::examine`], for an action that no hit test will confirm. A browser's tree
    /// lags behind its page until a hit test brings it up to date.
    pub(super) fn examine_afresh(
        &self,
        entry: &Entry,
        cancelled: Cancelled<'_>,
    ) -> Result<Examined> {
        let examined = self.examine(entry, one_call(cancelled))?;
        let (Subject::Node { id, .. }, Some(visible), true) =
            (&entry.subject, examined.visible_bounds, entry.ancestry.in_document)
        else {
            return Ok(examined);
        };
        self.backend.hit_test(id, visible.centre(), one_call(cancelled))?;
        self.examine(entry, one_call(cancelled))
    }

    fn hit_test_without_lag(
        &self,
        id: &NodeId,
        point: Point,
        cancelled: Cancelled<'_>,
    ) -> Result<Option<HitTest>> {
        let ask = || self.backend.hit_test(id, point, one_call(cancelled));
        match ask()? {
            Some(answer) if answer.may_lag => {
                self.clock.sleep(BROWSER_LAG);
                ask()
            }
            answer => Ok(answer),
        }
    }
}

impl Fit {
    fn of(HitTest { hit, own, .. }: &HitTest, id: &NodeId, role: Role, in_page: bool) -> Self {
        let has_control =
            |path: &[(NodeId, Role)]| path.iter().any(|(_, role)| role.takes_clicks());
        if let Some(depth) = hit.iter().position(|(node, _)| node == id) {
            // A pane is pointed at to scroll or focus it, and a field is one with its parts.
            let is_whole =
                role.clips() || role.is_field() || matches!(role, Role::Dialog | Role::Group);
            return if has_control(&hit[..depth]) && !is_whole {
                Self::InnerControl
            } else {
                Self::Itself
            };
        }
        let Some(depth) = hit.iter().position(|node| own.contains(node)) else {
            return Self::Other;
        };
        // A styled check box is hidden under other parts of its label, which clicks it.
        let is_in_label =
            matches!(role, Role::CheckBox | Role::Radio) && hit[depth].1 == Role::Text;
        if is_in_label && !has_control(&hit[..depth]) {
            Self::Itself
        } else if depth == 0 && !(in_page && role.takes_clicks()) {
            Self::Container
        } else {
            Self::Other
        }
    }
}

/// The error for an element that no click reaches.
pub(crate) fn covered() -> Error {
    let message = "Something else in the window lies over that element, or it keeps moving. Dismiss \
                   that, or scroll. If it is a scroll bar, use `act_on_element`.";
    Error::invalid_arguments(message).with("reason", "element_covered")
}

/// The error for an element whose click a popup would take.
pub(crate) fn behind_popup() -> Error {
    let message = "A menu, list or popover is open, and that input would only close it. Close it \
                   first, as with Escape.";
    Error::invalid_arguments(message).with("reason", "behind_popup")
}
