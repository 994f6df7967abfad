//! Choosing a point that is on an element, and confirming it once the pointer is there.

use super::fit::{Fit, covered};
use super::locate::{Examined, not_visible};
use super::ocr_lines::find_line;
use super::references::{Ancestry, Entry, IdentifyingName, Subject};
use super::{Cancelled, Elements, ReadText, one_call};
use crate::Result;
use crate::backend::{Role, States, WindowHandle, gone};
use crate::geometry::{Point, Rect, Side};
use crate::text::{ElementText, TextKind};

/// How far from an element's edge the points in its corners are.
const INSET: u32 = 8;

/// A scaled application rounds its positions, so a click on a thinner part may miss.
const THINNEST_PART: u32 = 5;

/// How often an element that keeps moving is looked for again.
const MOST_SEARCHES: usize = 4;

/// An element that the pointer is to be put on.
#[derive(Clone, Debug)]
pub struct Pointee(pub(super) Entry);

/// Where the pointer can reach a window.
pub struct Reachable {
    /// The window's bounds. Its menus and drop-downs may lie outside them.
    pub window: Rect,
    /// The displays' bounds.
    pub displays: Vec<Rect>,
}

/// A point on an element.
pub struct ElementPoint {
    /// The point.
    pub point: Point,
    /// The part of the element that was visible when the point was chosen.
    pub visible: Rect,
    entry: Entry,
    /// `None` if the application has no hit test.
    fit: Option<Fit>,
    /// Where a hover has put something else over the element.
    covered_on_hover: Vec<Point>,
}

impl Pointee {
    /// The window that it was read from.
    pub fn window(&self) -> WindowHandle {
        self.0.window
    }
}

impl PartialEq for Pointee {
    fn eq(&self, other: &Self) -> bool {
        self.0.subject == other.0.subject
    }
}

impl Eq for Pointee {}

impl ElementPoint {
    /// The window that the element was read from.
    pub fn window(&self) -> WindowHandle {
        self.entry.window
    }

    /// Whether the application can say what is at the point. If not, only pixels can.
    pub fn has_hit_test(&self) -> bool {
        self.fit.is_some_and(|fit| fit != Fit::Likely)
    }

    /// Whether the element is part of a menu or a drop-down.
    pub fn is_in_popup(&self) -> bool {
        self.entry.is_in_popup()
    }

    /// `None` for a line that OCR has read.
    pub(crate) fn role(&self) -> Option<Role> {
        let Subject::Node { role, .. } = self.entry.subject else { return None };
        Some(role)
    }

    /// Whether the element is a line that OCR has read, and reads at the point again now.
    pub(crate) fn is_read_again(&self, ocr: ReadText<'_>) -> bool {
        matches!(self.entry.subject, Subject::Ocr { .. })
            && find_line(&self.entry, ocr).is_ok_and(|line| line.contains(self.point))
    }
}

impl Elements {
    /// The element with this reference. This asks nothing of the application.
    pub fn pointee(&self, element_ref: &str) -> Result<Pointee> {
        self.references.lock().resolve(element_ref).map(Pointee)
    }

    /// A point where a click reaches the element now.
    pub fn choose_point(
        &self,
        Pointee(entry): Pointee,
        reachable: &Reachable,
        ocr: ReadText<'_>,
        cancelled: Cancelled<'_>,
    ) -> Result<ElementPoint> {
        if let Subject::Ocr { .. } = entry.subject {
            let visible = find_line(&entry, ocr)?;
            let (point, covered_on_hover) = (visible.centre(), Vec::new());
            return Ok(ElementPoint { point, visible, entry, fit: None, covered_on_hover });
        }
        self.search(entry, Vec::new(), reachable, cancelled)
    }

    /// Moves `chosen` to a fifth of the element from one edge. Trees drop into a row, and not
    /// beside it, from a quarter on.
    pub(crate) fn move_to_side(
        &self,
        chosen: &mut ElementPoint,
        side: Side,
        cancelled: Cancelled<'_>,
    ) -> Result<()> {
        let element = match chosen.entry.subject {
            _ if side == Side::Middle => return Ok(()),
            Subject::Node { .. } => {
                Some(self.examine(&chosen.entry, one_call(cancelled))?.inspection)
            }
            _ => None,
        };
        let whole = element.as_ref().and_then(|it| it.bounds).unwrap_or(chosen.visible);
        let Point { x, y } = chosen.point;
        let [across, down] = [whole.width, whole.height].map(|it| (it / 5).cast_signed());
        let point = match side {
            Side::Middle => chosen.point,
            Side::Top => Point::new(x, whole.top + down),
            Side::Bottom => Point::new(x, whole.bottom() - 1 - down),
            Side::Left => Point::new(whole.left + across, y),
            Side::Right => Point::new(whole.right() - 1 - across, y),
        };
        if let Some(element) = element.filter(|_| !chosen.visible.contains(point)) {
            return Err(not_visible(&element));
        }
        chosen.point = point;
        Ok(())
    }

