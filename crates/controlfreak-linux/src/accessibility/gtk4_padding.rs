//! The padding that GTK 4 leaves out of positions since 4.10.
//!
//! It gives a widget's outer corner, but counts its children from inside its padding, and adds the
//! two up. So all is further right and down than it says. No call tells the padding, but the room
//! that the children seem to leave on the right and below shows it.

use std::ops::Add;

use atspi_common::CoordType;
use controlfreak_core::backend::Role;
use controlfreak_core::geometry::{Point, Rect};
use futures_util::future::join_all;
use futures_util::join;

use super::object::Object;

/// More spare room than this is not padding.
const MOST_SPARE: i32 = 64;

/// The most padding above a widget's children if there is none beside them.
const MOST_ABOVE: i32 = 6;

/// The most padding above the items of a view that has a wide padding beside them, as Files has.
const MOST_ABOVE_ITEMS: i32 = 18;

/// No click is sure to hit less of a widget than this.
const SMALLEST_PART: i32 = 5;

/// So many children at each end of a long list are measured.
const CHILDREN_AT_AN_END: usize = 32;

/// How far something is from where GTK says, at least and at most.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Padding {
    least: Point,
    most: Point,
    /// Further room that may be above. Mostly it is only unused, but alerts are no larger than needed.
    more_in_alert: i32,
}

impl Object<'_> {
    /// Its own, which shifts its children.
    pub(super) async fn gtk4_padding(&self) -> Option<Padding> {
        self.application.omits_padding.then_some(())?;
        self.application.paddings.get(self.id(), || self.measure_padding()).await
    }

    async fn measure_padding(&self) -> Option<Padding> {
        let (role, own, count) =
            join!(self.role(), self.extents_in(CoordType::Parent), self.child_count());
        let count = count?;
        let middle = CHILDREN_AT_AN_END..count.saturating_sub(CHILDREN_AT_AN_END);
        let children = (0..count).filter(|it| !middle.contains(it)).map(async |index| {
            let child = self.child(index).await?;
            let (extents, is_popover) =
                join!(child.extents_in(CoordType::Parent), child.is_gtk4_popover());
            extents.filter(|_| !is_popover)
        });
        let content = join_all(children).await.into_iter().flatten().reduce(Rect::union)?;
        Some(Padding::of(own?, content, matches!(role?, Role::List | Role::Table)))
    }
}

impl Padding {
    /// `own` is a widget within its parent, and `content` is what its children span within it.
    fn of(own: Rect, content: Rect, is_list: bool) -> Self {
        // The page of a stack claims the place of its widget, which is so counted twice.
        if own == content {
            return Self::exactly(-own.left, -own.top);
        }
        let spare = |length: u32, start: i32, end: i32| {
            let spare = length.cast_signed() - end - start;
            (-2..=MOST_SPARE).contains(&spare).then_some(spare.max(0))
        };
        let across = spare(own.width, content.left, content.right());
        let down = spare(own.height, content.top, content.bottom());
        // Its items scroll, so only the room beside them hints at the padding above.
        if is_list {
            let beside = (own.width.cast_signed() - content.width.cast_signed()) / 2;
            let above = Self::up_to(0, beside.clamp(MOST_ABOVE, MOST_ABOVE_ITEMS));
            let left = |spare| Self::exactly(spare / 2, 0);
            return above + across.map_or(Self::up_to(MOST_ABOVE_ITEMS, 0), left);
        }
        match (across, down) {
            (Some(across @ 1..), Some(down @ 1..)) => Self::exactly(across / 2, down / 2),
            // Only a padding makes room for a negative margin.
            (Some(across), _) if content.left < 0 => Self::exactly(across / 2, 0),
            (Some(0), Some(down)) if down > 2 * MOST_ABOVE => {
                Self { more_in_alert: down, ..Self::default() }
            }
            (Some(across), Some(down)) => Self::up_to(across / 2, down / 2),
            (Some(across), None) => Self::up_to(across / 2, MOST_ABOVE.min(across / 2)),
            (None, down) => {
                let most = MOST_ABOVE.min(down.unwrap_or(0) / 2);
                Self::up_to(most, most)
            }
        }
    }

    fn exactly(x: i32, y: i32) -> Self {
        Self { least: Point::new(x, y), ..Self::up_to(x, y) }
    }

    fn up_to(x: i32, y: i32) -> Self {
        Self { most: Point::new(x, y), ..Self::default() }
    }

    /// What this amounts to within an alert.
    pub(super) fn in_alert(self) -> Self {
        Self { more_in_alert: 0, ..self } + Self::up_to(0, self.more_in_alert)
    }

    /// The part of the window that the widget with these `extents` is sure to cover.
    pub(super) fn sure_part(self, extents: Rect) -> Option<Rect> {
        let sure = extents.offset_by(self.least).intersection(extents.offset_by(self.most))?;
        let is_enough = |part: u32, whole| part == whole || part.cast_signed() >= SMALLEST_PART;
        (is_enough(sure.width, extents.width) && is_enough(sure.height, extents.height))
            .then_some(sure)
    }
}

impl Add for Padding {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            least: self.least.offset_by(other.least),
            most: self.most.offset_by(other.most),
            more_in_alert: self.more_in_alert + other.more_in_alert,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes are those of GTK 4.18 and libadwaita 1.7.
    #[test]
    fn the_room_that_children_leave_shows_the_padding() {
        let of = |own, content| Padding::of(own, content, false);
        let header_bar = of(Rect::new(0, 0, 702, 46), Rect::new(0, 0, 688, 34));
        assert_eq!(header_bar, Padding::exactly(7, 6));
        let page = Rect::new(104, 0, 399, 34);
        assert_eq!(of(page, page), Padding::exactly(-104, 0));
        let column_view = of(Rect::new(0, 0, 710, 504), Rect::new(-24, 0, 710, 504));
        assert_eq!(column_view, Padding::exactly(24, 0));
    }

    #[test]
    fn only_the_part_that_is_sure_is_given() {
        let grid = Padding::of(Rect::new(0, 0, 710, 504), Rect::new(10, -40, 654, 700), true);
        assert_eq!(grid.sure_part(Rect::new(10, 0, 144, 132)), Some(Rect::new(28, 18, 144, 114)));
        assert_eq!(grid.sure_part(Rect::new(10, 102, 132, 18)), None);

        let message = Padding::of(Rect::new(0, 0, 372, 200), Rect::new(0, 0, 372, 159), false);
        let check_box = Rect::new(0, 120, 26, 26);
        assert_eq!(message.sure_part(check_box), Some(check_box));
        assert_eq!(message.in_alert().sure_part(check_box), None);
    }
}