    /// Moves `chosen` to the end of a drop-down that its field leaves free.
    pub(crate) fn move_to_arrow(
        &self,
        chosen: &mut ElementPoint,
        cancelled: Cancelled<'_>,
    ) -> Result<()> {
        let Subject::Node { id, .. } = &chosen.entry.subject else { return Ok(()) };
        let inset = INSET.min(chosen.visible.width / 2).cast_signed();
        for x in [chosen.visible.right() - 1 - inset, chosen.visible.left + inset] {
            let point = Point::new(x, chosen.point.y);
            let answer = self.backend.hit_test(id, point, one_call(cancelled))?;
            if answer.is_none_or(|it| it.hit.first().is_some_and(|(node, _)| node == id)) {
                chosen.point = point;
                break;
            }
        }
        Ok(())
    }

    /// A point in `ink`, where `window` shows `text`, at which a click reaches the text's element.
    pub(crate) fn point_on_text(
        &self,
        text: &ElementText,
        window: WindowHandle,
        ink: Rect,
        cancelled: Cancelled<'_>,
    ) -> Result<ElementPoint> {
        let ElementText { node, in_document, in_popup, .. } = text;
        let names =
            (text.kind != TextKind::Value).then(|| IdentifyingName::of(node)).into_iter().collect();
        let ancestry = Ancestry {
            names,
            in_document: *in_document,
            in_popup: *in_popup,
            ..Ancestry::default()
        };
        let entry = Entry::unlisted(
            window,
            Subject::Node { id: node.id.clone(), role: node.role },
            ancestry,
        );
        match self.best_point(&entry, ink, &[], cancelled)? {
            (_, Some(Fit::Other)) => Err(covered()),
            (point, fit) => {
                Ok(ElementPoint { point, visible: ink, entry, fit, covered_on_hover: Vec::new() })
            }
        }
    }

    /// With the pointer on `chosen`: whether a click would still reach the element. If not, `chosen`
    /// becomes another point to try.
    pub fn confirm_point(
        &self,
        chosen: &mut ElementPoint,
        reachable: &Reachable,
        cancelled: Cancelled<'_>,
    ) -> Result<bool> {
        let Subject::Node { .. } = chosen.entry.subject else { return Ok(true) };
        // The hit test comes first, since it also brings a browser's tree up to date.
        let fit = self.fit_at(&chosen.entry, chosen.point, cancelled)?.map(|(fit, _)| fit);
        let visible = self.visible_part(&chosen.entry, reachable, cancelled)?;
        let has_stayed = visible.contains(chosen.point);
        if has_stayed && fit >= chosen.fit && fit != Some(Fit::Other) {
            return Ok(true);
        }
        let mut excluded = std::mem::take(&mut chosen.covered_on_hover);
        excluded.extend(has_stayed.then_some(chosen.point));
        *chosen = self.search(chosen.entry.clone(), excluded, reachable, cancelled)?;
        Ok(false)
    }

    /// The part of the element that is visible now, provided that it is still the same element.
    pub fn visible_now(
        &self,
        chosen: &ElementPoint,
        reachable: &Reachable,
        cancelled: Cancelled<'_>,
    ) -> Result<Rect> {
        let Subject::Node { .. } = chosen.entry.subject else { return Ok(chosen.visible) };
        self.fit_at(&chosen.entry, chosen.point, cancelled)?;
        self.visible_part(&chosen.entry, reachable, cancelled)
    }

    pub(crate) fn states_now(
        &self,
        chosen: &ElementPoint,
        cancelled: Cancelled<'_>,
    ) -> Result<States> {
        let Subject::Node { id, .. } = &chosen.entry.subject else { return Ok(States::default()) };
        Ok(self.inspect_one(id, one_call(cancelled))?.ok_or_else(gone)?.node.states)
    }

    fn search(
        &self,
        entry: Entry,
        covered_on_hover: Vec<Point>,
        reachable: &Reachable,
        cancelled: Cancelled<'_>,
    ) -> Result<ElementPoint> {
        let mut visible = self.visible_part(&entry, reachable, cancelled)?;
        for _ in 0..MOST_SEARCHES {
            let (point, fit) = self.best_point(&entry, visible, &covered_on_hover, cancelled)?;
            // Bounds that were out of date may be why the element was not found.
            let is_sure = fit.is_none_or(|fit| fit >= Fit::Likely);
            let now =
                if is_sure { visible } else { self.visible_part(&entry, reachable, cancelled)? };
            if std::mem::replace(&mut visible, now) != now {
                continue;
            }
            if fit == Some(Fit::Other) {
                break;
            }
            return Ok(ElementPoint { point, visible, entry, fit, covered_on_hover });
        }
        Err(covered())
    }

    fn best_point(
        &self,
        entry: &Entry,
        visible: Rect,
        excluded: &[Point],
        cancelled: Cancelled<'_>,
    ) -> Result<(Point, Option<Fit>)> {
        let centre = visible.centre();
        let Some((fit, ancestors)) = self.fit_at(entry, centre, cancelled)? else {
            return Ok((centre, None));
        };
        let mut best = (centre, if excluded.contains(&centre) { Fit::Other } else { fit });
        if best.1 >= Fit::Likely {
            return Ok((centre, Some(best.1)));
        }
        // In a page any ancestor may scroll, and cut the element off.
        let bounds = self.inspect(&ancestors, one_call(cancelled))?.into_iter().flatten();
        let inside = bounds
            .filter_map(|it| it.bounds)
            .fold(visible, |inside, ancestor| inside.intersection(ancestor).unwrap_or(inside));
        let mut tried = vec![centre];
        for point in spread_over(inside) {
            if tried.contains(&point) || excluded.contains(&point) {
                continue;
            }
            tried.push(point);
            let fit = self.fit_at(entry, point, cancelled)?.map_or(Fit::Other, |(fit, _)| fit);
            if fit > best.1 || (fit == best.1 && !inside.contains(best.0)) {
                best = (point, fit);
            }
            if fit >= Fit::Likely {
                break;
            }
        }
        // A control that a hover has put there is not what the element is made of.
        let is_usable = best.1 != Fit::InnerControl || excluded.is_empty();
        Ok((best.0, Some(if is_usable { best.1 } else { Fit::Other })))
    }

    /// The part of the element that lies inside its panes, its window and one display.
    fn visible_part(
        &self,
        entry: &Entry,
        reachable: &Reachable,
        cancelled: Cancelled<'_>,
    ) -> Result<Rect> {
        let Examined { visible_bounds: visible, inspection, .. } =
            self.examine(entry, one_call(cancelled))?;
        let in_window = |it: Rect| {
            if entry.is_in_popup() { Some(it) } else { it.intersection(reachable.window) }
        };
        let visible = visible.and_then(in_window).ok_or_else(|| not_visible(&inspection))?;
        let parts = reachable.displays.iter().filter_map(|display| display.intersection(visible));
        let whole = inspection.bounds.unwrap_or(visible);
        let is_enough = |part: &Rect| {
            part.width >= THINNEST_PART.min(whole.width)
                && part.height >= THINNEST_PART.min(whole.height)
        };
        let largest = parts.filter(is_enough).max_by_key(|part| part.pixel_count());
        largest.ok_or_else(|| not_visible(&inspection))
    }
}

/// The centre of `area`, then its ends and corners. A link that wraps has its first line in the
/// top right corner, and its last in the bottom left one.
fn spread_over(area: Rect) -> impl Iterator<Item = Point> {
    let inset = |length: u32| INSET.min(length / 2).cast_signed();
    let Point { x: middle, y: level } = area.centre();
    let (left, right) = (area.left + inset(area.width), area.right() - 1 - inset(area.width));
    let (top, bottom) = (area.top + inset(area.height), area.bottom() - 1 - inset(area.height));
    let (right, bottom) = (right.max(left), bottom.max(top));
    [
        (middle, level),
        (left, level),
        (right, top),
        (left, bottom),
        (right, level),
        (middle, top),
        (middle, bottom),
    ]
    .into_iter()
    .map(|(x, y)| Point::new(x, y))
}
